import { Vector3 } from 'three'
import type { Plugin, PluginContext, ZoneInfo } from '../../world/api/index.ts'
import { volumeOf } from '../boxes.ts'

/** It is worked out again after a move of this many metres, so that it does not flicker along a border. */
const STRIDE = 1
/** Ground counts as underfoot from this far above the feet to this far below them, so also during a jump. */
const UNDERFOOT = { above: 0.5, below: 20 }

/** Of the zones that an observer occupies: the one that it stands on, or else the nearest, and of several, the smallest. */
function placeAmong(zones: readonly ZoneInfo[], feet: Vector3, underfoot: string | null): ZoneInfo | undefined {
  const distanceOf = ({ bounds }: ZoneInfo): number => bounds.distanceToPoint(feet)
  const nearestFirst = zones.toSorted(
    (a, b) => distanceOf(a) - distanceOf(b) || volumeOf(a.bounds) - volumeOf(b.bounds),
  )
  return zones.find(({ id }) => id === underfoot) ?? nearestFirst[0]
}

function followPlace({ world, physics, setStatus }: PluginContext): Plugin {
  const feet = new Vector3()
  let last: { feet: Vector3; zones: readonly ZoneInfo[]; solid: number } | null = null
  return {
    lateUpdate() {
      const here = world.zones.here()
      if (!here) return
      const { zones } = here
      feet.fromArray(here.position)
      const solid = zones.filter(({ id }) => world.zones.isSolid(id)).length
      if (last?.zones === zones && last.solid === solid && feet.distanceTo(last.feet) < STRIDE) return
      last = { feet: feet.clone(), zones, solid }
      const depth = UNDERFOOT.above + UNDERFOOT.below
      const underfoot = physics?.zoneBelow([feet.x, feet.y + UNDERFOOT.above, feet.z], depth) ?? null
      const place = placeAmong(zones, feet, underfoot)?.file ?? null
      if (place !== world.store.getState().place) setStatus({ place })
    },
  }
}

/** Keeps `place` in the store. */
export const place = (): Plugin => ({ setup: followPlace })
