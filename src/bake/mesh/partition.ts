import { centroidsOf, type Geometry, range, triangleCount, withTriangles } from './geometry.ts'

/** Groups points (packed xyz triples) by halving space until each group `fits`. Returns the groups' point numbers. */
export function partition(points: ArrayLike<number>, fits: (group: Uint32Array) => boolean): Uint32Array[] {
  const groups: Uint32Array[] = []
  const open = points.length > 0 ? [range(points.length / 3)] : []
  for (let group = open.pop(); group; group = open.pop()) {
    if (group.length === 1 || fits(group)) {
      groups.push(group)
      continue
    }
    let widest = { axis: 0, span: -1, mean: 0 }
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, sum] = [Infinity, -Infinity, 0]
      for (const point of group) {
        const value = points[point * 3 + axis]
        low = Math.min(low, value)
        high = Math.max(high, value)
        sum += value
      }
      if (high - low > widest.span) widest = { axis, span: high - low, mean: sum / group.length }
    }
    const below = (point: number): boolean => points[point * 3 + widest.axis] < widest.mean
    const halves = [group.filter((point) => !below(point)), group.filter(below)]
    const middle = group.length >> 1
    open.push(...(halves.every((half) => half.length > 0) ? halves : [group.slice(middle), group.slice(0, middle)]))
  }
  return groups
}

/** Cuts a geometry into compact lumps of at most `most` triangles. */
export function lumpsOf(geometry: Geometry, most: number): Geometry[] {
  if (triangleCount(geometry) <= most) return triangleCount(geometry) > 0 ? [geometry] : []
  return partition(centroidsOf(geometry), (group) => group.length <= most).map((group) =>
    withTriangles(geometry, group),
  )
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}
