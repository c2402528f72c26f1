// Rapier's character controller cannot be used among things that move: it finds them by their old bounds, and adds
// their velocity to each move that touches them, which undoes a step away from a cabin's wall.
import { Vector3 } from 'three'
import { type Hit, nearer, type Obstacles, type ShapeProbe } from './obstacles.ts'

/** Enough for a corner of three faces, and for rounding a doorpost. */
const MOST_HITS = 6
/** Shorter moves are not made, in metres. */
const LEAST_MOVE = 1e-5
/** After a hit, the move turns this many metres away from the surface, so that rounding does not meet it again. */
const NUDGE = 1e-4
/** Each hit narrows the gap by this share, since a cast that grazes a surface at just its gap gives a wrong normal. */
const NARROWING = 0.05

/** A shape cast may miss a huge triangle, or a surface that the shape begins in. A ray from its centre does not. */
function stopOfCentre(
  obstacles: Obstacles,
  { radius }: ShapeProbe,
  from: Vector3,
  direction: Vector3,
  far: number,
): Hit | null {
  const hit = obstacles.castRay(from, direction, far + radius)
  // At 0, it is inside a solid, which it may leave.
  return hit && hit.distance > 0 ? { ...hit, distance: Math.max(0, hit.distance - radius) } : null
}

/**
 * How much of `offset` a probe around `centre` can move, sliding along what it meets. `normalOf` is told of each
 * hit, and gives the normal of the plane to slide along, or null to stop.
 */
export function slide(
  obstacles: Obstacles,
  probe: ShapeProbe,
  centre: Vector3,
  offset: Vector3,
  normalOf: (hit: Hit) => Vector3 | null = (hit) => hit.normal,
): Vector3 {
  const moved = new Vector3()
  const left = offset.clone()
  let lastNormal: Vector3 | null = null
  for (let hits = 0; hits < MOST_HITS && left.length() >= LEAST_MOVE; hits++) {
    const far = left.length()
    const direction = left.clone().divideScalar(far)
    const cast = [
      { ...probe, gap: probe.gap * (1 - NARROWING * hits) },
      centre.clone().add(moved),
      direction,
      far,
    ] as const
    const hit = nearer(obstacles.castShape(...cast), stopOfCentre(obstacles, ...cast))
    if (!hit) return moved.add(left)
    moved.addScaledVector(direction, hit.distance)
    const normal = normalOf(hit)
    if (!normal) break
    left.addScaledVector(direction, -hit.distance)
    left.addScaledVector(normal, Math.max(0, -left.dot(normal)))
    // Between two faces that close in on it, only the way along their crease is open.
    if (lastNormal && lastNormal.dot(normal) < 0.99 && left.dot(lastNormal) < 0) {
      left.projectOnVector(lastNormal.clone().cross(normal))
      left.addScaledVector(lastNormal, NUDGE)
    }
    if (left.dot(offset) < LEAST_MOVE * offset.length()) break
    left.addScaledVector(normal, NUDGE)
    lastNormal = normal
  }
  return moved
}
