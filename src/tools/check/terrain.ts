import type { Document, Node, Primitive } from '@gltf-transform/core'
import { DoubleSide, Matrix4, Ray, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import type { MeshBVH } from 'three-mesh-bvh'
import { bvhOf } from '../../bake/mesh/bvh.ts'
import { type Geometry, geometryOf, joined, positionsOnly, range, transformed } from '../../bake/mesh/geometry.ts'
import { readBakedModel } from '../../bake/read/io.ts'
import { instanceMatricesOf } from '../../bake/zone/mesh-instance.ts'
import { WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { BAKED_KEY, type BakedNode, type BakedPrimitive } from '../../format/extras.ts'
import type { AssetRef, ZoneEntry } from '../../format/manifest.ts'
import { type Box, boxDistance, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'

export interface TerrainHit {
  distance: number
  /** Of the face, on its front. */
  normal: Vector3
  zone: string
}

/** What is solid in some zones, exactly as it was baked. */
export interface Terrain {
  /** The first solid along a unit vector, within `far`. */
  cast(from: Vec3, direction: Vec3, far: number): TerrainHit | null
  /** The heights of all that could be stood on above or below a point of the map, from the top. */
  floorsAt(x: number, z: number): number[]
  /** The zone of something solid within `radius` of a point. */
  touching(point: Vec3, radius: number): string | undefined
}

export const DOWN: Vec3 = [0, -1, 0]
/** Colliders are forgotten, oldest first, past this many triangles. */
const KEPT_TRIANGLES = 3_000_000

type ReadFile = (file: string) => Promise<Uint8Array>
type SolidZone = Pick<ZoneEntry, 'id' | 'solid' | 'closeup'>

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

async function readColliders(read: ReadFile, closeup: AssetRef): Promise<MeshBVH | null> {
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
      for (const instance of instanceMatricesOf(node)) {
        const placed = transformed(shape, new Matrix4().fromArray(node.getWorldMatrix()).multiply(instance))
        shapes.push(isHull ? hullAround(placed) : placed)
      }
    }
  }
  return shapes.length > 0 ? bvhOf(joined(shapes)) : null
}

interface ZoneColliders {
  zone: string
  box: Box
  tree: MeshBVH
}

function terrainOf(solids: ZoneColliders[]): Terrain {
  const ray = new Ray()
  function aim(from: Vec3, direction: Vec3): Ray {
    ray.origin.fromArray(from)
    ray.direction.fromArray(direction)
    return ray
  }
  return {
    cast(from, direction, far) {
      let first: TerrainHit | null = null
      for (const { zone, box, tree } of solids) {
        const isOutOfRange =
          direction === DOWN ? distanceXZ(pointBox(from), box) > 0 : boxDistance(pointBox(from), box) > far
        if (isOutOfRange) continue
        const hit = tree.raycastFirst(aim(from, direction), DoubleSide, 0, first?.distance ?? far)
        if (hit?.face) first = { zone, distance: hit.distance, normal: hit.face.normal }
      }
      return first
    },
    floorsAt: (x, z) =>
      solids
        .filter(({ box }) => distanceXZ(pointBox([x, 0, z]), box) === 0)
        .flatMap(({ box, tree }) => {
          const hits = tree
            .raycast(aim([x, box.max[1] + 1, z], DOWN), DoubleSide)
            .sort((a, b) => a.distance - b.distance)
          // A face that looks down is an underside, unless nothing is above it: some ground is modelled upside down.
          return hits.filter(
            ({ face }, i) => face && (i === 0 ? Math.abs(face.normal.y) : face.normal.y) >= WALKABLE_NORMAL_Y,
          )
        })
        .map(({ point }) => point.y)
        .sort((a, b) => b - a),
    touching: (point, radius) =>
      solids.find(
        ({ box, tree }) =>
          boxDistance(pointBox(point), box) < radius &&
          (tree.closestPointToPoint(new Vector3(...point), undefined, radius, radius)?.distance ?? radius) < radius,
      )?.zone,
  }
}

/** Returns a reader of zones' colliders, which remembers the latest. */
export function createTerrainReader(read: ReadFile): (zones: readonly SolidZone[]) => Promise<Terrain> {
  const trees = new Map<string, MeshBVH | null>()
  const sizeOf = (tree: MeshBVH | null): number => (tree?.geometry.index?.count ?? 0) / 3
  let kept = 0
  return async (zones) => {
    const solids: ZoneColliders[] = []
    for (const { id, solid, closeup } of zones) {
      if (!solid) continue
      const tree = trees.get(id) ?? (await readColliders(read, closeup))
      if (!trees.has(id)) kept += sizeOf(tree)
      // Deleting it first moves it to the end of the map's order.
      trees.delete(id)
      trees.set(id, tree)
      if (tree) solids.push({ zone: id, box: solid, tree })
    }
    for (const [id, tree] of trees) {
      if (kept <= KEPT_TRIANGLES) break
      trees.delete(id)
      kept -= sizeOf(tree)
    }
    return terrainOf(solids)
  }
}
