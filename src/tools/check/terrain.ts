import { DoubleSide, Ray, Vector3 } from 'three'
import type { MeshBVH } from 'three-mesh-bvh'
import { bvhOf } from '../../bake/mesh/bvh.ts'
import { createColliderReader, type ReadFile } from '../../bake/read/read-colliders.ts'
import { WALKABLE_NORMAL_Y } from '../../format/body.ts'
import type { ZoneEntry } from '../../format/manifest.ts'
import {
  type Box,
  boxDistance,
  centreOf,
  distanceXZ,
  minus,
  originNear,
  pointBox,
  type Vec3,
} from '../../format/space.ts'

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
export const UP: Vec3 = [0, 1, 0]
/** Colliders are forgotten, oldest first, past this many triangles. */
const KEPT_TRIANGLES = 3_000_000

type TerrainZone = Pick<ZoneEntry, 'id' | 'solid' | 'closeup'>

interface ColliderTree {
  zone: string
  box: Box
  /** The tree is measured from here. */
  origin: Vec3
  tree: MeshBVH
}

function terrainOf(solids: ColliderTree[]): Terrain {
  const ray = new Ray()
  function aim(from: Vec3, direction: Vec3): Ray {
    ray.origin.fromArray(from)
    ray.direction.fromArray(direction)
    return ray
  }
  return {
    cast(from, direction, far) {
      let first: TerrainHit | null = null
      for (const { zone, box, origin, tree } of solids) {
        const isOutOfRange =
          direction === DOWN ? distanceXZ(pointBox(from), box) > 0 : boxDistance(pointBox(from), box) > far
        if (isOutOfRange) continue
        const hit = tree.raycastFirst(aim(minus(from, origin), direction), DoubleSide, 0, first?.distance ?? far)
        if (hit?.face) first = { zone, distance: hit.distance, normal: hit.face.normal }
      }
      return first
    },
    floorsAt: (x, z) =>
      solids
        .filter(({ box }) => distanceXZ(pointBox([x, 0, z]), box) === 0)
        .flatMap(({ box, origin, tree }) => {
          const hits = tree
            .raycast(aim(minus([x, box.max[1] + 1, z], origin), DOWN), DoubleSide)
            .sort((a, b) => a.distance - b.distance)
          // A face that looks down is an underside, unless nothing is above it: some ground is modelled upside down.
          return hits
            .filter(({ face }, i) => face && (i === 0 ? Math.abs(face.normal.y) : face.normal.y) >= WALKABLE_NORMAL_Y)
            .map(({ point }) => point.y + origin[1])
        })
        .sort((a, b) => b - a),
    touching: (point, radius) =>
      solids.find(
        ({ box, origin, tree }) =>
          boxDistance(pointBox(point), box) < radius &&
          (tree.closestPointToPoint(new Vector3(...minus(point, origin)), undefined, radius, radius)?.distance ??
            radius) < radius,
      )?.zone,
  }
}

/** Returns a reader of zones' colliders, which remembers the latest. */
export function createTerrainReader(read: ReadFile): (zones: readonly TerrainZone[]) => Promise<Terrain> {
  const trees = new Map<string, MeshBVH | null>()
  const sizeOf = (tree: MeshBVH | null): number => (tree?.geometry.index?.count ?? 0) / 3
  const readColliders = createColliderReader(read)
  let kept = 0
  return async (zones) => {
    const solids: ColliderTree[] = []
    for (const { id, solid, closeup } of zones) {
      if (!solid) continue
      const origin = originNear(centreOf(solid))
      const colliders = trees.has(id) ? null : await readColliders(closeup, origin)
      const tree = colliders ? bvhOf(colliders) : (trees.get(id) ?? null)
      if (!trees.has(id)) kept += sizeOf(tree)
      // Deleting it first moves it to the end of the map's order.
      trees.delete(id)
      trees.set(id, tree)
      if (tree) solids.push({ zone: id, box: solid, origin, tree })
    }
    for (const [id, tree] of trees) {
      if (kept <= KEPT_TRIANGLES) break
      trees.delete(id)
      kept -= sizeOf(tree)
    }
    return terrainOf(solids)
  }
}
