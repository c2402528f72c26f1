import { centroidsOf, type Geometry, range, triangleCount, withTriangles } from './geometry.ts'

/** Groups points (packed xyz triples) by halving space until each group `fits`. Returns the groups' point numbers. */
export function partition(points: ArrayLike<number>, fits: (group: Uint32Array) => boolean): Uint32Array[] {
  const groups: Uint32Array[] = []
  const pending = points.length > 0 ? [range(points.length / 3)] : []
  for (let group = pending.pop(); group; group = pending.pop()) {
    if (group.length === 1 || fits(group)) groups.push(group)
    else pending.push(...halve(points, group))
  }
  return groups
}

/** Splits a group at the mean of its widest axis. Returns the upper half, and then the lower. */
function halve(points: ArrayLike<number>, group: Uint32Array): Uint32Array[] {
  let widest = { axis: 0, span: -1, mean: 0 }
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity
    let high = -Infinity
    let sum = 0
    for (const point of group) {
      const value = points[point * 3 + axis]
      low = Math.min(low, value)
      high = Math.max(high, value)
      sum += value
    }
    if (high - low > widest.span) widest = { axis, span: high - low, mean: sum / group.length }
  }
  const isBelow = (point: number): boolean => points[point * 3 + widest.axis] < widest.mean
  const halves = [group.filter((point) => !isBelow(point)), group.filter(isBelow)]
  if (halves.every((half) => half.length > 0)) return halves
  // All the points are at one place.
  const middle = group.length >> 1
  return [group.slice(middle), group.slice(0, middle)]
}

/** Cuts a geometry into compact batches of at most `most` triangles. */
export function splitIntoBatches(geometry: Geometry, most: number): Geometry[] {
  if (triangleCount(geometry) <= most) return triangleCount(geometry) > 0 ? [geometry] : []
  return partition(centroidsOf(geometry), (group) => group.length <= most).map((group) =>
    withTriangles(geometry, group),
  )
}
