import { Triangle, Vector3 } from 'three'
import { readVector, triangleCount } from '../mesh/geometry.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'

/** A triangle in world coordinates, from a sample of a mesh. */
export interface Face {
  corners: Vector3[]
  centre: Vector3
  /** Of its front. */
  normal: Vector3
  /** Its own, and that of the triangles which it stands for. */
  area: number
}

/** Up to `most` numbers below `count`. They follow the golden ratio, since an even stride may keep to one line of a grid. */
export function spreadIndices(count: number, most: number): number[] {
  if (count <= most) return Array.from({ length: count }, (_, i) => i)
  return Array.from({ length: most }, (_, i) => Math.floor(((0.5 + i * 0.618034) % 1) * count))
}

export const sampleOf = <Item>(items: readonly Item[], most: number): Item[] =>
  spreadIndices(items.length, most).map((i) => items[i])

export function faceOf({ geometry, matrix }: MeshInstance, triangle: number): Face {
  const { indices, attributes } = geometry
  const corners = [0, 1, 2].map((corner) =>
    readVector(attributes.POSITION.values, indices[triangle * 3 + corner] * 3, new Vector3()).applyMatrix4(matrix),
  )
  const shape = new Triangle(...corners)
  // A mirror turns the winding round, and leaves the front where it was.
  const sign = matrix.determinant() < 0 ? -1 : 1
  return {
    corners,
    centre: shape.getMidpoint(new Vector3()),
    normal: shape.getNormal(new Vector3()).multiplyScalar(sign),
    area: shape.getArea(),
  }
}

export function sampleFaces(instance: MeshInstance, most: number): Face[] {
  const count = triangleCount(instance.geometry)
  const faces = spreadIndices(count, most).map((triangle) => faceOf(instance, triangle))
  for (const face of faces) face.area *= count / faces.length
  return faces
}

export const sumOf = <Item>(items: readonly Item[], measure: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + measure(item), 0)
