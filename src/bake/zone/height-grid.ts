import { type Box, distanceXZ, widthOf } from '../../format/space.ts'
import { transformPoints } from '../mesh/geometry.ts'
import { roughly } from './heavily-instanced.ts'
import type { MeshInstance } from './mesh-instance.ts'

/** How high a zone's ground lies, on a coarse square grid over its bounds: the lowest solid of each cell. */
export type HeightGrid = number[]

const CELL = 12
const MOST_CELLS = 16

export function heightGridOf(instances: readonly MeshInstance[], bounds: Box): HeightGrid {
  const side = Math.max(1, Math.min(MOST_CELLS, Math.round(widthOf(bounds) / CELL)))
  const lows: HeightGrid = new Array(side * side).fill(Infinity)
  const cellAt = (value: number, axis: number): number => {
    const share = (value - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis] || 1)
    return Math.max(0, Math.min(side - 1, Math.floor(share * side)))
  }
  for (const { geometry, matrix } of instances.filter((instance) => instance.solid).map(roughly)) {
    const points = transformPoints(geometry.attributes.POSITION.values, matrix)
    const { indices } = geometry
    for (let i = 0; i + 2 < indices.length; i += 3) {
      const a = indices[i] * 3
      const b = indices[i + 1] * 3
      const c = indices[i + 2] * 3
      const low = Math.min(points[a + 1], points[b + 1], points[c + 1])
      const west = cellAt(Math.min(points[a], points[b], points[c]), 0)
      const east = cellAt(Math.max(points[a], points[b], points[c]), 0)
      const north = cellAt(Math.min(points[a + 2], points[b + 2], points[c + 2]), 2)
      const south = cellAt(Math.max(points[a + 2], points[b + 2], points[c + 2]), 2)
      for (let z = north; z <= south; z++) {
        for (let x = west; x <= east; x++) lows[z * side + x] = Math.min(lows[z * side + x], low)
      }
    }
  }
  return lows
}

/** The highest that a zone's ground is within `area` on the map, or -Infinity where it has none. */
export function highestIn(
  area: Box,
  { heightGrid, bounds: { min, max } }: { heightGrid: HeightGrid; bounds: Box },
): number {
  const side = Math.sqrt(heightGrid.length)
  const along = (cell: number, axis: number): number => min[axis] + ((cell + 0.5) / side) * (max[axis] - min[axis])
  return heightGrid.reduce((highest, low, i) => {
    const centre: Box['min'] = [along(i % side, 0), 0, along(Math.floor(i / side), 2)]
    return low < Infinity && distanceXZ(area, { min: centre, max: centre }) === 0 ? Math.max(highest, low) : highest
  }, -Infinity)
}
