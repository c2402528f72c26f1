import type { Collider, RigidBody } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { walkableNormalY } from '../format/body.ts'
import { minus, type Vec3 } from '../format/space.ts'
import type { CharacterShape } from '../world/physics/character.ts'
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

/** A character's body in Rapier, and the questions that it asks of its surroundings. Each heeds its collision groups. */
export class Capsule {
  readonly appMovers: AppMovers
  /** The zones' movers, and those of the app's that have moved. */
  readonly movers: Iterable<Mover>
  readonly surroundings: Surroundings
  readonly position: Vector3 = new Vector3()
  readonly #engine: Engine
  readonly #body: RigidBody
  readonly #collider: Collider
  readonly #lastClearance = new LastAnswer<number>()
  readonly #lastIsClear = new LastAnswer<boolean>()
  #shape: CharacterShape
  #probes: ReturnType<typeof probesOf>

  constructor(engine: Engine, first: CharacterShape) {
    this.#engine = engine
    const { rapier, world } = engine
    this.#body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased())
    // Without this, the app's own fixed sensors would never notice the player.
    const types = rapier.ActiveCollisionTypes.DEFAULT | rapier.ActiveCollisionTypes.KINEMATIC_FIXED
    this.#collider = world.createCollider(rapier.ColliderDesc.ball(1).setActiveCollisionTypes(types), this.#body)
    engine.characters.add(this.#body)
    this.appMovers = createAppMovers(engine, this.#collider, CHARACTER_MASS)
    this.movers = { [Symbol.iterator]: () => [...engine.movers.values(), ...this.appMovers.moved].values() }
    this.surroundings = new Surroundings(engine, this.#collider)
    this.#shape = first
    this.#probes = probesOf(engine, this.#shape)
    this.setShape(first)
  }

  get filter(): Filter {
    return this.#filter()
  }

  get shape(): CharacterShape {
    return this.#shape
  }

  /** No part of it is farther from its centre. */
  get reach(): number {
    return this.#probes.body.reach
  }

  setShape(next: CharacterShape): void {
    this.#shape = next
    this.surroundings.invalidate()
    this.#probes = probesOf(this.#engine, this.#shape)
    this.#collider.setShape(this.#probes.body.shape)
    this.#collider.setTranslationWrtParent({ x: 0, y: centreHeightOf(this.#shape), z: 0 })
    this.#collider.setCollisionGroups(this.#shape.collisionGroups)
  }

  centre(): Vector3 {
    return this.position.clone().addScaledVector(UP, centreHeightOf(this.#shape))
  }

  /** The first solid below a point, within `depth`. */
  groundBelow(x: number, y: number, z: number, depth: number): Hit | null {
    return this.#obstacles().castRay(new Vector3(x, y, z), DOWN, depth)
  }

  /** Moves on the map as far as it can, along walls and up slopes. It pushes the dynamic bodies that it meets. */
  walk(x: number, z: number, seconds: number): void {
    const offset = new Vector3(x, 0, z)
    this.#move(offset, this.#probes.body, this.#obstacles(), (hit) => {
      push(this.#engine, hit, offset.clone().divideScalar(seconds))
      return this.#isFoothold(hit) ? hit.normal : hit.normal.clone().setY(0).normalize()
    })
  }

  /** Moves up or down as far as it can. Returns the last thing that it met. */
  rise(metres: number): Collider | null {
    let met: Collider | null = null
    this.#move(new Vector3(0, metres, 0), this.#probes.body, this.#obstacles(), (hit) => {
      met = hit.collider
      return this.#isFoothold(hit) ? null : hit.normal
    })
    return met
  }

  /** Ends where it would, had its centre come from `start` to where it is, among some obstacles. */
  comeFrom(start: Vector3, among: Obstacles): void {
    const offset = this.centre().sub(start)
    this.position.sub(offset)
    this.#move(offset, this.#probes.body, among)
  }

  /** Moves out of those movers that it overlaps, as after a cabin has tilted around it. `obstacles` are theirs. */
  leave(near: readonly Mover[], among: Obstacles): void {
    for (let pushes = 0; pushes < MOST_PUSHES && near.length > 0; pushes++) {
      const wayOut = this.#wayOutOf(near, among)
      if (!wayOut) return
      this.#move(wayOut, this.#probes.core, among)
    }
  }

  /** Tells Rapier where it is. With `isTeleport`, it pushes nothing on its way there. */
  commit(isTeleport: boolean): void {
    if (isTeleport) this.#body.setTranslation(toRapier(this.#engine, this.position), true)
    else this.#body.setNextKinematicTranslation(toRapier(this.#engine, this.position))
  }

  clearance(from: Vector3, direction: Vector3, far: number, radius: number): number {
    const key = [this.surroundings.versionAround(from, far + radius), ...from, ...direction, far, radius]
    return this.#lastClearance.get(key, () => {
      const solid = allObstacles(this.#engine, { ...this.#filter(), accepts: isNotDynamic }, this.movers)
      return solid.castShape(this.#ball(radius), from, direction, far)?.distance ?? far
    })
  }

  isClear(at: Vector3, radius: number): boolean {
    const key = [this.surroundings.versionAround(at, radius), ...at, radius]
    return this.#lastIsClear.get(key, () => !this.#obstacles().touches(this.#ball(radius), at))
  }

  dispose(): void {
    this.#engine.characters.delete(this.#body)
    if (this.#engine.isAlive()) this.#engine.world.removeRigidBody(this.#body)
  }

  #filter(): Filter {
    return { collisionGroups: this.#shape.collisionGroups, exclude: this.#collider }
  }

  #obstacles(): Obstacles {
    return allObstacles(this.#engine, this.#filter(), this.movers)
  }

  #ball(radius: number): ShapeProbe {
    return { shape: new this.#engine.rapier.Ball(radius), reach: radius, radius, gap: 0 }
  }

  #move(offset: Vector3, probe: ShapeProbe, among: Obstacles, normalOf?: (hit: Hit) => Vector3 | null): void {
    this.position.add(slide(among, probe, this.centre(), offset, normalOf))
  }

  /** A slope, or an edge that is no more than a step above the ground before it. Any other is a wall. */
  #isFoothold({ normal, point }: Hit): boolean {
    if (normal.y < walkableNormalY(this.#shape.maxSlope)) return false
    const { gap } = this.#probes.body
    const before = point.clone().addScaledVector(normal, gap)
    return this.#obstacles().castRay(before, DOWN, this.#shape.stepHeight + 3 * gap) !== null
  }

  /** By the nearest point to the centre, and then by how far the core gets towards either end. */
  #wayOutOf(near: readonly Mover[], among: Obstacles): Vector3 | null {
    const { core, spine } = this.#probes
    const from = this.centre()
    if (!among.touches(this.#probes.body, from)) return null
    const others = near.flatMap((mover) => mover.colliders())
    for (const other of others) {
      if (!groupsMeet(other.collisionGroups(), this.#shape.collisionGroups)) continue
      const nearest = other.projectPoint(toRapier(this.#engine, from), false)
      if (!nearest) continue
      const away = from.clone().sub(fromRapier(this.#engine, nearest.point))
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
}
