import type { WorldApi, ZoneId } from 'seamwalk/three'
import type { Vector3 } from 'three'
import map from '../assets/map.json' with { type: 'json' }

/** An unseen wall keeps waders above -1.1 m, and would keep out whoever fell in beyond it. The inn's room lies far lower. */
const DEEP_WATER = { top: -1.12, bottom: -40 }

/** Takes a player who has fallen into deep water to the nearest place on the map. Call what it returns in each frame. */
export function createLifeguard(world: WorldApi): (feet: Vector3) => void {
  let isRescuing = false
  return ({ x, y, z }) => {
    const isInDeepWater = y < DEEP_WATER.top && y > DEEP_WATER.bottom
    if (!isInDeepWater) isRescuing = false
    if (!isInDeepWater || isRescuing) return
    const { zones, transition } = world.store.getState()
    // Other files in zones/ have no sea, and a travel that is under way is rescue enough.
    if (transition || !map.places.some(({ id }) => zones.has(id))) return
    const distanceTo = ({ at }: { at: number[] }): number => Math.hypot(at[0] - x, at[1] - z)
    const nearest = map.places.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a))
    isRescuing = true
    world.emit('notice', { text: 'Too deep! A fisher hauls you ashore.' })
    world.emit('travel', { to: nearest.id as ZoneId })
  }
}
