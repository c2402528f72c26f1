import type { Vector3 } from 'three'
import type { PhysicsQueries, Vec3 } from '../../world/api/index.ts'

/** A throw that goes about 10 m over level ground, and can end some storeys further down. */
const THROW = { speed: 9.5, gravity: 9.8, stepSeconds: 0.07 }
export const MOST_ARC_POINTS = 40

export interface Arc {
  points: Vector3[]
  /** Where it ends on a zone's collider. */
  hit: Vec3 | null
}

/** The flight of something that is thrown from a place, along a unit vector. */
export function castArc(from: Vector3, direction: Vector3, physics: Pick<PhysicsQueries, 'firstHit'>): Arc {
  const points = [from]
  for (let i = 1; i < MOST_ARC_POINTS; i++) {
    const seconds = i * THROW.stepSeconds
    const point = from.clone().addScaledVector(direction, THROW.speed * seconds)
    point.y -= (THROW.gravity * seconds ** 2) / 2
    const hit = physics.firstHit(points[i - 1].toArray(), point.toArray())
    points.push(hit ? point.fromArray(hit) : point)
    if (hit) return { points, hit }
  }
  return { points, hit: null }
}
