import { CHARACTER } from '../../format/body.ts'
import { type Box, minus, type Vec3 } from '../../format/space.ts'
import type { Terrain } from './terrain.ts'

/** A place where a floor ends. */
export interface FloorEdge {
  position: Vec3
  /** The level unit vector that points off the floor. */
  outwards: Vec3
}

/** Less than the player is wide, so that no hole which they could fall through lies between two samples. */
const FINEST_SPACING = 0.5
const MOST_SAMPLES = 200_000
/** Keeps samples off round numbers, where the edges of modelled floors lie. */
const OFFSET = 0.47
/** An edge's slant is measured between points this many metres apart. `most` is a little over 45°. */
const SLANT = { aside: 0.15, back: 0.25, most: 1.2 }
const DIRECTIONS: Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
]

export const advanced = ([x, y, z]: Vec3, direction: Vec3, metres: number): Vec3 => [
  x + direction[0] * metres,
  y,
  z + direction[2] * metres,
]

/** A level direction, turned about Y. */
export const turned = ([x, , z]: Vec3, radians: number): Vec3 => [
  x * Math.cos(radians) - z * Math.sin(radians),
  0,
  x * Math.sin(radians) + z * Math.cos(radians),
]

/** So many level directions, evenly spread. */
export const compass = (count: number): Vec3[] =>
  Array.from({ length: count }, (_, i) => turned([1, 0, 0], (2 * Math.PI * i) / count))

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

/** Of some heights, the nearest to `y`, if it is within `range`. */
export function nearestHeight(heights: readonly number[], y: number, range: number): number | undefined {
  let nearest: number | undefined
  for (const height of heights) {
    const rise = Math.abs(height - y)
    if (rise <= range && (nearest === undefined || rise < Math.abs(nearest - y))) nearest = height
  }
  return nearest
}

/** The last point of a floor, to two millimetres, given that it ends within `metres` of `from`. */
export function endOfFloor(terrain: Terrain, from: Vec3, outwards: Vec3, metres: number): Vec3 {
  let last = from
  for (let stride = metres / 2; stride > 0.001; stride /= 2) {
    const [x, y, z] = advanced(last, outwards, stride)
    const floor = nearestHeight(terrain.floorsAt(x, z), y, CHARACTER.step + stride)
    if (floor !== undefined) last = [x, floor, z]
  }
  return last
}

/** The direction square to an edge that was met along `axis`. Null if the other axis is nearer to that, and so finds it. */
function outwardsAt(terrain: Terrain, edge: Vec3, axis: Vec3): Vec3 | null {
  const along = turned(axis, Math.PI / 2)
  for (const aside of [SLANT.aside, -SLANT.aside]) {
    const [x, y, z] = advanced(advanced(edge, along, aside), axis, -SLANT.back)
    const floor = nearestHeight(terrain.floorsAt(x, z), y, CHARACTER.step)
    if (floor === undefined) continue
    const slant = dot(minus(endOfFloor(terrain, [x, floor, z], axis, 2 * SLANT.back), edge), axis) / aside
    if (Math.abs(slant) <= SLANT.most) return turned(axis, -Math.atan(slant))
  }
  return null
}

/** The metres between the samples of an area. */
export const spacingIn = ({ min, max }: Box): number =>
  Math.max(FINEST_SPACING, Math.sqrt(((max[0] - min[0]) * (max[2] - min[2])) / MOST_SAMPLES))

/** The edges of the floors of every storey in an area of the map, sampled on a grid. */
export function floorEdgesIn(terrain: Terrain, area: Box, isWanted: (floor: Vec3) => boolean): FloorEdge[] {
  const spacing = spacingIn(area)
  // A ring of samples outside the area tells an edge from a floor that goes on.
  const [columns, rows] = [0, 2].map((axis) => Math.ceil((area.max[axis] - area.min[axis]) / spacing) + 2)
  const xOf = (column: number): number => area.min[0] + (column - 1 + OFFSET) * spacing
  const zOf = (row: number): number => area.min[2] + (row - 1 + OFFSET) * spacing
  const floors = Array.from({ length: columns }, (_, column) =>
    Array.from({ length: rows }, (_, row) => terrain.floorsAt(xOf(column), zOf(row))),
  )
  const edges: FloorEdge[] = []
  for (let column = 1; column < columns - 1; column++) {
    for (let row = 1; row < rows - 1; row++) {
      for (const y of new Set(floors[column][row])) {
        for (const axis of DIRECTIONS) {
          const next = floors[column + axis[0]][row + axis[2]]
          if (nearestHeight(next, y, CHARACTER.step + spacing) !== undefined) continue
          const sample: Vec3 = [xOf(column), y, zOf(row)]
          if (!isWanted(sample)) continue
          const position = endOfFloor(terrain, sample, axis, spacing)
          const outwards = outwardsAt(terrain, position, axis)
          if (outwards) edges.push({ position, outwards })
        }
      }
    }
  }
  return edges
}
