import type { BufferGeometry } from 'three'
import { arrayAt, type CollidersPayload, type PackedCollider, unbatch } from '../../decode/payload.ts'
import { objectIdAt } from '../../format/extras.ts'
import { plus, type Vec3 } from '../../format/space.ts'

/** One collider, small enough to be built in a slice. */
export interface ColliderShape {
  /** It is the convex hull of its vertices, and not their triangles. */
  isHull: boolean
  /** The vertices are relative to this, so that they keep their precision far from the world's origin. */
  origin: Vec3
  vertices: Float32Array
  indices: Uint32Array
  /** The kept objects that its vertices belong to, as `BakedNode.objectRuns`. Null if it is static. */
  objectRuns: number[] | null
}

type SharedGeometries = ReadonlyMap<string, BufferGeometry>

interface ShapeArrays {
  positions: ArrayLike<number>
  indices: ArrayLike<number>
  /** Sixteen numbers for each place where it stands. */
  matrices: ArrayLike<number>
  runsByMatrix?: ArrayLike<number>
  runsByVertex?: ArrayLike<number>
}

function arraysOf(
  { geometry, matrices, runsByMatrix, runsByVertex }: PackedCollider['shapes'][number],
  buffer: ArrayBuffer,
  sharedGeometries: SharedGeometries,
): ShapeArrays {
  const sharedGeometry = 'sharedGeometry' in geometry ? sharedGeometries.get(geometry.sharedGeometry) : undefined
  return {
    positions:
      'sharedGeometry' in geometry
        ? (sharedGeometry?.attributes.position.array ?? [])
        : arrayAt(buffer, geometry.positions),
    indices: 'sharedGeometry' in geometry ? (sharedGeometry?.index?.array ?? []) : arrayAt(buffer, geometry.indices),
    matrices: arrayAt(buffer, matrices),
    runsByMatrix: runsByMatrix && arrayAt(buffer, runsByMatrix),
    runsByVertex: runsByVertex && arrayAt(buffer, runsByVertex),
  }
}

/** Copies each shape to each of its places, in one mesh. */
function joinShapes(shapes: ShapeArrays[]): Omit<ColliderShape, 'isHull'> {
  const totalOf = (key: 'positions' | 'indices'): number =>
    shapes.reduce((sum, shape) => sum + (shape[key].length * shape.matrices.length) / 16, 0)
  const vertices = new Float32Array(totalOf('positions'))
  const allIndices = new Uint32Array(totalOf('indices'))
  const origin: Vec3 = [shapes[0].matrices[12], shapes[0].matrices[13], shapes[0].matrices[14]]
  const runs: number[] = []
  let vertexAt = 0
  let indexAt = 0
  for (const { positions, indices, matrices, runsByMatrix, runsByVertex = [] } of shapes) {
    for (let matrix = 0; matrix < matrices.length; matrix += 16) {
      if (runsByMatrix) runs.push(vertexAt / 3, objectIdAt(runsByMatrix, matrix / 16))
      for (let i = 0; i < runsByVertex.length; i += 2) runs.push(vertexAt / 3 + runsByVertex[i], runsByVertex[i + 1])
      for (let i = 0; i < indices.length; i++) allIndices[indexAt + i] = indices[i] + vertexAt / 3
      for (let i = 0; i < positions.length; i += 3) {
        for (let axis = 0; axis < 3; axis++) {
          const row = matrix + axis
          const turned =
            matrices[row] * positions[i] + matrices[row + 4] * positions[i + 1] + matrices[row + 8] * positions[i + 2]
          vertices[vertexAt + i + axis] = turned + matrices[row + 12] - origin[axis]
        }
      }
      indexAt += indices.length
      vertexAt += positions.length
    }
  }
  return { origin, vertices, indices: allIndices, objectRuns: runs.length > 0 ? runs : null }
}

/** Works out each collider only when it is asked for. */
export function* colliderShapesOf(
  { list, buffer }: CollidersPayload,
  sharedGeometries: SharedGeometries,
): Iterable<ColliderShape> {
  for (const { hull, origin, shapes } of unbatch(list)) {
    const joined = joinShapes(shapes.map((shape) => arraysOf(shape, buffer, sharedGeometries)))
    yield { ...joined, isHull: hull, origin: plus(origin, joined.origin) }
  }
}
