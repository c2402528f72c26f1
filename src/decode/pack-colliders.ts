import { type BufferGeometry, InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from 'three'
import { BAKED_KEY, type BakedNode, type BakedPrimitive, objectRunsOf } from '../format/extras.ts'
import { minus, originNear, type Vec3, ZERO } from '../format/space.ts'
import { MARKER_ATTRIBUTE } from '../format/vertex.ts'
import { createBufferPacker } from './buffer-packer.ts'
import { batch, type CollidersPayload, type PackedCollider } from './payload.ts'

/** The file of the piece that a geometry is a placeholder for, if it is one. */
export const pieceOf = (geometry: BufferGeometry): string | undefined =>
  (geometry.userData[BAKED_KEY] as BakedPrimitive | undefined)?.piece

/** A geometry's markers, as runs. */
export function vertexRunsOf(geometry: BufferGeometry): Int32Array | undefined {
  const markers = geometry.getAttribute(MARKER_ATTRIBUTE.toLowerCase())
  return markers && Int32Array.from(objectRunsOf(Array.from({ length: markers.count }, (_, i) => markers.getX(i))))
}

/** The matrix of each copy that a mesh draws, measured from `origin`. */
function matricesOf(mesh: Mesh, origin: Vec3): Float32Array {
  const frame = new Matrix4().makeTranslation(...minus(ZERO, origin)).multiply(mesh.matrixWorld)
  const matrices = new Float32Array(mesh instanceof InstancedMesh ? mesh.instanceMatrix.array : new Matrix4().elements)
  const matrix = new Matrix4()
  for (let i = 0; i < matrices.length; i += 16) matrix.fromArray(matrices, i).premultiply(frame).toArray(matrices, i)
  return matrices
}

/** Each child of `scene` is one collider, made of all the meshes below it. */
export function packColliders(scene: Object3D | undefined): CollidersPayload {
  const buffer = createBufferPacker()
  const pieces = new Set<string>()
  const list = (scene?.children ?? []).map((collider): PackedCollider => {
    const shapes: PackedCollider['shapes'] = []
    const origin = originNear((collider.children[0] ?? collider).getWorldPosition(new Vector3()).toArray())
    collider.traverse((object) => {
      const { geometry } = object as Mesh
      if (!geometry?.index) return
      const piece = pieceOf(geometry)
      if (piece) pieces.add(piece)
      const runsByMatrix = (object.userData[BAKED_KEY] as BakedNode | undefined)?.objectRuns
      const runsByVertex = vertexRunsOf(geometry)
      shapes.push({
        geometry: piece
          ? { piece }
          : { positions: buffer.add(geometry.attributes.position.array), indices: buffer.add(geometry.index.array) },
        matrices: buffer.add(matricesOf(object as Mesh, origin)),
        runsByMatrix: runsByMatrix && buffer.add(Int32Array.from(runsByMatrix)),
        runsByVertex: runsByVertex && buffer.add(runsByVertex),
      })
    })
    return { hull: Boolean((collider.userData[BAKED_KEY] as BakedNode | undefined)?.hull), origin, shapes }
  })
  return { buffer: buffer.finish(), list: batch(list), pieces: [...pieces] }
}
