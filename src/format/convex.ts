import type { Vec3 } from './space.ts'

/** An outward normal and an offset. A point is inside where its dot product with the normal is at most the offset. */
export type Plane = [...Vec3, number]

const distanceOutside = ([x, y, z, offset]: Plane, point: Vec3): number =>
  x * point[0] + y * point[1] + z * point[2] - offset

/**
 * The share of the way from `from` to `to`, from 0 to 1, at which a point is first inside all of `planes`.
 * Null if it never is.
 */
export function entryAlong(planes: readonly Plane[], from: Vec3, to: Vec3): number | null {
  let enters = 0
  let leaves = 1
  for (const plane of planes) {
    const before = distanceOutside(plane, from)
    const after = distanceOutside(plane, to)
    if (before > 0 && after > 0) return null
    if (before > 0) enters = Math.max(enters, before / (before - after))
    if (after > 0) leaves = Math.min(leaves, before / (before - after))
  }
  return enters <= leaves ? enters : null
}
