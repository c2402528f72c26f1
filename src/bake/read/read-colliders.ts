import type { Document, Mesh, Node, Primitive } from '@gltf-transform/core'
import { Matrix4, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import { BAKED_KEY, type BakedNode, type BakedPrimitive } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import {
  type Geometry,
  geometryOf,
  joined,
  positionsOnly,
  range,
  transformed,
  transformPoints,
  vertexCount,
} from '../mesh/geometry.ts'
import { createInstanceReader, instancingOf } from '../zone/instances.ts'
import { measuredFrom } from '../zone/mesh-instance.ts'
import { readBakedModel } from './io.ts'

export type ReadFile = (file: string) => Promise<Uint8Array>

/** Gives all that is solid in a baked close-up, as one mesh that is measured from `origin`. Null if nothing is. */
export type ColliderReader = (closeup: AssetRef, origin: Vec3) => Promise<Geometry | null>

const open = async (read: ReadFile, file: string): Promise<Document> => readBakedModel(file, await read(file))

function hullAround({ attributes }: Geometry): Geometry {
  const { values } = attributes.POSITION
  const points = Array.from({ length: values.length / 3 }, (_, i) => new Vector3().fromArray(values, i * 3))
  const corners = new ConvexGeometry(points).attributes.position.array as Float32Array
  return { attributes: { POSITION: { values: corners, size: 3 } }, indices: range(corners.length / 3) }
}

/** One node for each collider. Format 1 has no file for them: there, they are the second scene of the close-up. */
async function colliderNodesOf(read: ReadFile, { file, colliders }: AssetRef): Promise<Node[]> {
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

/** `prepare` is given each shape that is placed more than once, and may simplify it. */
export function createColliderReader(read: ReadFile, prepare = (shape: Geometry): Geometry => shape): ColliderReader {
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
    const shapes: Geometry[] = []
    for (const collider of await colliderNodesOf(read, closeup)) {
      const isHull = (collider.getExtras()[BAKED_KEY] as BakedNode | undefined)?.hull
      for (const node of collider.listChildren()) {
        const frame = measuredFrom(origin, new Matrix4().fromArray(node.getWorldMatrix()))
        const placed = transformed(atInstances(await shapeOn(node), node), frame)
        shapes.push(isHull ? hullAround(placed) : placed)
      }
    }
    return shapes.length > 0 ? joined(shapes) : null
  }
}
