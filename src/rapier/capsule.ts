import type { Collider } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { walkableNormalY } from '../format/body.ts'
import { minus, type Vec3 } from '../format/space.ts'
import type { Character, CharacterShape } from '../world/physics/character.ts'
import { type AppMovers, createAppMovers } from './app-movers.ts'
import { type Engine, fromRapier, type Mover, toRapier } from './engine.ts'
import {
  allObstacles,
  DOWN,
  type Filter,
  groupsMeet,
  type Hit,
  type Obstacles,
  type ShapeProbe,
  UP,
} from './obstacles.ts'
import { slide } from './slide.ts'
import { LastAnswer, Surroundings } from './surroundings.ts'

/** A character's body in Rapier, and the questions that it asks of its surroundings. Each heeds its collision groups. */
export interface Capsule
  extends Pick<Character, 'position' | 'shape' | 'setShape' | 'clearance' | 'isClear' | 'dispose'> {
  readonly filter: Filter
  readonly appMovers: AppMovers
  readonly surroundings: Surroundings
  /** The zones' movers, and those of the app's that have moved. */
  readonly movers: Iterable<Mover>
  /** No part of it is farther from its centre. */
  readonly reach: number
  centre(): Vector3
  /** The first solid below a point, within `depth`. */
  groundBelow(x: number, y: number, z: number, depth: number): Hit | null
  /** Moves on the map as far as it can, along walls and up slopes. It pushes the dynamic bodies that it meets. */
  walk(x: number, z: number, seconds: number): void
  /** Moves up or down as far as it can. Returns the last thing that it met. */
  rise(metres: number): Collider | null
  /** Ends where it would, had its centre come from `start` to where it is, among some obstacles. */
  comeFrom(start: Vector3, obstacles: Obstacles): void
  /** Moves out of those movers that it overlaps, as after a cabin has tilted around it. `obstacles` are theirs. */
  leave(movers: readonly Mover[], obstacles: Obstacles): void
  /** Tells Rapier where it is. With `isTeleport`, it pushes nothing on its way there. */
  commit(isTeleport: boolean): void
}

const CHARACTER_MASS = 70
/** The gap that the body keeps to all that it meets, as a share of the radius. It lies within the character's size. */
const GAP = 1 / 15
/** It passes an opening that is narrower than itself by this share, since baked vertices are rounded. */
const GIVE = 1 / 60
const MOST_PUSHES = 4

const isNotDynamic = (collider: Collider): boolean => !collider.parent()?.isDynamic()

/** The body floats a step above the feet. */
const centreHeightOf = ({ height, stepHeight }: CharacterShape): number => (height + stepHeight) / 2

/** The body, and the largest ball at its centre, which is `spine` metres from either end's. */
function probesOf({ rapier }: Engine, shape: CharacterShape): { body: ShapeProbe; core: ShapeProbe; spine: number } {
  const outerHalf = (shape.height - shape.stepHeight) / 2
  const size = Math.min(shape.radius, outerHalf)
  const gap = GAP * size
  const radius = shape.radius - gap - GIVE * size
  const half = outerHalf - gap - GIVE * size
  const coreRadius = Math.min(radius, half)
  // A capsule cannot be wider than it is tall.
  const body = radius < half ? new rapier.Capsule(half - radius, radius) : new rapier.Cylinder(half, radius)
  return {
    body: { shape: body, reach: Math.hypot(half, radius), radius: coreRadius, gap },
    core: { shape: new rapier.Ball(coreRadius), reach: coreRadius, radius: coreRadius, gap },
    spine: half - coreRadius,
  }
}

/** Whether a character's body gets from one place to another past all that `counts`, and begins outside it. */
export function isWayClear(
  engine: Engine,
  { from, to, shape }: { from: Vec3; to: Vec3; shape: CharacterShape },
  counts: (collider: Collider) => boolean,
): boolean {
  const obstacles = allObstacles(engine, { collisionGroups: shape.collisionGroups, accepts: counts })
  const centre = new Vector3(...from).addScaledVector(UP, centreHeightOf(shape))
  const way = new Vector3(...minus(to, from))
  const far = way.length()
  const body = { ...probesOf(engine, shape).body, gap: 0 }
  return !obstacles.touches(body, centre) && (far === 0 || !obstacles.castShape(body, centre, way.normalize(), far))
}

/** Brings a dynamic body up to the character's speed where they touch, as far as their masses allow. */
function push(engine: Engine, { collider, normal, point }: Hit, velocity: Vector3): void {
  const body = collider.parent()
  if (!body?.isDynamic()) return
  const at = toRapier(engine, point)
  const closingSpeed = normal.dot(body.velocityAtPoint(at)) - normal.dot(velocity)
  const mass = (body.mass() * CHARACTER_MASS) / (body.mass() + CHARACTER_MASS)
  if (closingSpeed > 0) body.applyImpulseAtPoint(normal.clone().multiplyScalar(-closingSpeed * mass), at, true)
}

export function createCapsule(engine: Engine, first: CharacterShape): Capsule {
  const { rapier, world, isAlive } = engine
  const body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased())
  // Without this, the app's own fixed sensors would never notice the player.
  const types = rapier.ActiveCollisionTypes.DEFAULT | rapier.ActiveCollisionTypes.KINEMATIC_FIXED
  const collider = world.createCollider(rapier.ColliderDesc.ball(1).setActiveCollisionTypes(types), body)
  engine.characters.add(body)
  const appMovers = createAppMovers(engine, collider, CHARACTER_MASS)
  const movers = { [Symbol.iterator]: () => [...engine.movers.values(), ...appMovers.moved].values() }
  const surroundings = new Surroundings(engine, collider)
  const lastClearance = new LastAnswer<number>()
  const lastIsClear = new LastAnswer<boolean>()
  const position = new Vector3()
  let shape = first
  let probes = probesOf(engine, shape)

  const filter = (): Filter => ({ collisionGroups: shape.collisionGroups, exclude: collider })
  const obstacles = (): Obstacles => allObstacles(engine, filter(), movers)
  const centre = (): Vector3 => position.clone().addScaledVector(UP, centreHeightOf(shape))
  const ball = (radius: number): ShapeProbe => ({ shape: new rapier.Ball(radius), reach: radius, radius, gap: 0 })

  function setShape(next: CharacterShape): void {
    shape = next
    surroundings.invalidate()
    probes = probesOf(engine, shape)
    collider.setShape(probes.body.shape)
    collider.setTranslationWrtParent({ x: 0, y: centreHeightOf(shape), z: 0 })
    collider.setCollisionGroups(shape.collisionGroups)
  }

  function move(offset: Vector3, probe: ShapeProbe, among: Obstacles, normalOf?: (hit: Hit) => Vector3 | null): void {
    position.add(slide(among, probe, centre(), offset, normalOf))
  }

  /** A slope, or an edge that is no more than a step above the ground before it. Any other is a wall. */
  function isFoothold({ normal, point }: Hit): boolean {
    if (normal.y < walkableNormalY(shape.maxSlope)) return false
    const { gap } = probes.body
    const before = point.clone().addScaledVector(normal, gap)
    return obstacles().castRay(before, DOWN, shape.stepHeight + 3 * gap) !== null
  }

  /** By the nearest point to the centre, and then by how far the core gets towards either end. */
  function wayOutOf(near: readonly Mover[], among: Obstacles): Vector3 | null {
    const { core, spine } = probes
    const from = centre()
    if (!among.touches(probes.body, from)) return null
    const others = near.flatMap((mover) => mover.colliders())
    for (const other of others) {
      if (!groupsMeet(other.collisionGroups(), shape.collisionGroups)) continue
      const nearest = other.projectPoint(toRapier(engine, from), false)
      if (!nearest) continue
      const away = from.clone().sub(fromRapier(engine, nearest.point))
      // Only a shape with volume has an inside.
      if (nearest.isInside) return away.setLength(away.length() + core.radius + core.gap).negate()
      if (away.length() < core.radius) return away.setLength(core.radius + core.gap - away.length())
    }
    for (const direction of [DOWN, UP]) {
      const hit = among.castShape(core, from, direction, spine)
      if (hit) return hit.normal.multiplyScalar((spine - hit.distance) * Math.abs(hit.normal.y))
    }
    return null
  }

  setShape(first)
  return {
    position,
    appMovers,
    surroundings,
    movers,
    get filter() {
      return filter()
    },
    get shape() {
      return shape
    },
    get reach() {
      return probes.body.reach
    },
    setShape,
    centre,
    groundBelow: (x, y, z, depth) => obstacles().castRay(new Vector3(x, y, z), DOWN, depth),
    walk(x, z, seconds) {
      const offset = new Vector3(x, 0, z)
      move(offset, probes.body, obstacles(), (hit) => {
        push(engine, hit, offset.clone().divideScalar(seconds))
        return isFoothold(hit) ? hit.normal : hit.normal.clone().setY(0).normalize()
      })
    },
    rise(metres) {
      let met: Collider | null = null
      move(new Vector3(0, metres, 0), probes.body, obstacles(), (hit) => {
        met = hit.collider
        return isFoothold(hit) ? null : hit.normal
      })
      return met
    },
    comeFrom(start, among) {
      const offset = centre().sub(start)
      position.sub(offset)
      move(offset, probes.body, among)
    },
    leave(near, among) {
      for (let pushes = 0; pushes < MOST_PUSHES && near.length > 0; pushes++) {
        const wayOut = wayOutOf(near, among)
        if (!wayOut) return
        move(wayOut, probes.core, among)
      }
    },
    commit(isTeleport) {
      if (isTeleport) body.setTranslation(toRapier(engine, position), true)
      else body.setNextKinematicTranslation(toRapier(engine, position))
    },
    clearance(from, direction, far, radius) {
      const key = [surroundings.versionAround(from, far + radius), ...from, ...direction, far, radius]
      return lastClearance.get(key, () => {
        const solid = allObstacles(engine, { ...filter(), accepts: isNotDynamic }, movers)
        return solid.castShape(ball(radius), from, direction, far)?.distance ?? far
      })
    },
    isClear(at, radius) {
      const key = [surroundings.versionAround(at, radius), ...at, radius]
      return lastIsClear.get(key, () => !obstacles().touches(ball(radius), at))
    },
    dispose() {
      engine.characters.delete(body)
      if (isAlive()) world.removeRigidBody(body)
    },
  }
}
