import type { Box, Vec3 } from '../../format/space.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { FACE_SIZE, type Face } from './cube.ts'

/** One cube face as the eye sees it. A texel's `nearness` is 1 / depth, or 0 where it sees sky. */
export interface Raster {
  nearness: Float32Array
  /** Which of the drawn outlines, and which triangle of it, each texel shows. */
  outline: Int32Array
  triangle: Int32Array
  /** The rows that were drawn on: `top` inclusive, `bottom` exclusive. */
  top: number
  bottom: number
}

const SIZE = FACE_SIZE
const HALF = SIZE / 2
/** Triangles are clipped this many metres in front of the eye. All that a skybox shows is much farther off. */
const NEAR = 0.5

/** Scratch: a box's first and last column and row, and an outline's projected vertices. */
const rectangle = new Float64Array(4)
let scratch = new Float64Array()

export const createRaster = (): Raster => ({
  nearness: new Float32Array(SIZE * SIZE),
  outline: new Int32Array(SIZE * SIZE),
  triangle: new Int32Array(SIZE * SIZE),
  top: SIZE,
  bottom: 0,
})

export function clear(raster: Raster): void {
  raster.nearness.fill(0, raster.top * SIZE, raster.bottom * SIZE)
  raster.top = SIZE
  raster.bottom = 0
}

/** Whether anything inside `box` could show on this face, in front of what is drawn there already. */
export function mayShow({ nearness }: Pick<Raster, 'nearness'>, { axes, signs }: Face, eye: Vec3, box: Box): boolean {
  const far = signs[0] * ((signs[0] > 0 ? box.max : box.min)[axes[0]] - eye[axes[0]])
  if (far < NEAR) return false
  const near = Math.max(NEAR, far - (box.max[axes[0]] - box.min[axes[0]]))
  for (let i = 1; i < 3; i++) {
    const low = signs[i] * ((signs[i] > 0 ? box.min : box.max)[axes[i]] - eye[axes[i]])
    const high = low + box.max[axes[i]] - box.min[axes[i]]
    rectangle[i * 2 - 2] = Math.max(0, Math.ceil(HALF + HALF * Math.min(low / near, low / far) - 0.5))
    rectangle[i * 2 - 1] = Math.min(SIZE - 1, Math.floor(HALF + HALF * Math.max(high / near, high / far) - 0.5))
    if (rectangle[i * 2 - 2] > rectangle[i * 2 - 1]) return false
  }
  for (let y = rectangle[2]; y <= rectangle[3]; y++) {
    for (let x = rectangle[0]; x <= rectangle[1]; x++) if (nearness[y * SIZE + x] < 1 / near) return true
  }
  return false
}

/** `v` holds three vertices as texel x, texel y and nearness, at offsets `a`, `b` and `c`. */
function fill(
  raster: Raster,
  v: Float64Array,
  a: number,
  b: number,
  c: number,
  bothSides: boolean,
  outline: number,
  triangle: number,
): boolean {
  const top = Math.max(0, Math.ceil(Math.min(v[a + 1], v[b + 1], v[c + 1]) - 0.5))
  const bottom = Math.min(SIZE - 1, Math.floor(Math.max(v[a + 1], v[b + 1], v[c + 1]) - 0.5))
  if (top > bottom) return false
  const left = Math.max(0, Math.ceil(Math.min(v[a], v[b], v[c]) - 0.5))
  const right = Math.min(SIZE - 1, Math.floor(Math.max(v[a], v[b], v[c]) - 0.5))
  const area = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * (v[b + 1] - v[a + 1])
  if (left > right || area === 0 || (area > 0 && !bothSides)) return false
  let drew = false
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const dx = x + 0.5 - v[a]
      const dy = y + 0.5 - v[a + 1]
      const towardsB = (dx * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * dy) / area
      const towardsC = ((v[b] - v[a]) * dy - dx * (v[b + 1] - v[a + 1])) / area
      if (towardsB < -1e-9 || towardsC < -1e-9 || towardsB + towardsC > 1 + 1e-9) continue
      const nearness = v[a + 2] + (v[b + 2] - v[a + 2]) * towardsB + (v[c + 2] - v[a + 2]) * towardsC
      const at = y * SIZE + x
      if (nearness <= raster.nearness[at]) continue
      raster.nearness[at] = nearness
      raster.outline[at] = outline
      raster.triangle[at] = triangle
      drew = true
    }
  }
  if (drew) {
    raster.top = Math.min(raster.top, top)
    raster.bottom = Math.max(raster.bottom, bottom + 1)
  }
  return drew
}

/** Draws an outline into a face, and says whether any of it showed. */
export function draw(raster: Raster, { axes, signs }: Face, eye: Vec3, geometry: Geometry, outline: number): boolean {
  const { values } = geometry.attributes.POSITION
  const { indices, attributes } = geometry
  const seen = (at: number, i: number): number => signs[i] * (values[at + axes[i]] - eye[axes[i]])
  // The last four vertices are room for a triangle that the near plane cuts.
  if (scratch.length < values.length + 12) scratch = new Float64Array(values.length + 12)
  const projected = scratch
  function project(at: number, depth: number, x: number, y: number): void {
    projected[at] = HALF + (HALF * x) / depth
    projected[at + 1] = HALF + (HALF * y) / depth
    projected[at + 2] = depth < NEAR ? -1 : 1 / depth
  }
  const [forward, right, down] = axes
  for (let at = 0; at < values.length; at += 3) {
    const depth = signs[0] * (values[at + forward] - eye[forward])
    project(at, depth, signs[1] * (values[at + right] - eye[right]), signs[2] * (values[at + down] - eye[down]))
  }
  const [colours, surfaces] = [attributes.COLOR_0.values, attributes._SURFACE.values]

  let drew = false
  for (let i = 0; i < indices.length; i += 3) {
    // What is mostly see-through, such as glass, is left out.
    if (colours[indices[i] * 4 + 3] < 0.3) continue
    const bothSides = surfaces[indices[i] * 4 + 3] > 0.5
    const a = indices[i] * 3
    const b = indices[i + 1] * 3
    const c = indices[i + 2] * 3
    const behind = Number(projected[a + 2] < 0) + Number(projected[b + 2] < 0) + Number(projected[c + 2] < 0)
    if (behind === 0) drew = fill(raster, projected, a, b, c, bothSides, outline, i / 3) || drew
    if (behind === 0 || behind === 3) continue
    let end = values.length
    for (const [from, to] of [
      [a, b],
      [b, c],
      [c, a],
    ]) {
      const share = (NEAR - seen(from, 0)) / (seen(to, 0) - seen(from, 0))
      for (const t of [
        ...(projected[from + 2] > 0 ? [0] : []),
        ...(projected[from + 2] * projected[to + 2] < 0 ? [share] : []),
      ]) {
        const along = (axis: number): number => seen(from, axis) + (seen(to, axis) - seen(from, axis)) * t
        project(end, Math.max(NEAR, along(0)), along(1), along(2))
        end += 3
      }
    }
    for (let at = values.length + 6; at < end; at += 3)
      drew = fill(raster, projected, values.length, at - 3, at, bothSides, outline, i / 3) || drew
  }
  return drew
}
