import type { ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, distanceXZ, grow, pointBox, type Vec3 } from '../../format/space.ts'
import { hasLasted } from '../../tasks/retry.ts'
import { keyOf } from '../zones/plan.ts'
import type { Streamer } from '../zones/streamer.ts'
import type { Triggers } from '../zones/triggers.ts'
import { entriesOf } from '../zones/zone-graph.ts'
import { isOverColliders, STOPPING_DISTANCE } from './underfoot.ts'

/** `loading` where something solid is on its way, `failed` where it has failed to load, and otherwise `solid`. */
export type GroundState = 'solid' | 'loading' | 'failed'

/** The one answer to "is the ground there?", for the player, the app's observers and loose bodies. */
export interface GroundReadiness {
  /** The ground under an observer, which depends on the zones whose triggers it is in. */
  underObserver(position: Vec3): GroundState
  /** The same for an observer with `collidersOnly`. */
  underCollidersOnlyObserver(position: Vec3): GroundState
  /** Whether all that is solid at a place has colliders, wherever the observers are. */
  isSolidAt(position: Vec3): boolean
  /** Whether a step takes an observer into a trigger that it was not in. */
  entersTrigger(from: Vec3, to: Vec3): boolean
  /** The ground under a body that occupies no trigger, and belongs to `zone`. It also says which zones that ground is of. */
  underLooseBody(position: Vec3, zone: string): { state: GroundState; zones: ZoneEntry[] }
  /** Whether a body that was last in `zones` has fallen out of the world. By default, those of the observers. */
  hasFallenOut(position: Vec3, zones?: readonly string[]): boolean
  /** The nearest zone that has something solid, among those that are known. */
  nearestSolidZone(position: Vec3): string | null
}

export interface GroundSource {
  streamer: Pick<Streamer, 'graph' | 'observers' | 'closeupOf' | 'assets'> | null
  triggers: Triggers
  isSolid(zone: string): boolean
  hasCollidersOnly(zone: string): boolean
}

/** A body has fallen out of the world this far below everything solid. */
const FALL_DEPTH = 15

/** Triggers exist only near observers, so elsewhere their bounds stand in for them. */
const isInTriggerOverColliders = (position: Vec3, zone: ZoneEntry): boolean =>
  isOverColliders(position, zone) && boxDistance(pointBox(position), grow(zone.triggerBounds, STOPPING_DISTANCE)) === 0

function stateOfZones(ids: readonly string[], { streamer, isSolid }: GroundSource): GroundState {
  const missing = ids.filter((id) => !isSolid(id))
  if (missing.length === 0) return 'solid'
  return missing.every((id) => hasLasted(streamer?.closeupOf(id))) ? 'failed' : 'loading'
}

function stateOfColliders(ids: readonly string[], { streamer, isSolid, hasCollidersOnly }: GroundSource): GroundState {
  const missing = ids.filter((id) => !isSolid(id) && !hasCollidersOnly(id))
  if (missing.length === 0) return 'solid'
  return missing.every((id) => hasLasted(streamer?.assets.get(keyOf('colliders', id)))) ? 'failed' : 'loading'
}

export function createGroundReadiness(source: () => GroundSource): GroundReadiness {
  const knownZones = (): ReadonlyMap<string, ZoneEntry> => source().streamer?.graph.zones ?? new Map()
  const solidZones = (): ZoneEntry[] => [...knownZones().values()].filter(({ solid }) => solid)
  const isKnown = (position: Vec3): boolean => source().streamer?.graph.covers(pointBox(position)) === true

  function under(position: Vec3, stateOf: typeof stateOfZones): GroundState {
    if (!isKnown(position)) return 'loading'
    const below = source()
      .triggers.zonesAt(position)
      .filter((zone) => isOverColliders(position, zone))
    return stateOf(
      below.map(({ id }) => id),
      source(),
    )
  }

  return {
    underObserver: (position) => under(position, stateOfZones),
    underCollidersOnlyObserver: (position) => under(position, stateOfColliders),
    isSolidAt(position) {
      const below = solidZones().filter((zone) => isOverColliders(position, zone))
      // From high above, all that lies below counts. Within a trigger, a cave under one's feet does not.
      const around = below.filter((zone) => isInTriggerOverColliders(position, zone))
      const ids = (around.length > 0 ? around : below).map(({ id }) => id)
      return isKnown(position) && stateOfColliders(ids, source()) === 'solid'
    },
    entersTrigger(from, to) {
      const { triggers } = source()
      const before = triggers.zonesAt(from)
      return triggers.zonesAt(to).some((zone) => !before.includes(zone))
    },
    underLooseBody(position, zone) {
      const isBelow = (entry: ZoneEntry): boolean => isInTriggerOverColliders(position, entry)
      const neighbours = knownZones().get(zone)?.neighbours ?? []
      const nearby = entriesOf(knownZones(), [zone, ...neighbours]).filter(isBelow)
      // Only a teleport takes it past the neighbours, or a flight above every trigger.
      const zones = nearby.length > 0 ? nearby : solidZones().filter(isBelow)
      const ids = zones.length > 0 ? zones.map(({ id }) => id) : [zone]
      return { state: stateOfZones(ids, source()), zones }
    },
    hasFallenOut(position, zones = source().streamer?.observers.flatMap((observer) => observer.zones) ?? []) {
      const here = solidZones().filter(({ triggerBounds }) => distanceXZ(pointBox(position), triggerBounds) === 0)
      const bottoms = [...here, ...entriesOf(knownZones(), zones)].map(({ bounds }) => bounds.min[1])
      return bottoms.length > 0 && position[1] < Math.min(...bottoms) - FALL_DEPTH
    },
    nearestSolidZone(position) {
      const point = pointBox(position)
      const [nearest] = solidZones().sort((a, b) => boxDistance(point, a.bounds) - boxDistance(point, b.bounds))
      return nearest?.id ?? null
    },
  }
}
