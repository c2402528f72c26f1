import { WALKABLE_NORMAL_Y } from '../../format/body.ts'

/** Which way a triangle faces, if it is flat enough to walk on. */
export const FACING = { steep: 0, down: 1, up: 2 }

/** Of the triangle that begins at `indices[first]`. */
export function facingOf(values: Float32Array, indices: Uint32Array, first: number): number {
  const a = indices[first] * 3
  const b = indices[first + 1] * 3
  const c = indices[first + 2] * 3
  const ux = values[b] - values[a]
  const uy = values[b + 1] - values[a + 1]
  const uz = values[b + 2] - values[a + 2]
  const vx = values[c] - values[a]
  const vy = values[c + 1] - values[a + 1]
  const vz = values[c + 2] - values[a + 2]
  const normalY = uz * vx - ux * vz
  const squaredLength = (uy * vz - uz * vy) ** 2 + normalY ** 2 + (ux * vy - uy * vx) ** 2
  if (normalY ** 2 <= WALKABLE_NORMAL_Y ** 2 * squaredLength) return FACING.steep
  return normalY > 0 ? FACING.up : FACING.down
}
