import { CHARACTER } from '../../format/body.ts'
import type { Box } from '../../format/space.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { FACING, facingOf } from '../mesh/slope.ts'

/** A run of heights that is solid somewhere in a column. */
export interface SolidSpan {
  bottom: number
  top: number
  /** Of its top: see `FACING`. */
  facing: number
  /** The number of the mesh that its top belongs to. */
  owner: number
}

/** What is solid over a grid on the map. Each column lists its spans from the bottom up. */
export interface HeightField {
  area: Box
  cell: number
  across: number
  columns: (SolidSpan[] | undefined)[]
}

/** Tops that are this near count as one surface, which faces up if either does. */
const SAME_TOP = CHARACTER.step / 2

export function createHeightField(area: Box, cell: number): HeightField {
  const [across, down] = [0, 2].map((axis) => Math.max(1, Math.ceil((area.max[axis] - area.min[axis]) / cell)))
  return { area, cell, across, columns: new Array(across * down).fill(undefined) }
}

function addSpan({ columns }: HeightField, index: number, span: SolidSpan): void {
  const spans = columns[index]
  if (!spans) {
    columns[index] = [span]
    return
  }
  let first = 0
  while (first < spans.length && spans[first].top < span.bottom - 0.01) first++
  let end = first
  for (; end < spans.length && spans[end].bottom <= span.top + 0.01; end++) {
    const other = spans[end]
    if (Math.abs(other.top - span.top) <= SAME_TOP) span.facing = Math.max(span.facing, other.facing)
    else if (other.top > span.top) span.facing = other.facing
    if (other.top > span.top) span.owner = other.owner
    span.top = Math.max(span.top, other.top)
    span.bottom = Math.min(span.bottom, other.bottom)
  }
  if (end === first + 1) spans[first] = span
  else spans.splice(first, end - first, span)
}

/** A convex polygon of up to seven packed points, which is all that two pairs of parallel cuts leave of a triangle. */
interface PackedPolygon {
  points: Float64Array
  length: number
}

const createPolygon = (): PackedPolygon => ({ points: new Float64Array(24), length: 0 })
const [triangle, half, row, square] = Array.from({ length: 4 }, createPolygon)

/** Writes the part of a polygon that lies on one side of `at` into `out`. */
function clip({ points, length }: PackedPolygon, axis: number, at: number, side: number, out: PackedPolygon): void {
  let end = 0
  for (let i = 0, before = length - 3; i < length; before = i, i += 3) {
    const from = side * (points[before + axis] - at)
    const to = side * (points[i + axis] - at)
    if (from * to < 0) {
      const share = from / (from - to)
      for (let c = 0; c < 3; c++) out.points[end++] = points[before + c] + (points[i + c] - points[before + c]) * share
    }
    if (to >= 0) for (let c = 0; c < 3; c++) out.points[end++] = points[i + c]
  }
  out.length = end
}

function lowestOf({ points, length }: PackedPolygon, axis: number, sign = 1): number {
  let lowest = Infinity
  for (let i = axis; i < length; i += 3) lowest = Math.min(lowest, sign * points[i])
  return lowest
}

const highestOf = (polygon: PackedPolygon, axis: number): number => -lowestOf(polygon, axis, -1)

/** Calls `visit` with the part of a polygon in each of `count` strips of width 1 along an axis. */
function forEachStrip(
  polygon: PackedPolygon,
  axis: number,
  count: number,
  out: PackedPolygon,
  visit: (strip: number, part: PackedPolygon) => void,
): void {
  const first = Math.floor(lowestOf(polygon, axis))
  const last = Math.floor(highestOf(polygon, axis))
  if (first === last) {
    if (first >= 0 && first < count) visit(first, polygon)
    return
  }
  for (let strip = Math.max(0, first); strip <= Math.min(count - 1, last); strip++) {
    clip(polygon, axis, strip, 1, half)
    clip(half, axis, strip + 1, -1, out)
    if (out.length >= 9) visit(strip, out)
  }
}

/** Makes each column solid wherever a triangle passes through it, so that the thinnest wall still bars the way. */
export function rasterise(field: HeightField, { attributes, indices }: Geometry, owner: number): void {
  const { values } = attributes.POSITION
  const { area, cell, across, columns } = field
  const down = columns.length / across
  let facing = FACING.steep
  let rowStart = 0
  function addSquare(column: number, part: PackedPolygon): void {
    addSpan(field, rowStart + column, { bottom: lowestOf(part, 1), top: highestOf(part, 1), facing, owner })
  }
  function addRow(index: number, part: PackedPolygon): void {
    rowStart = index * across
    forEachStrip(part, 0, across, square, addSquare)
  }

  /** A triangle that is narrower than a cell is not clipped: it fills the columns that its corners are in. */
  function addIfSmall(): boolean {
    const { points } = triangle
    const isSmall =
      highestOf(triangle, 0) - lowestOf(triangle, 0) < 1 && highestOf(triangle, 2) - lowestOf(triangle, 2) < 1
    let last = -1
    for (let i = 0; isSmall && i < 9; i += 3) {
      const x = Math.floor(points[i])
      const z = Math.floor(points[i + 2])
      if (x < 0 || z < 0 || x >= across || z >= down || z * across + x === last) continue
      rowStart = z * across
      last = rowStart + x
      addSquare(x, triangle)
    }
    return isSmall
  }

  triangle.length = 9
  for (let i = 0; i < indices.length; i += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const at = indices[i + corner] * 3
      triangle.points[corner * 3] = (values[at] - area.min[0]) / cell
      triangle.points[corner * 3 + 1] = values[at + 1]
      triangle.points[corner * 3 + 2] = (values[at + 2] - area.min[2]) / cell
    }
    facing = facingOf(values, indices, i)
    if (!addIfSmall()) forEachStrip(triangle, 2, down, row, addRow)
  }
}
