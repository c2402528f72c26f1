import type { Vector3 } from 'three'
import { type Box, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import type { WalkResult } from '../../world/observers/observers.ts'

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

interface Walk {
  to: Vec3
  speed: number
  /** The distance that was left when it last made progress. */
  distanceLeft: number
  secondsStuck: number
  resolve(result: WalkResult): void
}

export function createAutopilot(): Autopilot {
  let walk: Walk | null = null

  function end(result: WalkResult): null {
    walk?.resolve(result)
    walk = null
    return null
  }

  return {
    walkTo: (to, speed) =>
      new Promise((resolve) => {
        end('blocked')
        walk = { to, speed, distanceLeft: Infinity, secondsStuck: 0, resolve }
      }),
    steer(position, seconds, held) {
      if (!walk) return null
      const x = walk.to[0] - position.x
      const z = walk.to[2] - position.z
      const distanceLeft = Math.hypot(x, z)
      if (distanceLeft < ARRIVED_WITHIN) return end('arrived')
      if (!held) walk.secondsStuck += seconds
      const leastProgress = Math.min(walk.speed, 4) * STUCK.share * STUCK.seconds
      if (walk.distanceLeft - distanceLeft > leastProgress) {
        walk.distanceLeft = distanceLeft
        walk.secondsStuck = 0
      }
      if (walk.secondsStuck > STUCK.seconds) return end('blocked')
      const speed = Math.min(walk.speed, distanceLeft / seconds)
      return [(x / distanceLeft) * speed, (z / distanceLeft) * speed]
    },
    cancel(reached) {
      const hasArrived = walk && reached && distanceXZ(pointBox(walk.to), reached) < 0.5
      end(hasArrived ? 'arrived' : 'blocked')
    },
  }
}
