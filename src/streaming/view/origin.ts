import { originNear, type Vec3, ZERO } from '../../format/space.ts'

/** Within this many metres of zero, a 32-bit float has a step of at most 2 mm, and the origin stays there. */
const NEAR_ZERO = 32_768
/** Elsewhere, the origin follows an observer who has left it by this much. */
const NEAR_ORIGIN = 4096

const isWithin = (metres: number, a: Vec3, b: Vec3): boolean =>
  a.every((value, axis) => Math.abs(value - b[axis]) <= metres)

/** The point from which physics and the GPU should measure, for an observer at `position`. It is `origin` itself if that will do. */
export function originFor(position: Vec3, origin: Vec3): Vec3 {
  const isAtZero = !origin.some(Boolean)
  if (isWithin(isAtZero ? NEAR_ZERO : NEAR_ORIGIN, position, origin) || !position.every(Number.isFinite)) return origin
  return isWithin(NEAR_ZERO - NEAR_ORIGIN, position, ZERO) ? ZERO : originNear(position)
}
