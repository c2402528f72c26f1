import type { Document, Mesh, Node, Primitive } from '@gltf-transform/core'
import { Matrix4, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import {
  BAKED_KEY,
  type BakedNode,
  type BakedPrimitive,
  cornersByObject,
  objectIdAt,
  objectRunsOf,
} from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import { addToGroup } from '../group-by.ts'
import {
  floatsOf,
  type Geometry,
  geometryOf,
  joined,
  positionsOnly,
  range,
  transformed,
  transformPoints,
  vertexCount,
  withIndices,
} from '../mesh/geometry.ts'
import { createInstanceReader, instancingOf } from '../zone/instances.ts'
import { measuredFrom } from '../zone/mesh-instance.ts'
import { readBakedModel } from './io.ts'

export type ReadFile = (file: string) => Promise<Uint8Array>

/** Gives all that is solid in a baked close-up, as one mesh that is measured from `origin`. Null if nothing is. */
export type ColliderReader = (closeup: ColliderModel, origin: Vec3) => Promise<Geometry | null>

/** The same, by the object ids of kept objects. What is static is under `undefined`. */
export type ObjectColliderReader = (
  closeup: ColliderModel,
  origin: Vec3,
) => Promise<Map<number | undefined, Geometry[]>>

type ColliderModel = Pick<AssetRef, 'file' | 'colliders'>

const open = async (read: ReadFile, file: string): Promise<Document> => readBakedModel(file, await read(file))

function hullAround({ attributes }: Geometry): Geometry {
  const { values } = attributes.POSITION
  const points = Array.from({ length: values.length / 3 }, (_, i) => new Vector3().fromArray(values, i * 3))
  const corners = new ConvexGeometry(points).attributes.position.array as Float32Array
  return { attributes: { POSITION: { values: corners, size: 3 } }, indices: range(corners.length / 3) }
}

/** One node for each collider. Format 1 has no file for them: there, they are the second scene of the close-up. */
async function colliderNodesOf(read: ReadFile, { file, colliders }: ColliderModel): Promise<Node[]> {
  const scenes = (await open(read, colliders ?? file)).getRoot().listScenes()
  return scenes[colliders ? 0 : 1]?.listChildren() ?? []
}

/** A shape at each of a node's instances, relative to the node. The bake mirrors none of them. */
function atInstances(shape: Geometry, node: Node): Geometry {
  const { count, read } = createInstanceReader(node)
  if (count === 0) return shape
  const points = shape.attributes.POSITION.values
  const values = new Float32Array(points.length * count)
  const indices = new Uint32Array(shape.indices.length * count)
  const matrix = new Matrix4()
  for (let i = 0; i < count; i++) {
    transformPoints(points, read(i, matrix), values, i * points.length)
    const first = i * vertexCount(shape)
    for (let k = 0; k < shape.indices.length; k++) indices[i * shape.indices.length + k] = first + shape.indices[k]
  }
  return { attributes: { POSITION: { values, size: 3 } }, indices }
}

/** The object ids of a node's vertices once it is at its instances, as runs. Undefined if it is static. */
function objectRunsAt(node: Node, shape: Geometry): number[] | undefined {
  const byInstance = (node.getExtras()[BAKED_KEY] as BakedNode | undefined)?.objectRuns
  if (byInstance) return byInstance.map((value, i) => (i % 2 === 0 ? value * vertexCount(shape) : value))
  const byVertex = node.getMesh()?.listPrimitives()[0].getAttribute(OBJECT_ID_ATTRIBUTE)
  return byVertex ? objectRunsOf(floatsOf(byVertex)) : undefined
}

/** `prepare` is given each shape that is placed more than once, and may simplify it. */
export function createObjectColliderReader(
  read: ReadFile,
  prepare = (shape: Geometry): Geometry => shape,
): ObjectColliderReader {
  const sharedGeometries = new Map<string, Geometry>()
  const known = new WeakMap<Primitive, Geometry>()
  const shapeOf = (primitive: Primitive): Geometry => positionsOnly(geometryOf(primitive))

  async function sharedGeometryIn(file: string): Promise<Geometry> {
    const shape =
      sharedGeometries.get(file) ??
      prepare(shapeOf((await open(read, file)).getRoot().listMeshes()[0].listPrimitives()[0]))
    sharedGeometries.set(file, shape)
    return shape
  }

  async function shapeOn(node: Node): Promise<Geometry> {
    const mesh = node.getMesh() as Mesh
    const [primitive] = mesh.listPrimitives()
    const sharedGeometry = (primitive.getExtras()[BAKED_KEY] as BakedPrimitive | undefined)?.piece
    if (sharedGeometry) return sharedGeometryIn(sharedGeometry)
    // One of its parents is the root.
    if (mesh.listParents().length <= 2 && !instancingOf(node)) return shapeOf(primitive)
    const shape = known.get(primitive) ?? prepare(shapeOf(primitive))
    known.set(primitive, shape)
    return shape
  }

  return async (closeup, origin) => {
    const shapes = new Map<number | undefined, Geometry[]>()
    for (const collider of await colliderNodesOf(read, closeup)) {
      const isHull = (collider.getExtras()[BAKED_KEY] as BakedNode | undefined)?.hull
      for (const node of collider.listChildren()) {
        const frame = measuredFrom(origin, new Matrix4().fromArray(node.getWorldMatrix()))
        const shape = await shapeOn(node)
        const placed = transformed(atInstances(shape, node), frame)
        const runs = objectRunsAt(node, shape)
        if (isHull || !runs) addToGroup(shapes, runs && objectIdAt(runs, 0), isHull ? hullAround(placed) : placed)
        else
          for (const [id, corners] of cornersByObject(placed.indices, runs))
            addToGroup(shapes, id, withIndices(placed, corners))
      }
    }
    return shapes
  }
}

export function createColliderReader(read: ReadFile, prepare?: (shape: Geometry) => Geometry): ColliderReader {
  const readByObject = createObjectColliderReader(read, prepare)
  return async (closeup, origin) => {
    const shapes = [...(await readByObject(closeup, origin)).values()].flat()
    return shapes.length > 0 ? joined(shapes) : null
  }
}
