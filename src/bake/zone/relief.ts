import { type Box, distanceXZ, widthOf } from '../../format/space.ts'
import { transformPoints } from '../mesh/geometry.ts'
import type { Part } from './parts.ts'

/** How high a zone's ground lies, on a coarse square grid over its bounds: the lowest solid of each cell. */
export type Relief = number[]

const CELL = 12
const MOST_CELLS = 16

export function reliefOf(parts: readonly Part[], bounds: Box): Relief {
  const side = Math.max(1, Math.min(MOST_CELLS, Math.round(widthOf(bounds) / CELL)))
  const lows: Relief = new Array(side * side).fill(Infinity)
  const cellAt = (value: number, axis: number): number => {
    const share = (value - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis] || 1)
    return Math.max(0, Math.min(side - 1, Math.floor(share * side)))
  }
  for (const { geometry, matrix } of parts.filter((part) => part.solid)) {
    const [points, { indices }] = [transformPoints(geometry.attributes.POSITION.values, matrix), geometry]
    for (let i = 0; i + 2 < indices.length; i += 3) {
      const [a, b, c] = [indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3]
      const low = Math.min(points[a + 1], points[b + 1], points[c + 1])
      const west = cellAt(Math.min(points[a], points[b], points[c]), 0)
      const east = cellAt(Math.max(points[a], points[b], points[c]), 0)
      const south = cellAt(Math.max(points[a + 2], points[b + 2], points[c + 2]), 2)
      for (let z = cellAt(Math.min(points[a + 2], points[b + 2], points[c + 2]), 2); z <= south; z++) {
        for (let x = west; x <= east; x++) lows[z * side + x] = Math.min(lows[z * side + x], low)
      }
    }
  }
  return lows
}

/** The highest that a zone's ground is within `area` on the map, or -Infinity where it has none. */
export function highestIn(area: Box, { relief, bounds: { min, max } }: { relief: Relief; bounds: Box }): number {
  const side = Math.sqrt(relief.length)
  const along = (cell: number, axis: number): number => min[axis] + ((cell + 0.5) / side) * (max[axis] - min[axis])
  return relief.reduce((highest, low, i) => {
    const centre: Box['min'] = [along(i % side, 0), 0, along(Math.floor(i / side), 2)]
    return low < Infinity && distanceXZ(area, { min: centre, max: centre }) === 0 ? Math.max(highest, low) : highest
  }, -Infinity)
}
