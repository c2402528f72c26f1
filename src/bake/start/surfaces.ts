// The navmesh knows neither whose ground it lies on, nor what that looks like. These ask the zones' own triangles.
import { DoubleSide, Ray, Vector3 } from 'three'
import type { MeshBVH } from 'three-mesh-bvh'
import { CHARACTER, WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { minus, pointBox, type Vec3 } from '../../format/space.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { FileStore } from '../file-store.ts'
import { bvhOf } from '../mesh/bvh.ts'
import { type Geometry, range, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { createColliderReader } from '../read/read-colliders.ts'
import { roughShapeOf } from '../zone/heavily-instanced.ts'

export type SearchedZone = Pick<
  BakedZone,
  'id' | 'source' | 'closeup' | 'captureMesh' | 'triggerBounds' | 'sea' | 'solid' | 'solidParts'
>

/** A point of a zone's colliders. */
export interface ZonePoint {
  position: Vec3
  zone: SearchedZone
}

/** Finds the highest point of any collider from `above` metres over a place to `below` metres under it. */
export type ColliderProbe = (place: Vec3, above: number, below: number) => ZonePoint | undefined

/** Ground that lies this many metres or less under something flat and see-through is water. */
const WATER_DEPTH = 2

const rayDownFrom = ([x, y, z]: Vec3, above: number): Ray =>
  new Ray(new Vector3(x, y + above, z), new Vector3(0, -1, 0))

export async function createColliderProbe(
  zones: readonly SearchedZone[],
  origin: Vec3,
  store: FileStore,
): Promise<ColliderProbe> {
  const readColliders = createColliderReader(async (file) => store.get(file), roughShapeOf)
  const solids: { zone: SearchedZone; tree: MeshBVH }[] = []
  for (const zone of zones) {
    const colliders = zone.closeup.colliders && (await readColliders(zone.closeup, origin))
    if (colliders) solids.push({ zone, tree: bvhOf(colliders) })
  }
  const { near } = createBoxTree(solids, ({ zone }) => zone.solid ?? zone.triggerBounds)
  return (place, above, below) => {
    const ray = rayDownFrom(minus(place, origin), above)
    const hits = near(pointBox(place), CHARACTER.radius).flatMap(({ zone, tree }): ZonePoint[] => {
      const hit = tree.raycastFirst(ray, DoubleSide, 0, above + below)
      return hit ? [{ zone, position: [place[0], origin[1] + Math.round(hit.point.y * 1e4) / 1e4 || 0, place[2]] }] : []
    })
    return hits.sort((a, b) => b.position[1] - a.position[1])[0]
  }
}

/** `painted` is measured from `origin`. */
export function createWaterTest(painted: Geometry, origin: Vec3): (place: Vec3) => boolean {
  const colours = painted.attributes.COLOR_0.values
  const clear = range(triangleCount(painted)).filter((each) => colours[painted.indices[each * 3] * 4 + 3] < 0.99)
  if (clear.length === 0) return () => false
  const tree = bvhOf(withTriangles(painted, clear))
  return (place) =>
    tree
      .raycast(rayDownFrom(minus(place, origin), WATER_DEPTH), DoubleSide, 0, WATER_DEPTH + 0.1)
      .some(({ face }) => Math.abs(face?.normal.y ?? 0) > WALKABLE_NORMAL_Y)
}
