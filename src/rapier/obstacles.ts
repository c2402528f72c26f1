// Rapier's queries find colliders through its broad phase, which learns of a move only in the next step. After a long
// frame, a lift is no longer within the bounds that it has there. So what moves is also asked directly.
import type { Collider, RayIntersection, Shape, ShapeCastHit } from '@dimforge/rapier3d-compat'
import { Box3, Vector3 } from 'three'
import { ALL_GROUPS } from '../format/body.ts'
import { type Engine, type Mover, toRapier } from './engine.ts'

export interface Hit {
  /** Metres along the cast. */
  distance: number
  /** Away from the collider. */
  normal: Vector3
  point: Vector3
  collider: Collider
}

/** A shape that stands upright, which stops `gap` metres short of what it meets. */
export interface ShapeProbe {
  shape: Shape
  /** No part of it is farther from its centre. */
  reach: number
  /** No part of its surface is nearer to its centre. */
  radius: number
  gap: number
}

/** Some colliders, where they are in this frame. Points are in world coordinates, and directions are unit vectors. */
export interface Obstacles {
  castRay(from: Vector3, direction: Vector3, far: number): Hit | null
  castShape(probe: ShapeProbe, from: Vector3, direction: Vector3, far: number): Hit | null
  touches(probe: ShapeProbe, centre: Vector3): boolean
}

/** Sensors never count. */
export interface Filter {
  collisionGroups?: number
  exclude?: Collider
  accepts?(collider: Collider): boolean
}

const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 }
export const UP = new Vector3(0, 1, 0)
export const DOWN = new Vector3(0, -1, 0)
const AT_REST = new Vector3()

export const groupsMeet = (a: number, b: number): boolean => ((a >>> 16) & b) !== 0 && ((b >>> 16) & a) !== 0

export const nearer = (a: Hit | null, b: Hit | null): Hit | null => (!a || (b && b.distance < a.distance) ? b : a)

function rayHit({ timeOfImpact, normal }: RayIntersection, collider: Collider, from: Vector3, direction: Vector3): Hit {
  const point = from.clone().addScaledVector(direction, timeOfImpact)
  return { distance: timeOfImpact, normal: new Vector3().copy(normal), point, collider }
}

/** From the probe's side, whose axes are the world's. Rapier gives the other side in the collider's own for some casts. */
function shapeHit(hit: ShapeCastHit, collider: Collider, from: Vector3, direction: Vector3): Hit {
  const point = from.clone().addScaledVector(direction, hit.time_of_impact).add(hit.witness2)
  return { distance: hit.time_of_impact, normal: new Vector3().copy(hit.normal2).negate(), point, collider }
}

/** All that Rapier's own queries find. */
export function inBroadPhase(engine: Engine, { collisionGroups, exclude, accepts }: Filter): Obstacles {
  const { rapier, world } = engine
  const filter = [rapier.QueryFilterFlags.EXCLUDE_SENSORS, collisionGroups, exclude, undefined, accepts] as const
  return {
    castRay(from, direction, far) {
      const hit = world.castRayAndGetNormal(new rapier.Ray(toRapier(engine, from), direction), far, true, ...filter)
      return hit && rayHit(hit, hit.collider, from, direction)
    },
    castShape({ shape, gap }, from, direction, far) {
      const hit = world.castShape(toRapier(engine, from), UPRIGHT, direction, shape, gap, far, false, ...filter)
      return hit && shapeHit(hit, hit.collider, from, direction)
    },
    touches: ({ shape }, centre) =>
      world.intersectionWithShape(toRapier(engine, centre), UPRIGHT, shape, ...filter) !== null,
  }
}

/** The colliders of some movers, and no others. */
export function ofMovers(engine: Engine, movers: Iterable<Mover>, filter: Filter): Obstacles {
  const { collisionGroups = ALL_GROUPS, accepts = () => true } = filter
  const counts = (collider: Collider): boolean =>
    collider.isValid() && groupsMeet(collider.collisionGroups(), collisionGroups) && accepts(collider)

  function along(from: Vector3, direction: Vector3, far: number, reach: number): Collider[] {
    const box = new Box3().setFromPoints([from, from.clone().addScaledVector(direction, far)]).expandByScalar(reach)
    const found: Collider[] = []
    for (const mover of movers) if (mover.bounds.intersectsBox(box)) found.push(...mover.colliders().filter(counts))
    return found
  }

  return {
    castRay(from, direction, far) {
      const ray = new engine.rapier.Ray(toRapier(engine, from), direction)
      const hits = along(from, direction, far, 0).map((collider) => {
        const hit = collider.castRayAndGetNormal(ray, far, true)
        return hit && rayHit(hit, collider, from, direction)
      })
      return hits.reduce(nearer, null)
    },
    castShape({ shape, reach, gap }, from, direction, far) {
      const hits = along(from, direction, far, reach + gap).map((collider) => {
        const hit = collider.castShape(AT_REST, shape, toRapier(engine, from), UPRIGHT, direction, gap, far, false)
        return hit && shapeHit(hit, collider, from, direction)
      })
      return hits.reduce(nearer, null)
    },
    touches: ({ shape, reach }, centre) =>
      along(centre, UP, 0, reach).some((collider) =>
        collider.intersectsShape(shape, toRapier(engine, centre), UPRIGHT),
      ),
  }
}

/** All colliders. `movers` are those that the broad phase may not have caught up with. */
export function allObstacles(
  engine: Engine,
  filter: Filter,
  movers: Iterable<Mover> = [...engine.movers.values()],
): Obstacles {
  const known = inBroadPhase(engine, filter)
  const moved = ofMovers(engine, movers, filter)
  return {
    castRay: (...cast) => nearer(known.castRay(...cast), moved.castRay(...cast)),
    castShape: (...cast) => nearer(known.castShape(...cast), moved.castShape(...cast)),
    touches: (probe, centre) => known.touches(probe, centre) || moved.touches(probe, centre),
  }
}
