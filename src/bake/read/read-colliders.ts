import type { Document, Node, Primitive } from '@gltf-transform/core'
import { Matrix4, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import { BAKED_KEY, type BakedNode, type BakedPrimitive } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { type Geometry, geometryOf, joined, positionsOnly, range, transformed } from '../mesh/geometry.ts'
import { instanceMatricesOf, measuredFrom } from '../zone/mesh-instance.ts'
import { readBakedModel } from './io.ts'

export type ReadFile = (file: string) => Promise<Uint8Array>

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

/** All that is solid in a baked close-up, as one mesh that is measured from `origin`. Null if nothing is. */
export async function readColliders(read: ReadFile, closeup: AssetRef, origin: Vec3): Promise<Geometry | null> {
  const pieces = new Map<string, Primitive>()
  async function shapeOf(primitive: Primitive): Promise<Geometry> {
    const piece = (primitive.getExtras()[BAKED_KEY] as BakedPrimitive | undefined)?.piece
    if (!piece) return positionsOnly(geometryOf(primitive))
    const stored = pieces.get(piece) ?? (await open(read, piece)).getRoot().listMeshes()[0].listPrimitives()[0]
    pieces.set(piece, stored)
    return positionsOnly(geometryOf(stored))
  }
  const shapes: Geometry[] = []
  for (const collider of await colliderNodesOf(read, closeup)) {
    const isHull = (collider.getExtras()[BAKED_KEY] as BakedNode | undefined)?.hull
    for (const node of collider.listChildren() as Node[]) {
      const shape = await shapeOf(node.getMesh()?.listPrimitives()[0] as Primitive)
      const frame = measuredFrom(origin, new Matrix4().fromArray(node.getWorldMatrix()))
      for (const instance of instanceMatricesOf(node)) {
        const placed = transformed(shape, frame.clone().multiply(instance))
        shapes.push(isHull ? hullAround(placed) : placed)
      }
    }
  }
  return shapes.length > 0 ? joined(shapes) : null
}
