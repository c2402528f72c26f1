import { Vector3 } from 'three'
import { ConvexHull } from 'three/addons/math/ConvexHull.js'
import { boundsOfTrigger, type Trigger } from '../../format/manifest.ts'
import { boxDistance, boxOfPoints, cornersOf } from '../../format/space.ts'

const pointsOf = (trigger: Trigger): number[] => ('box' in trigger ? cornersOf(trigger.box) : trigger.hull)

export const vectorsOf = (points: ArrayLike<number>): Vector3[] =>
  Array.from({ length: points.length / 3 }, (_, i) => new Vector3().fromArray(points, i * 3))

/** The corners of the convex hull of some points, or null if they are flat and enclose nothing. */
export function hullOf(points: ArrayLike<number>): number[] | null {
  const vectors = vectorsOf(points)
  const farthest = (measure: (point: Vector3) => number): Vector3 =>
    vectors.reduce((a, b) => (measure(b) > measure(a) ? b : a))
  const [origin] = vectors
  const edge = farthest((point) => point.distanceToSquared(origin))
    .clone()
    .sub(origin)
  const across = (point: Vector3): Vector3 => point.clone().sub(origin).cross(edge)
  const normal = across(farthest((point) => across(point).lengthSq())).normalize()
  if (!vectors.some((point) => Math.abs(point.clone().sub(origin).dot(normal)) > 2e-3)) return null
  const { faces } = new ConvexHull().setFromPoints(vectors)
  const corners = new Set(
    faces.flatMap(({ edge: side }) => [side, side.next, side.prev].map((each) => each.head().point)),
  )
  return [...corners].flatMap((corner) => corner.toArray())
}

/** An authored trigger from its points. A flat one is thickened, since nothing can be inside a plane. */
export function triggerOf(points: readonly number[]): Trigger {
  const box = boxOfPoints(points)
  const hull = hullOf(points)
  if (hull) {
    const onCorner = (value: number, i: number): boolean =>
      Math.min(value - box.min[i % 3], box.max[i % 3] - value) < 1e-3
    return hull.length === 24 && hull.every(onCorner) ? { box } : { hull }
  }
  const thick = vectorsOf(points).flatMap((point) =>
    cornersOf({ min: point.clone().subScalar(0.5).toArray(), max: point.clone().addScalar(0.5).toArray() }),
  )
  return triggerOf(thick)
}

/** Triggers this near count as touching, so that rounding cannot part two that an artist snapped together. */
export const TOUCH = 0.01

/** Whether two triggers touch: Gilbert's iteration towards the nearest point of their Minkowski difference. */
export function triggersOverlap(a: Trigger, b: Trigger): boolean {
  if (boxDistance(boundsOfTrigger(a), boundsOfTrigger(b)) > TOUCH) return false
  if ('box' in a && 'box' in b) return true
  const first = vectorsOf(pointsOf(a))
  const second = vectorsOf(pointsOf(b))
  const nearest = first[0].clone().sub(second[0])
  const extreme = (points: Vector3[], sign: number): Vector3 =>
    points.reduce((p, q) => (sign * q.dot(nearest) > sign * p.dot(nearest) ? q : p))
  for (let i = 0; i < 2000 && nearest.length() > TOUCH; i++) {
    const support = extreme(first, -1).clone().sub(extreme(second, 1))
    if (support.dot(nearest) > TOUCH * nearest.length()) return false
    const step = support.sub(nearest)
    nearest.addScaledVector(step, Math.min(1, -nearest.dot(step) / step.lengthSq()))
  }
  return true
}
