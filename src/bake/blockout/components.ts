import { Triangle } from 'three'
import { boxOfPoints, centreOf, extentOf, type Vec3 } from '../../format/space.ts'
import { type Geometry, range, triangleCount, twinsOf } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'

/** A connected bit of a painted geometry. */
export interface Component {
  triangles: number[]
  centre: Vec3
  /** Its longest side. */
  size: number
  area: number
  /** The share of it that a cut-out texture leaves. */
  coverage: number
}

export function componentsOf(geometry: Geometry): Component[] {
  const { indices, attributes } = geometry
  const parents = twinsOf(geometry)
  function rootOf(vertex: number): number {
    let at = vertex
    while (parents[at] !== at) at = parents[at] = parents[parents[at]]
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
    let [area, coverage] = [0, 0]
    triangles.forEach((triangle, i) => {
      for (let k = 0; k < 3; k++) {
        const vertex = indices[triangle * 3 + k]
        corners[k].fromArray(attributes.POSITION.values, vertex * 3).toArray(points, i * 9 + k * 3)
        coverage += attributes.COLOR_0.values[vertex * 4 + 3] / (triangles.length * 3)
      }
      area += face.getArea()
    })
    const bounds = boxOfPoints(points)
    return { triangles, centre: centreOf(bounds), size: extentOf(bounds), area, coverage }
  })
}
