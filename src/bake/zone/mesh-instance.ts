import type { Accessor, Material, Node, Primitive } from '@gltf-transform/core'
import type { InstancedMesh } from '@gltf-transform/extensions'
import { Matrix4, Quaternion, Vector3 } from 'three'
import { type Box, boxOfPoints, union } from '../../format/space.ts'
import {
  floatsOf,
  type Geometry,
  geometryOf,
  hashOf,
  positionsOnly,
  transformed,
  transformPoints,
  triangleCount,
  vertexCount,
} from '../mesh/geometry.ts'

/** One primitive at one place in the world. */
export interface MeshInstance {
  /** The source node whose mesh it is. */
  node: Node
  geometry: Geometry
  /** Names the geometry by its content. Null if it was cut or posed. */
  hash: string | null
  material: Material | null
  matrix: Matrix4
  bounds: Box
  /**
   * `static` instances are merged or instanced, `kept` ones are drawn by their object, `blockout` ones stand in for a
   * chunk.
   */
  drawn: 'static' | 'kept' | 'blockout' | null
  solid: 'mesh' | 'hull' | null
}

export const IDENTITY = new Matrix4()

/** An instance's geometry in world coordinates. */
export const placed = ({ geometry, matrix }: MeshInstance): Geometry =>
  matrix === IDENTITY ? geometry : transformed(geometry, matrix)

export const boundsOf = (geometry: Geometry, matrix: Matrix4 = IDENTITY): Box =>
  boxOfPoints(transformPoints(geometry.attributes.POSITION.values, matrix))

/** An instance's triangles in world coordinates, with no attribute but positions. */
export const placedPositions = ({ geometry, matrix }: MeshInstance): Geometry =>
  transformed(positionsOnly(geometry), matrix)

export const isInCloseup = ({ drawn }: MeshInstance): boolean => drawn === 'static' || drawn === 'kept'

export const hasTriangles = ({ geometry }: MeshInstance): boolean => triangleCount(geometry) > 0

export const boundsOfInstances = (instances: readonly MeshInstance[]): Box =>
  union(instances.map(({ bounds }) => bounds))

export const trianglesOfInstances = (instances: readonly MeshInstance[]): number =>
  instances.reduce((sum, { geometry }) => sum + triangleCount(geometry), 0)

export const instancingOf = (node: Node): InstancedMesh | null =>
  node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')

/** The transforms, relative to the node, at which it draws its mesh. */
export function instanceMatricesOf(node: Node): Matrix4[] {
  const batch = instancingOf(node)
  const count = batch?.listAttributes()[0]?.getCount()
  if (!batch || count === undefined) return [IDENTITY]
  const read = (name: string, i: number, fallback: number[]): number[] =>
    batch.getAttribute(name)?.getElement(i, []) ?? fallback
  return Array.from({ length: count }, (_, i) =>
    new Matrix4().compose(
      new Vector3().fromArray(read('TRANSLATION', i, [0, 0, 0])),
      new Quaternion().fromArray(read('ROTATION', i, [0, 0, 0, 1])),
      new Vector3().fromArray(read('SCALE', i, [1, 1, 1])),
    ),
  )
}

export type GeometryReader = (primitive: Primitive) => { geometry: Geometry; hash: string }

/** Reads each primitive once, and gives primitives with equal content the same geometry. */
export function createGeometryReader(): GeometryReader {
  const hashes = new Map<Primitive, string>()
  const geometries = new Map<string, Geometry>()
  return (primitive) => {
    let hash = hashes.get(primitive)
    if (hash === undefined) {
      const geometry = geometryOf(primitive)
      hash = hashOf(geometry)
      hashes.set(primitive, hash)
      if (!geometries.has(hash)) geometries.set(hash, geometry)
    }
    return { geometry: geometries.get(hash) as Geometry, hash }
  }
}

/** A skinned primitive where its joints put it at rest, in world coordinates, or null if it is not skinned. */
export function posed(
  node: Node,
  primitive: Primitive,
  geometry: Geometry,
  worldOf: (node: Node) => Matrix4,
): Geometry | null {
  const skin = node.getSkin()
  const joints = primitive.getAttribute('JOINTS_0')
  const weights = primitive.getAttribute('WEIGHTS_0')
  if (!skin || !joints || !weights) return null
  const binds: Accessor | null = skin.getInverseBindMatrices()
  const bones = skin.listJoints().map((joint, i) =>
    worldOf(joint)
      .clone()
      .multiply(binds ? new Matrix4().fromArray(binds.getElement(i, [])) : IDENTITY),
  )
  const jointIndices = floatsOf(joints)
  const jointWeights = floatsOf(weights)
  const values = new Float32Array(vertexCount(geometry) * 3)
  const sum = new Vector3()
  const point = new Vector3()
  for (let vertex = 0; vertex < vertexCount(geometry); vertex++) {
    let total = 0
    sum.set(0, 0, 0)
    for (let i = vertex * 4; i < vertex * 4 + 4; i++) {
      point.fromArray(geometry.attributes.POSITION.values, vertex * 3).applyMatrix4(bones[jointIndices[i]] ?? IDENTITY)
      sum.addScaledVector(point, jointWeights[i])
      total += jointWeights[i]
    }
    const position = total > 0 ? sum.divideScalar(total) : point
    position.toArray(values, vertex * 3)
  }
  const { NORMAL: _normal, TANGENT: _tangent, ...rest } = geometry.attributes
  return { attributes: { ...rest, POSITION: { values, size: 3 } }, indices: geometry.indices }
}
