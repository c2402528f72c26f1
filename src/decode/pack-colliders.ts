import { type BufferGeometry, InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from 'three'
import { BAKED_KEY, type BakedNode, type BakedPrimitive, objectRunsOf } from '../format/extras.ts'
import { minus, originNear, type Vec3, ZERO } from '../format/space.ts'
import { OBJECT_ID_ATTRIBUTE } from '../format/vertex.ts'
import { createBufferPacker } from './buffer-packer.ts'
import { batch, type CollidersPayload, type PackedCollider } from './payload.ts'

/** The file of the shared geometry that a geometry is a placeholder for, if it is one. */
export const sharedGeometryFileOf = (geometry: BufferGeometry): string | undefined =>
  (geometry.userData[BAKED_KEY] as BakedPrimitive | undefined)?.piece

/** A geometry's object ids, as runs. */
export function vertexRunsOf(geometry: BufferGeometry): Int32Array | undefined {
  const objectIds = geometry.getAttribute(OBJECT_ID_ATTRIBUTE.toLowerCase())
  return (
    objectIds && Int32Array.from(objectRunsOf(Array.from({ length: objectIds.count }, (_, i) => objectIds.getX(i))))
  )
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
  const sharedGeometries = new Set<string>()
  const list = (scene?.children ?? []).map((collider): PackedCollider => {
    const shapes: PackedCollider['shapes'] = []
    const origin = originNear((collider.children[0] ?? collider).getWorldPosition(new Vector3()).toArray())
    collider.traverse((object) => {
      const { geometry } = object as Mesh
      if (!geometry?.index) return
      const sharedGeometry = sharedGeometryFileOf(geometry)
      if (sharedGeometry) sharedGeometries.add(sharedGeometry)
      const runsByMatrix = (object.userData[BAKED_KEY] as BakedNode | undefined)?.objectRuns
      const runsByVertex = vertexRunsOf(geometry)
      shapes.push({
        geometry: sharedGeometry
          ? { sharedGeometry }
          : { positions: buffer.add(geometry.attributes.position.array), indices: buffer.add(geometry.index.array) },
        matrices: buffer.add(matricesOf(object as Mesh, origin)),
        runsByMatrix: runsByMatrix && buffer.add(Int32Array.from(runsByMatrix)),
        runsByVertex: runsByVertex && buffer.add(runsByVertex),
      })
    })
    return { hull: Boolean((collider.userData[BAKED_KEY] as BakedNode | undefined)?.hull), origin, shapes }
  })
  return { buffer: buffer.finish(), list: batch(list), sharedGeometries: [...sharedGeometries] }
}
