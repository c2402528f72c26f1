import { Triangle } from 'three'
import { boxOfPoints, centreOf, extentOf, type Vec3 } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import {
  type Geometry,
  mapAttributes,
  positionRemapOf,
  range,
  readVector,
  triangleCount,
  withTriangles,
  writeVector,
} from './geometry.ts'

/** A connected set of triangles of a geometry. */
export interface Component {
  triangles: number[]
  centre: Vec3
  /** Its longest side. */
  size: number
  area: number
  /** In a painted geometry, the share of it that a cut-out texture leaves. */
  coverage: number
}

export function componentsOf(geometry: Geometry): Component[] {
  const { indices, attributes } = geometry
  // A union-find over the vertices, in which those at one place begin joined.
  const parents = positionRemapOf(geometry)
  function rootOf(vertex: number): number {
    let at = vertex
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]]
      at = parents[at]
    }
    return at
  }
  for (let i = 0; i < indices.length; i += 3) {
    for (let k = 1; k < 3; k++) parents[rootOf(indices[i + k])] = rootOf(indices[i])
  }
  const face = new Triangle()
  const corners = [face.a, face.b, face.c]
  const groups = groupBy(range(triangleCount(geometry)), (triangle) => rootOf(indices[triangle * 3]))
  return [...groups.values()].map((triangles) => {
    const points = new Float32Array(triangles.length * 9)
    let area = 0
    let coverage = 0
    triangles.forEach((triangle, i) => {
      for (let k = 0; k < 3; k++) {
        const vertex = indices[triangle * 3 + k]
        writeVector(readVector(attributes.POSITION.values, vertex * 3, corners[k]), points, i * 9 + k * 3)
        coverage += (attributes.COLOR_0?.values[vertex * 4 + 3] ?? 1) / (triangles.length * 3)
      }
      area += face.getArea()
    })
    const bounds = boxOfPoints(points)
    return { triangles, centre: centreOf(bounds), size: extentOf(bounds), area, coverage }
  })
}

/** One component of a geometry, scaled about its centre. */
export function scaled(geometry: Geometry, { triangles, centre }: Component, factor: number): Geometry {
  const alone = withTriangles(geometry, triangles)
  const move = (value: number, i: number): number => centre[i % 3] + (value - centre[i % 3]) * factor
  const attributes = mapAttributes(alone, ({ values }, name) => (name === 'POSITION' ? values.map(move) : values))
  return { ...alone, attributes }
}
