import { Box3, BufferGeometry, Matrix4, type TypedArray, Vector3 } from 'three'
import { strideOf, withArray } from './attributes.ts'

/** What one merged or instanced mesh draws of an object, as it was baked. With neither list, it is all of the mesh. */
export interface Part {
  /** The mesh's world matrix. */
  restMatrix: Matrix4
  /** The mesh's present level. */
  geometry: BufferGeometry
  corners?: number[]
  instances?: Matrix4[]
}

/** One geometry of the triangles of some parts, in the coordinates of an object whose world matrix is `frame`. */
export function extractGeometry(parts: readonly Part[], frame: Matrix4): BufferGeometry {
  const geometry = new BufferGeometry()
  const vertices = parts.map(({ corners }) => [...new Set(corners)])
  for (const [name, first] of Object.entries(parts[0].geometry.attributes)) {
    const length = vertices.reduce((sum, each) => sum + each.length, 0) * strideOf(first)
    const attribute = withArray(first, new (first.array.constructor as new (length: number) => TypedArray)(length))
    let next = 0
    for (const [i, part] of parts.entries()) {
      const source = part.geometry.attributes[name]
      for (const vertex of vertices[i]) {
        for (let c = 0; c < first.itemSize; c++) attribute.setComponent(next, c, source.getComponent(vertex, c))
        next++
      }
    }
    geometry.setAttribute(name, attribute)
  }
  let first = 0
  const corners = parts.flatMap((part, i) => {
    const numbers = new Map(vertices[i].map((vertex, k) => [vertex, first + k]))
    first += numbers.size
    return (part.corners ?? []).map((vertex) => numbers.get(vertex) as number)
  })
  // The bake reversed a mirrored object's triangles, which the renderer is about to do again.
  geometry.setIndex(frame.determinant() < 0 ? corners.reverse() : corners)
  // All the merged meshes of a model stand at the same origin.
  return geometry.applyMatrix4(frame.clone().invert().multiply(parts[0].restMatrix))
}

/** In world coordinates. */
export function boundsOfParts(parts: readonly Part[]): Box3 {
  const bounds = new Box3()
  const point = new Vector3()
  for (const { restMatrix, geometry, corners = geometry.index?.array ?? [], instances = [new Matrix4()] } of parts) {
    for (const matrix of instances.map((instance) => instance.clone().premultiply(restMatrix))) {
      for (const vertex of corners)
        bounds.expandByPoint(point.fromBufferAttribute(geometry.attributes.position, vertex).applyMatrix4(matrix))
    }
  }
  return bounds
}
