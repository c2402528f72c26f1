import type { Vec3 } from './space.ts'

/** Texels along the side of a cube face. */
export const FACE_SIZE = 768

/** A face of the cube: the world axis and sign of its forward, right and down directions. */
export interface CubeFace {
  axes: [number, number, number]
  signs: [number, number, number]
}

/** Each is right-handed, so that a triangle's winding means the same on all of them. */
export const FACES: readonly CubeFace[] = [
  { axes: [0, 2, 1], signs: [1, 1, -1] },
  { axes: [0, 2, 1], signs: [-1, -1, -1] },
  { axes: [2, 0, 1], signs: [1, -1, -1] },
  { axes: [2, 0, 1], signs: [-1, 1, -1] },
  { axes: [1, 0, 2], signs: [1, 1, -1] },
  { axes: [1, 0, 2], signs: [-1, 1, 1] },
]

/** The point that is `depth` ahead of the eye, through texel coordinates (x, y) of a face. */
export function unproject({ axes, signs }: CubeFace, x: number, y: number, depth: number): Vec3 {
  const point: Vec3 = [0, 0, 0]
  point[axes[0]] = signs[0] * depth
  point[axes[1]] = signs[1] * depth * ((2 * x) / FACE_SIZE - 1)
  point[axes[2]] = signs[2] * depth * ((2 * y) / FACE_SIZE - 1)
  return point
}

/** Texels between the vertices of a face's mesh, before it is simplified. */
export const VERTEX_STEP = 4

/** A face, and the rows of it that its image has. */
export interface FaceRows extends CubeFace {
  top: number
  rows: number
}

/** A depth is stored as a whole number, in steps of a quarter of a percent. Any of over 0.25 m is above 0. */
export const encodeDepth = (metres: number): number => Math.round(Math.log2(metres * 4) * 256)
export const decodeDepth = (code: number): number => 2 ** (code / 256) / 4
