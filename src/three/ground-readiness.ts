import type { ZoneEntry } from '../format/manifest.ts'
import { boxDistance, pointBox, type Vec3 } from '../format/space.ts'
import { keyOf } from '../streaming/plan.ts'
import { hasLasted } from '../streaming/retry.ts'
import type { Streamer } from '../streaming/streamer.ts'
import type { LoadedWorld } from './loaded-world.ts'

/** Tells a body whether the ground at a place can be trusted. */
export interface GroundReadiness {
  /** `coming` where something solid is on its way, `lost` where it has failed to come, and otherwise `firm`. */
  at(position: Vec3): 'firm' | 'coming' | 'lost'
  /** Below this height, a body near `position` has fallen out of the world. */
  floor(position: Vec3): number
  /** The zone that can be stood in nearest to `position`, among those that are known. */
  refuge(position: Vec3): string | null
}

/** A body stops this far short of ground that is not there yet. */
const CAUTION = 0.5
/** How far below everything solid the fall catcher lies. */
const CATCHER_DEPTH = 15

export function createGroundReadiness(session: () => LoadedWorld): GroundReadiness {
  const streamerOf = (): Streamer | undefined => session().core?.streamer
  const solidZones = (): ZoneEntry[] => [...(streamerOf()?.graph.zones.values() ?? [])].filter((zone) => zone.solid)
  return {
    at(position) {
      const [streamer, { triggers, content }] = [streamerOf(), session()]
      const at = pointBox(position)
      if (!streamer?.graph.covers(at)) return 'coming'
      // Height is ignored within a trigger: a body in the air needs its ground too.
      const isOver = ({ solid }: ZoneEntry): boolean =>
        solid !== null &&
        boxDistance(pointBox([position[0], Math.min(position[1] + 2, solid.min[1]), position[2]]), solid) <= CAUTION
      const missing = triggers.zonesAt(position).filter((zone) => !content.isSolid(zone.id) && isOver(zone))
      if (missing.length === 0) return 'firm'
      return missing.every(({ id }) => hasLasted(streamer.assets.get(keyOf('closeup', id)))) ? 'lost' : 'coming'
    },
    floor([x, y, z]) {
      const below = solidZones().filter(
        ({ triggerBounds }) => boxDistance(pointBox([x, triggerBounds.min[1], z]), triggerBounds) === 0,
      )
      const last = [...(streamerOf()?.observers ?? [])].flatMap(({ zones }) =>
        zones.flatMap((id) => streamerOf()?.graph.zones.get(id) ?? []),
      )
      const heights = [...below, ...last].map(({ bounds }) => bounds.min[1])
      return heights.length > 0 ? Math.min(...heights) - CATCHER_DEPTH : y
    },
    refuge(position) {
      const at = pointBox(position)
      return solidZones().sort((a, b) => boxDistance(at, a.bounds) - boxDistance(at, b.bounds))[0]?.id ?? null
    },
  }
}
