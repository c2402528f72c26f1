import { MathUtils, type Vector3 } from 'three'
import type { Destination, RouteWalkOptions, RouteWalkResult, Vec3 } from '../../world/api/index.ts'

/** Walks a body straight from point to point, and knows when it has arrived or cannot. */
export interface Autopilot {
  /** A walk is under way that has asked for `turn`. */
  turnsView(): boolean
  /** An earlier walk is superseded. */
  walk(points: readonly Vec3[], options: RouteWalkOptions & { speed: number }): Promise<RouteWalkResult>
  /** The velocity on the map for the next `seconds`, or null if no walk is under way. */
  steer(position: Vector3, seconds: number, held: boolean): [number, number] | null
  end(result: RouteWalkResult): void
  /** A walk that was bound for the exit that was taken has arrived. Any other is superseded. */
  onTravel(through?: Destination['through']): void
}

const ARRIVED_WITHIN = 0.05
/** A walk that gains less than this share of its speed for this many seconds is blocked. */
const STUCK = { share: 0.05, seconds: 0.75 }
/** A route's turn may be nearer to a wall than the body can come. Within so many metres, it is passed if it is hard to near. */
const BESIDE_POINT = { metres: 0.45, share: 0.5 }
/** A turn is taken at most this many metres early, in place of a short step. */
const MOST_CUT = 0.15

interface Walk {
  points: readonly Vec3[]
  next: number
  speed: number
  turn?: boolean
  /** The distance to the next point that was left when it last made progress. */
  distanceLeft: number
  secondsStuck: number
  /** Where the last step began, and the distance that was left there. */
  lastStep: { x: number; z: number; distanceLeft: number } | null
  resolve(result: RouteWalkResult): void
}

function isAtExit([x, , z]: Vec3, { bounds: { min, max } }: NonNullable<Destination['through']>): boolean {
  return Math.hypot(x - MathUtils.clamp(x, min[0], max[0]), z - MathUtils.clamp(z, min[2], max[2])) < 0.5
}

const distanceOnMap = ([x, , z]: Vec3, from: Vector3): number => Math.hypot(x - from.x, z - from.z)

function hasReachedPoint({ points, next, speed, lastStep }: Walk, position: Vector3, seconds: number): boolean {
  const distanceLeft = distanceOnMap(points[next], position)
  const cut = next < points.length - 1 ? Math.min(MOST_CUT, (speed * seconds) / 2) : 0
  if (distanceLeft < Math.max(ARRIVED_WITHIN, cut)) return true
  if (points.length === 1 || !lastStep || distanceLeft > BESIDE_POINT.metres) return false
  const moved = Math.hypot(position.x - lastStep.x, position.z - lastStep.z)
  return lastStep.distanceLeft - distanceLeft <= moved * BESIDE_POINT.share + 1e-4
}

export function createAutopilot(): Autopilot {
  let walk: Walk | null = null

  function end(result: RouteWalkResult): null {
    walk?.resolve(result)
    walk = null
    return null
  }

  return {
    turnsView: () => Boolean(walk?.turn),
    walk: (points, { signal, ...how }) =>
      new Promise((resolve) => {
        if (signal?.aborted) return resolve('superseded')
        end('superseded')
        const begun: Walk = {
          ...how,
          points,
          next: 0,
          distanceLeft: Infinity,
          secondsStuck: 0,
          lastStep: null,
          resolve,
        }
        walk = begun
        signal?.addEventListener('abort', () => walk === begun && end('superseded'))
      }),
    steer(position, seconds, held) {
      if (!walk) return null
      if (held) walk.lastStep = null
      while (hasReachedPoint(walk, position, seconds)) {
        if (++walk.next === walk.points.length) return end('arrived')
        Object.assign(walk, { distanceLeft: Infinity, lastStep: null })
      }
      const to = walk.points[walk.next]
      const distanceLeft = distanceOnMap(to, position)
      if (!held) walk.secondsStuck += seconds
      const leastProgress = Math.min(walk.speed, 4) * STUCK.share * STUCK.seconds
      if (walk.distanceLeft - distanceLeft > leastProgress) {
        walk.distanceLeft = distanceLeft
        walk.secondsStuck = 0
      }
      if (walk.secondsStuck > STUCK.seconds) return end('blocked')
      walk.lastStep = { x: position.x, z: position.z, distanceLeft }
      const overshoot = walk.next < walk.points.length - 1 ? MOST_CUT : 0
      const speed = Math.min(walk.speed, (distanceLeft + overshoot * 0.9) / seconds)
      return [((to[0] - position.x) / distanceLeft) * speed, ((to[2] - position.z) / distanceLeft) * speed]
    },
    end,
    onTravel(through) {
      const hasArrived = walk && through && isAtExit(walk.points[walk.points.length - 1], through)
      end(hasArrived ? 'arrived' : 'superseded')
    },
  }
}
