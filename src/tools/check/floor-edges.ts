import { CHARACTER } from '../../format/body.ts'
import type { Box, Vec3 } from '../../format/space.ts'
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

/** Of some heights, the nearest to `y`, if it is within `range`. */
export function nearestHeight(heights: readonly number[], y: number, range: number): number | undefined {
  let nearest: number | undefined
  for (const height of heights) {
    const rise = Math.abs(height - y)
    if (rise <= range && (nearest === undefined || rise < Math.abs(nearest - y))) nearest = height
  }
  return nearest
}

/** The last point of a floor, to a centimetre, given that it ends within `metres` of `from`. */
function endOfFloor(terrain: Terrain, from: Vec3, outwards: Vec3, metres: number): Vec3 {
  let last = from
  for (let stride = metres / 2; stride > 0.005; stride /= 2) {
    const [x, y, z] = advanced(last, outwards, stride)
    const floor = nearestHeight(terrain.floorsAt(x, z), y, CHARACTER.step + stride)
    if (floor !== undefined) last = [x, floor, z]
  }
  return last
}

/** The metres between the samples of an area. */
export const spacingIn = ({ min, max }: Box): number =>
  Math.max(FINEST_SPACING, Math.sqrt(((max[0] - min[0]) * (max[2] - min[2])) / MOST_SAMPLES))

/** The edges of the floors of every storey in an area of the map, sampled on a grid. */
export function floorEdgesIn(terrain: Terrain, area: Box): FloorEdge[] {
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
        for (const outwards of DIRECTIONS) {
          const next = floors[column + outwards[0]][row + outwards[2]]
          if (nearestHeight(next, y, CHARACTER.step + spacing) !== undefined) continue
          edges.push({ position: endOfFloor(terrain, [xOf(column), y, zOf(row)], outwards, spacing), outwards })
        }
      }
    }
  }
  return edges
}
