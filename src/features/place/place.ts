import { distance, type Vec3 } from '../../format/space.ts'
import { placeAmong } from './place-among.ts'
import { type FeatureContext, type ObserverPlace, primaryPlaceOf } from '../../world/feature.ts'
import type { Plugin } from '../../world/api/hooks.ts'

/** It is worked out again after a move of this many metres, so that it does not flicker along a border. */
const STRIDE = 1
/** Ground counts as underfoot from this far above the feet to this far below them, so also during a jump. */
const UNDERFOOT = { above: 0.5, below: 20 }

function followPlace(parts: Pick<FeatureContext, 'store' | 'observers' | 'travel' | 'physics'>): Plugin {
  const { store, physics, travel } = parts
  let last: (ObserverPlace & { solid: number }) | null = null
  return {
    lateUpdate() {
      const now = primaryPlaceOf(parts)
      if (!now) return
      const { position, zones } = now
      const solid = zones.filter(({ id }) => travel.current.isSolid(id)).length
      if (last?.zones === zones && last.solid === solid && distance(position, last.position) < STRIDE) return
      last = { position, zones, solid }
      const from: Vec3 = [position[0], position[1] + UNDERFOOT.above, position[2]]
      const underfoot = physics?.zoneBelow(from, UNDERFOOT.above + UNDERFOOT.below) ?? null
      const place = placeAmong(now.zones, position, underfoot)?.source ?? null
      if (place !== store.getState().place) store.setState({ place })
    },
  }
}

/** Keeps `place` in the store. */
export const place = (): Plugin => ({ setup: (context: FeatureContext) => followPlace(context) })
