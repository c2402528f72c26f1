import { type CubeFace, FACE_SIZE } from '../../format/cube.ts'
import { type Box, minus, type Vec3 } from '../../format/space.ts'
import type { CaptureMesh } from '../blockout/capture-mesh.ts'

/** One cube face as the eye sees it. A texel's `inverseDepth` is 1 / depth, or 0 where it sees sky. */
export interface Raster {
  inverseDepth: Float32Array
  /** Which of the drawn meshes, and which triangle of it, each texel shows. */
  mesh: Int32Array
  triangle: Int32Array
  /** The rows that were drawn on: `top` inclusive, `bottom` exclusive. */
  top: number
  bottom: number
}

/** Both are inclusive. */
export interface Rows {
  top: number
  bottom: number
}

/** With its columns, and the least depth of what it may show. */
export interface Rectangle extends Rows {
  left: number
  right: number
  nearest: number
}

const SIZE = FACE_SIZE
const HALF = SIZE / 2
/** Triangles are clipped this many metres in front of the eye. All that a skybox shows is much farther off. */
const NEAR = 0.5

/** Scratch: a box's first and last column and row, a mesh's projected vertices, and the row that each is above. */
const sides = new Float64Array(4)
let scratch = new Float64Array()
let rowBelow = new Int16Array()

export const createRaster = (): Raster => ({
  inverseDepth: new Float32Array(SIZE * SIZE),
  mesh: new Int32Array(SIZE * SIZE),
  triangle: new Int32Array(SIZE * SIZE),
  top: SIZE,
  bottom: 0,
})

export function clear(raster: Raster): void {
  raster.inverseDepth.fill(0, raster.top * SIZE, raster.bottom * SIZE)
  raster.top = SIZE
  raster.bottom = 0
}

/** The texels whose centres a box may cover, or null if there is none. */
export function rectangleOf({ axes, signs }: CubeFace, eye: Vec3, box: Box): Rectangle | null {
  const far = signs[0] * ((signs[0] > 0 ? box.max : box.min)[axes[0]] - eye[axes[0]])
  if (far < NEAR) return null
  const nearest = Math.max(NEAR, far - (box.max[axes[0]] - box.min[axes[0]]))
  for (let i = 1; i < 3; i++) {
    const low = signs[i] * ((signs[i] > 0 ? box.min : box.max)[axes[i]] - eye[axes[i]])
    const high = low + box.max[axes[i]] - box.min[axes[i]]
    sides[i * 2 - 2] = Math.max(0, Math.ceil(HALF + HALF * Math.min(low / nearest, low / far) - 0.5))
    sides[i * 2 - 1] = Math.min(SIZE - 1, Math.floor(HALF + HALF * Math.max(high / nearest, high / far) - 0.5))
    if (sides[i * 2 - 2] > sides[i * 2 - 1]) return null
  }
  return { left: sides[0], right: sides[1], top: sides[2], bottom: sides[3], nearest }
}

/** The rows in which something inside `box` could show, in front of what is drawn there already. Null if there are none. */
export function openRows({ inverseDepth }: Raster, face: CubeFace, eye: Vec3, box: Box): Rows | null {
  const area = rectangleOf(face, eye, box)
  if (!area) return null
  function isOpen({ left, right, nearest }: Rectangle, y: number): boolean {
    for (let x = left; x <= right; x++) if (inverseDepth[y * SIZE + x] < 1 / nearest) return true
    return false
  }
  let { top, bottom } = area
  while (top <= bottom && !isOpen(area, top)) top++
  while (bottom > top && !isOpen(area, bottom)) bottom--
  return top <= bottom ? { top, bottom } : null
}

/** `v` holds three vertices as texel x, texel y and inverse depth, at offsets `a`, `b` and `c`. */
function fill(
  raster: Raster,
  v: Float64Array,
  a: number,
  b: number,
  c: number,
  bothSides: boolean,
  mesh: number,
  triangle: number,
): boolean {
  const top = Math.max(0, Math.ceil(Math.min(v[a + 1], v[b + 1], v[c + 1]) - 0.5))
  const bottom = Math.min(SIZE - 1, Math.floor(Math.max(v[a + 1], v[b + 1], v[c + 1]) - 0.5))
  if (top > bottom) return false
  const left = Math.max(0, Math.ceil(Math.min(v[a], v[b], v[c]) - 0.5))
  const right = Math.min(SIZE - 1, Math.floor(Math.max(v[a], v[b], v[c]) - 0.5))
  const area = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * (v[b + 1] - v[a + 1])
  if (left > right || area === 0 || (area > 0 && !bothSides)) return false
  // How much nearer to B, and to C, a step to the right or down comes.
  const bRight = (v[c + 1] - v[a + 1]) / area
  const bDown = (v[a] - v[c]) / area
  const cRight = (v[a + 1] - v[b + 1]) / area
  const cDown = (v[b] - v[a]) / area
  let drew = false
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const dx = x + 0.5 - v[a]
      const dy = y + 0.5 - v[a + 1]
      const towardsB = dx * bRight + dy * bDown
      const towardsC = dx * cRight + dy * cDown
      if (towardsB < -1e-9 || towardsC < -1e-9 || towardsB + towardsC > 1 + 1e-9) continue
      const inverseDepth = v[a + 2] + (v[b + 2] - v[a + 2]) * towardsB + (v[c + 2] - v[a + 2]) * towardsC
      const at = y * SIZE + x
      if (inverseDepth <= raster.inverseDepth[at]) continue
      raster.inverseDepth[at] = inverseDepth
      raster.mesh[at] = mesh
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

/** Draws what a mesh has in `rows` into a face, and says whether any of it showed. `mesh` is the number that its texels are given. */
export function draw(
  raster: Raster,
  face: CubeFace,
  eyeInWorld: Vec3,
  { origin, geometry }: CaptureMesh,
  mesh: number,
  rows: Rows,
): boolean {
  const eye = minus(eyeInWorld, origin)
  const { indices, attributes } = geometry
  const positions = attributes.POSITION.values
  const colours = attributes.COLOR_0.values
  const surfaces = attributes._SURFACE.values
  const projected = projectAll(positions, face, eye)
  const rowOf = rowsOfVertices(projected, positions.length / 3, rows)

  let drew = false
  for (let i = 0; i < indices.length; i += 3) {
    // Most triangles of a far mesh lie between two rows.
    const row = rowOf[indices[i]]
    if (row === rowOf[indices[i + 1]] && row === rowOf[indices[i + 2]]) continue
    // What is mostly see-through, such as glass, is left out.
    if (colours[indices[i] * 4 + 3] < 0.3) continue
    const bothSides = surfaces[indices[i] * 4 + 3] > 0.5
    const a = indices[i] * 3
    const b = indices[i + 1] * 3
    const c = indices[i + 2] * 3
    const behind = Number(projected[a + 2] < 0) + Number(projected[b + 2] < 0) + Number(projected[c + 2] < 0)
    if (behind === 0) {
      if (fill(raster, projected, a, b, c, bothSides, mesh, i / 3)) drew = true
    } else if (behind < 3) {
      const first = positions.length
      const end = clipToNearPlane(projected, positions, [a, b, c], face, eye)
      for (let at = first + 6; at < end; at += 3) {
        if (fill(raster, projected, first, at - 3, at, bothSides, mesh, i / 3)) drew = true
      }
    }
  }
  return drew
}

/** Writes texel x, texel y and inverse depth at `at`. The last is -1 behind the near plane. */
function project(projected: Float64Array, at: number, depth: number, x: number, y: number): void {
  const inverseDepth = 1 / depth
  projected[at] = HALF + HALF * x * inverseDepth
  projected[at + 1] = HALF + HALF * y * inverseDepth
  projected[at + 2] = depth < NEAR ? -1 : inverseDepth
}

/** For each vertex, the first of `rows` whose centre is not above it, or else the one after them. -1 behind the near plane. */
function rowsOfVertices(projected: Float64Array, count: number, { top, bottom }: Rows): Int16Array {
  if (rowBelow.length < count) rowBelow = new Int16Array(count)
  for (let i = 0; i < count; i++) {
    const row = Math.ceil(projected[i * 3 + 1] - 0.5)
    rowBelow[i] = projected[i * 3 + 2] < 0 ? -1 : Math.max(top, Math.min(bottom + 1, row))
  }
  return rowBelow
}

/** Projects every vertex into the scratch array, and returns that. */
function projectAll(positions: Float32Array, { axes, signs }: CubeFace, eye: Vec3): Float64Array {
  // The last four vertices are room for a triangle that the near plane cuts.
  if (scratch.length < positions.length + 12) scratch = new Float64Array(positions.length + 12)
  const [forward, right, down] = axes
  for (let at = 0; at < positions.length; at += 3) {
    const depth = signs[0] * (positions[at + forward] - eye[forward])
    const x = signs[1] * (positions[at + right] - eye[right])
    const y = signs[2] * (positions[at + down] - eye[down])
    project(scratch, at, depth, x, y)
  }
  return scratch
}

/**
 * Projects the polygon that the near plane leaves of a triangle, after the mesh's own vertices. Returns where it ends.
 */
function clipToNearPlane(
  projected: Float64Array,
  positions: Float32Array,
  corners: number[],
  { axes, signs }: CubeFace,
  eye: Vec3,
): number {
  const fromEye = (at: number, i: number): number => signs[i] * (positions[at + axes[i]] - eye[axes[i]])
  let end = positions.length
  function addPoint(from: number, to: number, share: number): void {
    const along = (i: number): number => fromEye(from, i) + (fromEye(to, i) - fromEye(from, i)) * share
    project(projected, end, Math.max(NEAR, along(0)), along(1), along(2))
    end += 3
  }
  for (const [i, from] of corners.entries()) {
    const to = corners[(i + 1) % 3]
    if (projected[from + 2] > 0) addPoint(from, to, 0)
    const crosses = projected[from + 2] * projected[to + 2] < 0
    if (crosses) addPoint(from, to, (NEAR - fromEye(from, 0)) / (fromEye(to, 0) - fromEye(from, 0)))
  }
  return end
}
