import type { Collider, Shape, Vector } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { minus, type Vec3 } from '../format/space.ts'
import type { Character, CharacterShape } from '../three/physics.ts'
import { type Engine, toRapier } from './engine.ts'

export interface Ground {
  y: number
  normal: Vector
  collider: Collider
}

/** A character's body in Rapier, and the questions that it asks of its surroundings. Each heeds its collision groups. */
export interface Capsule
  extends Pick<Character, 'position' | 'shape' | 'setShape' | 'clearance' | 'isClear' | 'dispose'> {
  /** The first solid below a point, within `depth`. */
  cast(x: number, y: number, z: number, depth: number): Ground | null
  /** Moves as far as it can, sliding along what it meets. */
  sweep(x: number, y: number, z: number): void
  /** The same, past `carrier` and all that is kinematic, which has moved along with it. */
  sweepWith(carrier: Collider | null, offset: Vector): void
  /** The way on the map out of each kinematic body that has moved into it. */
  overlaps(): Vector[]
  /** Tells Rapier where it is. With `isTeleport`, it pushes nothing on its way there. */
  commit(isTeleport: boolean): void
}

export const CHARACTER_MASS = 70
/** The gap that it keeps to all that it meets, in metres. */
const SKIN = 0.02
const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 }

/** The body floats a step above the feet. */
const centreHeightOf = ({ height, stepHeight }: CharacterShape): number => (height + stepHeight) / 2

function bodyOf({ rapier }: Engine, { height, stepHeight, radius }: CharacterShape): Shape {
  const half = (height - stepHeight) / 2
  // A capsule cannot be wider than it is tall.
  return radius < half ? new rapier.Capsule(half - radius, radius) : new rapier.Cylinder(half, radius)
}

/** Whether a character's body gets from one place to another past all that `counts`, and begins outside it. */
export function isWayClear(
  engine: Engine,
  { from, to, shape }: { from: Vec3; to: Vec3; shape: CharacterShape },
  counts: (collider: Collider) => boolean,
): boolean {
  const { rapier, world } = engine
  const centre = toRapier(engine, { x: from[0], y: from[1] + centreHeightOf(shape), z: from[2] })
  const way = new Vector3(...minus(to, from))
  const body = bodyOf(engine, shape)
  const filter = [rapier.QueryFilterFlags.EXCLUDE_SENSORS, shape.collisionGroups, undefined, undefined, counts] as const
  if (way.lengthSq() === 0) return !world.intersectionWithShape(centre, UPRIGHT, body, ...filter)
  return !world.castShape(centre, UPRIGHT, way, body, 0, 1, true, ...filter)
}

export function createCapsule(engine: Engine, first: CharacterShape): Capsule {
  const { rapier, world, origin, isAlive } = engine
  const { EXCLUDE_SENSORS, EXCLUDE_DYNAMIC, EXCLUDE_KINEMATIC, ONLY_KINEMATIC } = rapier.QueryFilterFlags
  const body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased())
  // Without this, the app's own fixed sensors would never notice the player.
  const types = rapier.ActiveCollisionTypes.DEFAULT | rapier.ActiveCollisionTypes.KINEMATIC_FIXED
  const collider = world.createCollider(rapier.ColliderDesc.ball(1).setActiveCollisionTypes(types), body)
  const controller = world.createCharacterController(SKIN)
  controller.setApplyImpulsesToDynamicBodies(true)
  controller.setCharacterMass(CHARACTER_MASS)
  const ray = new rapier.Ray({ x: 0, y: 0, z: 0 }, { x: 0, y: -1, z: 0 })
  const position = new Vector3()
  const centre = new Vector3()
  let shape = first

  /** As Rapier has it. */
  const centreNow = (): Vector3 =>
    centre
      .copy(position)
      .setY(position.y + centreHeightOf(shape))
      .sub(origin)

  function setShape(next: CharacterShape): void {
    shape = next
    collider.setShape(bodyOf(engine, shape))
    collider.setTranslationWrtParent({ x: 0, y: centreHeightOf(shape), z: 0 })
    collider.setCollisionGroups(shape.collisionGroups)
  }

  function move(offset: Vector, flags: number, meets?: (other: Collider) => boolean): void {
    collider.setTranslation(centreNow())
    controller.computeColliderMovement(collider, offset, flags, shape.collisionGroups, meets)
    position.add(controller.computedMovement())
  }

  /** By the nearest point to its axis. Rapier 0.19 gives a contact with a triangle a normal that may point either way. */
  function wayOutOf(other: Collider): Vector[] {
    const reach = Math.max(0, (shape.height - shape.stepHeight) / 2 - shape.radius)
    const ways = [-reach, 0, reach].flatMap((up) => {
      const from = centreNow()
        .clone()
        .setY(centre.y + up)
      const nearest = other.projectPoint(from, false)
      if (!nearest) return []
      const away = from.sub(nearest.point)
      // Only a shape with volume has an inside.
      const sign = nearest.isInside ? -1 : 1
      const depth = Math.max(0, shape.radius + SKIN - sign * away.length())
      return away.setLength(sign * depth).setY(0)
    })
    return ways.sort((a, b) => b.lengthSq() - a.lengthSq()).slice(0, 1)
  }

  function overlaps(): Vector[] {
    const others: Collider[] = []
    const collect = (other: Collider): boolean => others.push(other) > 0
    const flags = ONLY_KINEMATIC | EXCLUDE_SENSORS
    world.intersectionsWithShape(centreNow(), UPRIGHT, collider.shape, collect, flags, shape.collisionGroups, collider)
    return others.flatMap(wayOutOf)
  }

  setShape(first)
  return {
    position,
    get shape() {
      return shape
    },
    setShape,
    cast(x, y, z, depth) {
      ray.origin = toRapier(engine, { x, y, z })
      const hit = world.castRayAndGetNormal(ray, depth, true, EXCLUDE_SENSORS, shape.collisionGroups, collider)
      return hit && { y: y - hit.timeOfImpact, normal: hit.normal, collider: hit.collider }
    },
    sweep(x, y, z) {
      if (x !== 0 || Math.abs(y) >= 1e-5 || z !== 0) move({ x, y, z }, EXCLUDE_SENSORS)
    },
    sweepWith(carrier, offset) {
      const carrierBody = carrier?.parent()
      const meets = (other: Collider): boolean => other !== carrier && (!carrierBody || other.parent() !== carrierBody)
      move(offset, EXCLUDE_SENSORS | EXCLUDE_KINEMATIC | EXCLUDE_DYNAMIC, meets)
    },
    overlaps,
    commit(isTeleport) {
      if (isTeleport) body.setTranslation(toRapier(engine, position), true)
      else body.setNextKinematicTranslation(toRapier(engine, position))
    },
    clearance(from, direction, far, radius) {
      const flags = EXCLUDE_SENSORS | EXCLUDE_DYNAMIC
      const ball = new rapier.Ball(radius)
      const hit = world.castShape(
        toRapier(engine, from),
        UPRIGHT,
        direction,
        ball,
        0,
        far,
        false,
        flags,
        shape.collisionGroups,
        collider,
      )
      return hit?.time_of_impact ?? far
    },
    isClear: (at, radius) =>
      !world.intersectionWithShape(
        toRapier(engine, at),
        UPRIGHT,
        new rapier.Ball(radius),
        EXCLUDE_SENSORS,
        shape.collisionGroups,
        collider,
      ),
    dispose() {
      if (!isAlive()) return
      world.removeCharacterController(controller)
      world.removeRigidBody(body)
    },
  }
}
