import type { Vector3 } from 'three'
import { type Box, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import type { WalkResult } from '../../three/body.ts'

/** Walks a body straight to a place, and knows when it has arrived or cannot. */
export interface Autopilot {
  /** An earlier walk ends as blocked. */
  walkTo(to: Vec3, speed: number): Promise<WalkResult>
  /** The velocity on the map for the next `seconds`, or null if no walk is under way. */
  steer(position: Vector3, seconds: number, held: boolean): [number, number] | null
  /** A walk that was bound for somewhere in `reached` ends as arrived. */
  cancel(reached?: Box): void
}

const ARRIVED_WITHIN = 0.05
/** A walk that gains less than this share of its speed for this many seconds is blocked. */
const STUCK = { share: 0.05, seconds: 0.75 }

export function createAutopilot(): Autopilot {
  let walk: { to: Vec3; speed: number; left: number; stuckFor: number; resolve(result: WalkResult): void } | null = null
  function end(result: WalkResult): null {
    walk?.resolve(result)
    walk = null
    return null
  }
  return {
    walkTo: (to, speed) =>
      new Promise((resolve) => {
        end('blocked')
        walk = { to, speed, left: Infinity, stuckFor: 0, resolve }
      }),
    steer(position, seconds, held) {
      if (!walk) return null
      const [x, z] = [walk.to[0] - position.x, walk.to[2] - position.z]
      const left = Math.hypot(x, z)
      if (left < ARRIVED_WITHIN) return end('arrived')
      walk.stuckFor += held ? 0 : seconds
      if (walk.left - left > Math.min(walk.speed, 4) * STUCK.share * STUCK.seconds)
        Object.assign(walk, { left, stuckFor: 0 })
      if (walk.stuckFor > STUCK.seconds) return end('blocked')
      const speed = Math.min(walk.speed, left / seconds)
      return [(x / left) * speed, (z / left) * speed]
    },
    cancel: (reached) =>
      void end(walk && reached && distanceXZ(pointBox(walk.to), reached) < 0.5 ? 'arrived' : 'blocked'),
  }
}
