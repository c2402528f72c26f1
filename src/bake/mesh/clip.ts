import type { Attribute, Geometry } from './geometry.ts'

/** A convex polygon. Each vertex lists all its attributes' values in a row, position first. */
export type Polygon = number[][]

const namesOf = (geometry: Geometry): string[] => [
  'POSITION',
  ...Object.keys(geometry.attributes).filter((name) => name !== 'POSITION'),
]

export function polygonOf(geometry: Geometry, triangle: number): Polygon {
  const attributes = namesOf(geometry).map((name) => geometry.attributes[name])
  return [...geometry.indices.subarray(triangle * 3, triangle * 3 + 3)].map((vertex) =>
    attributes.flatMap(({ values, size }) => [...values.subarray(vertex * size, (vertex + 1) * size)]),
  )
}

/** The parts of a polygon below and above `at` on an axis. Either is empty if nothing with an area lies there. */
export function cutPolygon(polygon: Polygon, axis: number, at: number): [Polygon, Polygon] {
  if (polygon.every((vertex) => vertex[axis] >= at)) return [[], polygon]
  if (polygon.every((vertex) => vertex[axis] <= at)) return [polygon, []]
  const below: Polygon = []
  const above: Polygon = []
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length]
    if (from[axis] <= at) below.push(from)
    if (from[axis] >= at) above.push(from)
    if ((from[axis] - at) * (to[axis] - at) >= 0) return
    // Always from the low end, so that the triangles on both sides of an edge get the very same point.
    const low = from[axis] < at ? from : to
    const high = from[axis] < at ? to : from
    const share = (at - low[axis]) / (high[axis] - low[axis])
    const point = low.map((value, c) => (c === axis ? at : value + (high[c] - value) * share))
    below.push(point)
    above.push(point)
  })
  return [below, above]
}

/** Triangulates polygons that were cut from `like`. */
export function geometryOfPolygons(polygons: readonly Polygon[], like: Geometry): Geometry {
  const vertices = polygons.flat()
  const indices: number[] = []
  let first = 0
  for (const { length } of polygons) {
    for (let i = 2; i < length; i++) indices.push(first, first + i - 1, first + i)
    first += length
  }
  const attributes: Record<string, Attribute> = {}
  let offset = 0
  for (const name of namesOf(like)) {
    const { size } = like.attributes[name]
    const values = Float32Array.from(vertices.flatMap((vertex) => vertex.slice(offset, offset + size)))
    attributes[name] = { values, size }
    offset += size
  }
  return { attributes: attributes as Geometry['attributes'], indices: Uint32Array.from(indices) }
}
