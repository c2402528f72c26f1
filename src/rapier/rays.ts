// Rays from the middle of a body to the zones' colliders.
import type { Collider } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import { type Engine, toRapier } from './engine.ts'
import { allObstacles, type Hit, UP } from './obstacles.ts'

/** Metres above the feet. */
const MIDDLE = 1.2
/** Metres to the faces of the largest solid that a body is found inside. */
const LARGEST_SOLID = 500
/** They are uneven, so that no ray runs along the axes. */
const SIDEWAYS = [0.3, 1.9, 3.4, 5]

const directionOf = (radians: number): Vector3 => new Vector3(Math.sin(radians), 0, Math.cos(radians))

export function createRays(
  engine: Engine,
  accepts: (collider: Collider) => boolean,
): { distanceAlong(feet: Vec3, radians: number, far: number): number; isInsideSolid(feet: Vec3): boolean } {
  /** Counting them copies a collider's indices. */
  const triangles = new WeakMap<Collider, { count: number; version: number }>()
  const middleOf = ([x, y, z]: Vec3): Vector3 => new Vector3(x, y + MIDDLE, z)
  const cast = (feet: Vec3, direction: Vector3, far: number): Hit | null =>
    engine.isAlive() ? allObstacles(engine, { accepts }).castRay(middleOf(feet), direction, far) : null

  function countOf(collider: Collider): number {
    const known = triangles.get(collider)
    if (known?.version === engine.version) return known.count
    const count = (collider.indices()?.length ?? Infinity) / 3
    triangles.set(collider, { count, version: engine.version })
    return count
  }

  /** Which side of a face a ray meets first. Rapier numbers the backs of a mesh's triangles after all their fronts. */
  function sideMet(feet: Vec3, direction: Vector3): 'front' | 'back' | null {
    const hit = cast(feet, direction, LARGEST_SOLID)
    if (!hit) return null
    const { collider, distance } = hit
    // A hull is solid, so a ray that begins in it ends there.
    if (collider.shapeType() !== engine.rapier.ShapeType.TriMesh) return distance === 0 ? 'back' : 'front'
    const ray = new engine.rapier.Ray(toRapier(engine, middleOf(feet)), direction)
    const face = collider.castRayAndGetNormal(ray, LARGEST_SOLID, true)?.featureId ?? 0
    return face >= countOf(collider) ? 'back' : 'front'
  }

  return {
    distanceAlong: (feet, radians, far) => cast(feet, directionOf(radians), far)?.distance ?? far,
    // One side is enough, since a solid may have other things in it.
    isInsideSolid: (feet) =>
      sideMet(feet, UP) === 'back' && SIDEWAYS.some((radians) => sideMet(feet, directionOf(radians)) === 'back'),
  }
}
