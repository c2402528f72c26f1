// What is of interest to observers and to the app, as pure functions. `plan` turns the result into requests.
import { areaOf, type DistantView, regionAt, zonesNear } from '../format/distant-view.ts'
import type { DirectoryEntry, Start, ZoneEntry } from '../format/manifest.ts'
import { type Box, boxDistance, grow, pointBox, type Vec3 } from '../format/space.ts'
import { type Observer, REPLAN_DISTANCE } from './occupancy.ts'
import type { AssetRequest, Situation } from './plan.ts'
import { entriesOf, type ZoneGraph } from './zone-graph.ts'

/** What is kept in memory wherever the observers are. */
export interface Reservations {
  /** Zones that the app has pinned. */
  pinned: Set<DirectoryEntry>
  /** Places that a travel may soon lead to. */
  prefetched: Set<Start>
  /** All that was wanted at some moment, with the areas of the index that it came from. */
  retained: Set<{ requests: AssetRequest[]; areas: Box[] }>
  modeScene: Situation['modeScene']
}

export interface Interest {
  /** The destination of a travel, if there is one, and then `observers`. */
  occupants: readonly Observer[]
  /** The primary observer first. */
  observers: readonly Observer[]
  occupied: ReadonlySet<string>
  /** The zones whose close-up is in memory or on its way. */
  resident: ReadonlySet<string>
  reservations: Reservations
  distantView: { shown: DistantView | null; next: DistantView | null; areas: Box[] }
  /** False attaches every zone. */
  stream: boolean
}

type Graph = Pick<ZoneGraph, 'manifest' | 'zones' | 'regions' | 'covers' | 'distanceToNearestPage'>

/** Triggers exist within this distance of where an observer was when the plan was last made. */
const TRIGGER_RANGE = REPLAN_DISTANCE * 6
const EVERYWHERE: Box = grow(pointBox([0, 0, 0]), Infinity)

const distanceToTrigger = (position: Vec3, zone: ZoneEntry): number =>
  boxDistance(pointBox(position), zone.triggerBounds)

/** The zones whose triggers an observer could enter before the next plan. */
export const zonesToWatch = ({ zones }: Graph, occupants: readonly Observer[]): ZoneEntry[] =>
  [...zones.values()].filter((zone) =>
    occupants.some(({ position }) => distanceToTrigger(position, zone) <= TRIGGER_RANGE),
  )

/**
 * An observer is in the zones whose triggers it is `inside`. Outside every trigger it keeps its last zones. With none to
 * keep it takes the nearest, so that a camera which begins outside the world still sees it.
 */
export function zonesOf(graph: Graph, { position, zones }: Observer, inside: readonly ZoneEntry[]): readonly string[] {
  if (inside.length > 0) return inside.map(({ id }) => id)
  if (zones.some((id) => graph.zones.has(id))) return zones
  if (!graph.covers(grow(pointBox(position), graph.manifest.settings.horizon))) return zones
  const [nearest] = [...graph.zones.values()].sort(
    (a, b) => distanceToTrigger(position, a) - distanceToTrigger(position, b),
  )
  return nearest ? [nearest.id] : zones
}

/** The parts of the map whose index must be in memory. */
export function areasOfInterest(graph: Graph, interest: Interest): Box[] {
  if (!interest.stream) return [EVERYWHERE]
  const { horizon } = graph.manifest.settings
  const { pinned, prefetched, retained } = interest.reservations
  const aroundOccupants = interest.occupants.map(({ position, zones }) => {
    const distanceToWorld = zones.length > 0 ? 0 : graph.distanceToNearestPage(position)
    return grow(pointBox(position), Math.max(horizon, TRIGGER_RANGE, distanceToWorld + 1))
  })
  return [
    ...aroundOccupants,
    ...entriesOf(graph.zones, interest.occupied).map(({ triggerBounds }) => triggerBounds),
    ...interest.distantView.areas,
    ...[...pinned].map(({ bounds }) => bounds),
    ...[...prefetched].map(({ position }) => grow(pointBox(position), horizon)),
    ...[...retained].flatMap(({ areas }) => areas),
  ]
}

/** The zones that a travel to `start` would wait for. */
function zonesAtStart({ zones }: Graph, { zone, position }: Start): string[] {
  const around = [...zones.values()].filter((entry) => distanceToTrigger(position, entry) === 0)
  return [zone, ...around.map(({ id }) => id)]
}

function distantViewAtStart({ zones, regions, manifest }: Graph, { position }: Start): DistantView {
  const region = regionAt(position, regions, null)
  const area = region ? areaOf(region) : pointBox(position)
  return { region, zones: zonesNear(area, manifest.settings.horizon, zones.values()) }
}

/** The primary observer's distant view has the skybox. Each other observer adds the blockouts around it. */
function shownViews({ zones, manifest }: Graph, { occupants, observers, distantView }: Interest): DistantView[] {
  if (!distantView.shown || occupants.length === 0) return []
  const others = observers.slice(1).map(({ position }) => ({
    region: null,
    zones: zonesNear(pointBox(position), manifest.settings.horizon, zones.values()),
  }))
  return [distantView.shown, ...others]
}

export function situationOf(graph: Graph, interest: Interest): Situation {
  const { occupants, reservations, stream } = interest
  const starts = [...reservations.prefetched]
  return {
    zones: graph.zones,
    settings: graph.manifest.settings,
    observers: occupants,
    occupied: stream ? interest.occupied : new Set(graph.zones.keys()),
    pinned: new Set([
      ...[...reservations.pinned].flatMap(({ zones }) => zones),
      ...starts.flatMap((start) => zonesAtStart(graph, start)),
    ]),
    resident: interest.resident,
    shown: shownViews(graph, interest),
    next: occupants.length > 0 ? interest.distantView.next : null,
    prefetched: stream ? starts.map((start) => distantViewAtStart(graph, start)) : [],
    modeScene: reservations.modeScene,
    retained: [...reservations.retained].flatMap(({ requests }) => requests),
  }
}
