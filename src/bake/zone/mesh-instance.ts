import type { Accessor, Material, Node, Primitive } from '@gltf-transform/core'
import { Matrix4, Vector3 } from 'three'
import { type Box, emptyBox, minus, originNear, union, type Vec3, ZERO } from '../../format/space.ts'
import {
  floatsOf,
  type Geometry,
  geometryOf,
  hashOf,
  positionsOnly,
  transformed,
  triangleCount,
  vertexCount,
} from '../mesh/geometry.ts'
import type { InstanceReader } from './instances.ts'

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
  /** It is exported as invisible. */
  isHidden?: boolean
  /** It is a sea, or a plain round an island, which decides nothing about its file. */
  isSea?: boolean
  /** Set if it is a part of the finest level of an object that has coarser ones. */
  levelled?: LevelledObject
  /** Set if it stands for many copies. Its bounds are then those of them all. */
  instanceGroup?: InstanceGroup
  /** Set on a sample of an instance group: how many copies it stands for. */
  weight?: number
  heavilyInstanced?: HeavilyInstancedMesh
}

/** The copies that one mesh instance stands for. Its own matrix is that of the first. */
export interface InstanceGroup {
  /** Their numbers among the node's instances. */
  members: number[]
  read: InstanceReader['read']
}

/** A heavy geometry that one file places so often that no step of the bake may walk all the triangles of all its copies. */
export interface HeavilyInstancedMesh {
  copies: number
  /** Its positions, simplified. */
  rough: Geometry
  /** Its blockouts, by material, and then by scale and error. */
  painted: Map<Material | null, Map<string, Geometry>>
}

/** An object with authored levels. */
export interface LevelledObject {
  /** The finest level, as it is placed. */
  finest: MeshInstance[]
  /** All levels, finest first, with matrices that are relative to that of the first of `finest`. */
  levels: MeshInstance[][]
}

export const IDENTITY = new Matrix4()

/** The matrix that places things as `matrix` does, but measured from `origin`. */
export const measuredFrom = (origin: Vec3, matrix: Matrix4): Matrix4 =>
  origin.some(Boolean) ? new Matrix4().makeTranslation(...minus(ZERO, origin)).multiply(matrix) : matrix

/** An instance's geometry, where its matrix puts it. */
export const placed = ({ geometry, matrix }: MeshInstance): Geometry =>
  matrix === IDENTITY ? geometry : transformed(geometry, matrix)

/** It stores no placed point, which far from the origin a 32-bit float would round. */
export function boundsOf({ attributes }: Geometry, { elements: m }: Matrix4 = IDENTITY): Box {
  const { values } = attributes.POSITION
  const box = emptyBox()
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity
    let high = -Infinity
    for (let i = 0; i < values.length; i += 3) {
      const value = m[axis] * values[i] + m[axis + 4] * values[i + 1] + m[axis + 8] * values[i + 2]
      if (value < low) low = value
      if (value > high) high = value
    }
    box.min[axis] = low + m[axis + 12]
    box.max[axis] = high + m[axis + 12]
  }
  return box
}

/** An instance's triangles, where its matrix puts them, with no attribute but positions. */
export const placedPositions = ({ geometry, matrix }: MeshInstance): Geometry =>
  transformed(positionsOnly(geometry), matrix)

export const isInCloseup = ({ drawn }: MeshInstance): boolean => drawn === 'static' || drawn === 'kept'

/** Blockouts and probes are made from these. */
export const isSeenAtRest = (instance: MeshInstance): boolean =>
  isInCloseup(instance) && !instance.isHidden && hasTriangles(instance)

export const hasTriangles = ({ geometry }: MeshInstance): boolean => triangleCount(geometry) > 0

export const boundsOfInstances = (instances: readonly MeshInstance[]): Box =>
  union(instances.map(({ bounds }) => bounds))

export const trianglesOfInstances = (instances: readonly MeshInstance[]): number =>
  instances.reduce(
    (sum, { geometry, instanceGroup }) => sum + triangleCount(geometry) * (instanceGroup?.members.length ?? 1),
    0,
  )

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

/** A skinned primitive where its joints put it at rest, measured from near them. Null if it is not skinned. */
export function posed(
  node: Node,
  primitive: Primitive,
  geometry: Geometry,
  worldOf: (node: Node) => Matrix4,
): Pick<MeshInstance, 'geometry' | 'hash' | 'matrix'> | null {
  const skin = node.getSkin()
  const joints = primitive.getAttribute('JOINTS_0')
  const weights = primitive.getAttribute('WEIGHTS_0')
  if (!skin || !joints || !weights) return null
  const binds: Accessor | null = skin.getInverseBindMatrices()
  const origin = originNear(new Vector3().setFromMatrixPosition(worldOf(skin.listJoints()[0] ?? node)).toArray())
  const bones = skin.listJoints().map((joint, i) =>
    measuredFrom(origin, worldOf(joint))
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
  const attributes = { ...rest, POSITION: { values, size: 3 } }
  return { geometry: { ...geometry, attributes }, hash: null, matrix: new Matrix4().makeTranslation(...origin) }
}
