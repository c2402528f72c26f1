// What is of interest to observers and to the app, as pure functions. `plan` turns the result into requests.
import { BODY_LINE } from '../../format/body.ts'
import { type DistantView, regionAt, viewFrom, zonesNear } from '../../format/distant-view.ts'
import { isOn } from '../../format/layers.ts'
import type { Backdrop, DirectoryEntry, Start, ZoneEntry } from '../../format/manifest.ts'
import { type Box, boxDistance, grow, pointBox, type Vec3, widthOf } from '../../format/space.ts'
import { zonesUnderfoot } from '../travel/underfoot.ts'
import type { CameraTracker } from '../view/camera-tracker.ts'
import type { Viewpoint } from '../view/viewpoint.ts'
import { zonesOnLine } from './flat-observer.ts'
import { type Observer, REPLAN_DISTANCE } from './occupancy.ts'
import type { AssetKind, AssetRequest, Situation } from './plan.ts'
import { ahead, speedOf } from './velocity.ts'
import { entriesOf, type ZoneGraph, zonesOn } from './zone-graph.ts'

/** What is kept in memory wherever the observers are. */
export interface Reservations {
  /** Zones that the app has pinned. */
  pinned: Set<DirectoryEntry>
  /** Places that a travel may soon lead to. */
  prefetched: Set<Start>
  /** All that was wanted at some moment, with the areas of the index that it came from. */
  retained: Set<{ requests: AssetRequest[]; areas: Box[] }>
  /** The index is kept within this many metres of every observer. */
  indexRanges: Set<{ metres: number }>
  modeScene: Situation['modeScene']
}

export interface Interest {
  /** The destination of a travel, if there is one, and then `observers`. */
  occupants: readonly Observer[]
  /** The primary observer first. */
  observers: readonly Observer[]
  occupied: ReadonlySet<string>
  /** The observers that want nothing but colliders, and the zones that they occupy. */
  collidersOnly: { observers: readonly Observer[]; occupied: ReadonlySet<string> }
  /** The ids of the assets of a kind that are in memory or on their way. */
  resident(kind: AssetKind): ReadonlySet<string>
  camera: CameraTracker
  memoryMB: number
  reservations: Reservations
  distantView: { shown: DistantView | null; next: DistantView | null; areas: Box[] }
  /** False attaches every zone. */
  stream: boolean
}

type Graph = Pick<
  ZoneGraph,
  'manifest' | 'layers' | 'zones' | 'allZones' | 'regions' | 'covers' | 'distanceToNearestPage'
>

/** Triggers exist within this distance of where an observer was when the plan was last made. */
const TRIGGER_RANGE = REPLAN_DISTANCE * 6
/** The files of up to this many zones are fetched, along the way of the next so many seconds. */
const AHEAD = { zones: 8, seconds: 5, steps: 10 }
/** The far end of a path is seen half as finely until the player is there. */
const PREFETCHED_COARSENESS = 2
const EVERYWHERE: Box = grow(pointBox([0, 0, 0]), Infinity)

const distanceToTrigger = (position: Vec3, zone: ZoneEntry): number =>
  boxDistance(pointBox(position), zone.triggerBounds)

/** The zones whose triggers an observer could enter before the next plan. */
export const zonesToWatch = ({ zones }: Graph, occupants: readonly Observer[]): ZoneEntry[] =>
  [...zones.values()].filter((zone) =>
    occupants.some(({ position }) => distanceToTrigger(position, zone) <= TRIGGER_RANGE),
  )

/**
 * An observer is in the zones whose triggers it is inside. Outside every trigger it keeps its last zones. With none to
 * keep it takes the nearest, so that a camera which begins outside the world still sees it. While they stay the same, so
 * does the list.
 */
export function zonesOf(graph: Graph, observer: Observer, zonesAt: (position: Vec3) => ZoneEntry[]): readonly string[] {
  const { position, zones, flatAxis, ridden = [] } = observer
  const inside = flatAxis === undefined ? zonesAt(position) : zonesOnLine(graph.zones.values(), position, flatAxis)
  if (inside.length > 0) {
    const ids = [...inside.map(({ id }) => id), ...ridden.filter((id) => !inside.some((zone) => zone.id === id))]
    return ids.length === zones.length && ids.every((id, i) => id === zones[i]) ? zones : ids
  }
  if (zones.some((id) => graph.zones.has(id))) return zones
  if (!graph.covers(grow(pointBox(position), graph.manifest.settings.horizon))) return zones
  const [nearest] = [...graph.zones.values()].sort(
    (a, b) => distanceToTrigger(position, a) - distanceToTrigger(position, b),
  )
  return nearest ? [nearest.id] : zones
}

/** From where the world is seen, or soon will be. The first is the one that the distant view is for. */
export function viewpointsOf({
  occupants,
  observers,
  camera,
  reservations,
}: Pick<Interest, 'occupants' | 'observers' | 'camera' | 'reservations'>): Viewpoint[] {
  const destinations = occupants.filter((occupant) => !observers.includes(occupant))
  return [
    ...destinations.flatMap(({ position }) => camera.viewpointAt(position)),
    // Until someone has arrived, the camera is nowhere in this world.
    ...(observers.length > 0 ? camera.viewpoints() : []),
    ...[...reservations.prefetched].flatMap(({ position }) => camera.viewpointAt(position, PREFETCHED_COARSENESS)),
  ]
}

/** The bounds of the zones that are drawn whatever the distant view: the occupied ones, and their neighbours in any layer. */
export function surroundingsOf({ allZones: zones }: Graph, occupied: ReadonlySet<string>): Box[] {
  const around = entriesOf(zones, occupied).flatMap(({ id, neighbours }) => [id, ...neighbours])
  return entriesOf(zones, new Set(around)).map(({ bounds }) => bounds)
}

/** The zones whose triggers observers will enter if they go on as they do, the soonest first. */
function zonesAhead({ zones }: Graph, observers: readonly Observer[]): ZoneEntry[] {
  const found = new Set<ZoneEntry>()
  const moving = observers.filter(({ motion }) => speedOf(motion) > 0)
  for (let step = 1; step <= AHEAD.steps; step++) {
    for (const { position, motion } of moving) {
      const place = ahead(position, motion, (AHEAD.seconds * step) / AHEAD.steps)
      for (const zone of zones.values()) if (distanceToTrigger(place, zone) === 0) found.add(zone)
    }
  }
  return [...found].filter(({ id }) => !observers.some((observer) => observer.zones.includes(id))).slice(0, AHEAD.zones)
}

/** The parts of the map whose index must be in memory. */
export function areasOfInterest(graph: Graph, interest: Interest): Box[] {
  if (!interest.stream) return [EVERYWHERE]
  const { horizon } = graph.manifest.settings
  const { pinned, prefetched, retained, indexRanges } = interest.reservations
  const range = Math.max(TRIGGER_RANGE, ...[...indexRanges].map(({ metres }) => metres))
  const aroundOccupants = interest.occupants.map(({ position, zones }) => {
    const distanceToWorld = zones.length > 0 ? 0 : graph.distanceToNearestPage(position)
    return grow(pointBox(position), Math.max(horizon, range, distanceToWorld + 1))
  })
  return [
    ...aroundOccupants,
    ...interest.collidersOnly.observers.map(({ position }) => grow(pointBox(position), range)),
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

function distantViewAtStart({ allZones: zones, regions, manifest }: Graph, { position }: Start): DistantView {
  return viewFrom(regionAt(position, regions, null), position, manifest.settings.horizon, [...zones.values()])
}

/** The primary observer's distant view has the skybox. Each other observer adds the blockouts around it. */
function shownViews({ zones, manifest }: Graph, { occupants, observers, distantView }: Interest): DistantView[] {
  if (!distantView.shown || occupants.length === 0) return []
  // Groups already show the whole world.
  if (distantView.shown.groups) return [distantView.shown]
  const others = observers.slice(1).map(({ position }) => ({
    region: null,
    zones: zonesNear(pointBox(position), manifest.settings.horizon, zones.values()),
  }))
  return [distantView.shown, ...others]
}

/** A world may have a modelled sky for each of its levels. One is drawn from inside, and from within its own width. */
function backdropsInView({ manifest, layers }: Graph, { occupants, stream }: Interest): Backdrop[] {
  const isInView = ({ bounds }: Backdrop): boolean =>
    !stream || occupants.some(({ position }) => boxDistance(pointBox(position), bounds) <= widthOf(bounds))
  return manifest.backdrops?.filter((backdrop) => isOn(backdrop, layers) && isInView(backdrop)) ?? []
}

export function situationOf(graph: Graph, interest: Interest): Situation {
  const { occupants, reservations, stream } = interest
  const { layers } = graph
  const starts = [...reservations.prefetched].filter((start) => isOn(start, layers))
  return {
    zones: graph.zones,
    layers,
    memoryMB: interest.memoryMB,
    observers: occupants,
    occupied: stream ? interest.occupied : new Set(graph.zones.keys()),
    underfoot: stream ? new Set(occupants.flatMap((occupant) => zonesUnderfoot(graph.zones, occupant))) : undefined,
    solidOnly: interest.collidersOnly.occupied,
    viewpoints: viewpointsOf(interest),
    lingering: speedOf(interest.camera.motion) > 0 ? interest.resident('visualOnly') : undefined,
    ahead: zonesAhead(graph, interest.observers),
    downloaded: interest.resident('download'),
    pinned: new Set([
      ...[...reservations.pinned].flatMap(({ zones }) => zones),
      ...starts.flatMap((start) => zonesAtStart(graph, start)),
    ]),
    resident: interest.resident('closeup'),
    shown: shownViews(graph, interest),
    next: occupants.length > 0 ? interest.distantView.next : null,
    prefetched: stream ? starts.map((start) => distantViewAtStart(graph, start)) : [],
    backdrops: backdropsInView(graph, interest),
    modeScene: reservations.modeScene,
    retained: [...reservations.retained].flatMap(({ requests }) => requests.filter((each) => isOn(each, layers))),
  }
}

/** The situation as it will be once `layers` are on. Their triggers do not exist yet, so it errs towards more zones. */
export function situationWith(layers: readonly string[], graph: Graph, interest: Interest): Situation {
  const zones = zonesOn(graph.allZones.values(), layers)
  const added = [...zones.values()].filter((zone) => !isOn(zone, graph.layers))
  const around = ({ position, flatAxis }: Observer): ZoneEntry[] =>
    flatAxis === undefined
      ? added.filter((zone) => distanceToTrigger(position, zone) <= REPLAN_DISTANCE + BODY_LINE.above)
      : zonesOnLine(added, position, flatAxis)
  const occupiedBy = (observers: readonly Observer[], now: ReadonlySet<string>): Set<string> =>
    new Set([...now, ...observers.flatMap(around).map(({ id }) => id)])
  const { occupants, occupied, collidersOnly } = interest
  return situationOf(
    { ...graph, layers, zones },
    {
      ...interest,
      occupied: occupiedBy(occupants, occupied),
      collidersOnly: { ...collidersOnly, occupied: occupiedBy(collidersOnly.observers, collidersOnly.occupied) },
    },
  )
}
