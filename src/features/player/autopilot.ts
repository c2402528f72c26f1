import { MathUtils, type Vector3 } from 'three'
import type { Destination, Vec3, WalkResult } from '../../world/api/index.ts'

/** Walks a body straight to a place, and knows when it has arrived or cannot. */
export interface Autopilot {
  /** An earlier walk ends as blocked. */
  walkTo(to: Vec3, speed: number): Promise<WalkResult>
  /** The velocity on the map for the next `seconds`, or null if no walk is under way. */
  steer(position: Vector3, seconds: number, held: boolean): [number, number] | null
  /** A walk that was bound for the exit that was taken ends as arrived. */
  cancel(through?: Destination['through']): void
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

function isAtExit([x, , z]: Vec3, { bounds: { min, max } }: NonNullable<Destination['through']>): boolean {
  return Math.hypot(x - MathUtils.clamp(x, min[0], max[0]), z - MathUtils.clamp(z, min[2], max[2])) < 0.5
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
    cancel(through) {
      const hasArrived = walk && through && isAtExit(walk.to, through)
      end(hasArrived ? 'arrived' : 'blocked')
    },
  }
}
