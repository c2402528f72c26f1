import type Rapier from '@dimforge/rapier3d-compat'
import type { Collider, RigidBody, Vector, World } from '@dimforge/rapier3d-compat'
import { type Box3, type Matrix4, type Object3D, Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'

/** Colliders that move as one body. All is in world coordinates. */
export interface Mover {
  /** Around its colliders, where they are in this frame. */
  readonly bounds: Box3
  /** Takes a point on it from where that was in the last frame to where it is in this one. Null if it stood still. */
  readonly motion: Matrix4 | null
  /** Those that are enabled. */
  colliders(): Collider[]
  /** Takes a point on from there, to where it would be drawn at this moment. */
  motionSince(): Matrix4
}

/** The app's own Rapier. A second copy would be a second, uninitialised WebAssembly instance. */
export interface Engine {
  rapier: typeof Rapier
  world: World
  /** The point in the world that Rapier takes for zero. Only `moveOrigin` changes it. */
  readonly origin: Vector3
  /** The zone of each body that a zone has made, by its handle. */
  readonly zoneOfBody: Map<number, string>
  /** The zones' objects that can move, and are solid, by their bodies. */
  readonly movers: Map<RigidBody, Mover>
  /** The bodies of characters, which need no step to be carried. */
  readonly characters: Set<RigidBody>
  /** Called before each step that a `Stepper` takes. */
  readonly stepListeners: Set<() => void>
  /** Rises whenever a zone's collider gets another shape, or is switched on or off. */
  version: number
  /** The object that draws one of the app's bodies, where that is known. */
  objectOf?(body: RigidBody): Object3D | undefined
  /** False once the world has been freed, which `<Physics>` does before its children clean up. */
  isAlive(): boolean
}

const BALLAST_Y = -1e5

const isBallast = (collider: Collider): boolean => collider.isSensor() && collider.translation().y === BALLAST_Y

/**
 * Rapier 0.19's broad phase corrupts itself when removals leave it a single collider, as a change of world does, and a
 * later step then kills the WebAssembly. Two specks far below, which touch nothing, keep it from getting that small.
 * They stay for as long as Rapier's world does, since removing them could set off the very same fault.
 */
function addBallast(rapier: typeof Rapier, world: World): void {
  if (world.colliders.getAll().some(isBallast)) return
  for (const x of [0, 1]) {
    const speck = rapier.ColliderDesc.ball(1e-3).setTranslation(x, BALLAST_Y, 0)
    world.createCollider(speck.setSensor(true).setCollisionGroups(0))
  }
}

export function engineOf({ rapier, world, objectOf }: Pick<Engine, 'rapier' | 'world' | 'objectOf'>): Engine {
  // Under React, `world` is a proxy that makes a new world when it is used after the old one was freed. Its collider set is not.
  const { colliders } = world
  addBallast(rapier, world)
  const isAlive = (): boolean => colliders.raw !== undefined
  return {
    rapier,
    world,
    objectOf,
    origin: new Vector3(),
    zoneOfBody: new Map(),
    movers: new Map(),
    characters: new Set(),
    stepListeners: new Set(),
    version: 0,
    isAlive,
  }
}

export const moverOf = ({ movers }: Engine, collider: Collider): Mover | undefined =>
  movers.get(collider.parent() as RigidBody)

/** A point of the world, as Rapier has it. */
export const toRapier = ({ origin }: Engine, point: Vector): Vector3 => new Vector3().subVectors(point, origin)

export const fromRapier = ({ origin }: Engine, point: Vector): Vector3 => new Vector3().addVectors(point, origin)

/** Moves every body, and every collider that has none. */
export function moveOrigin({ world, origin }: Engine, to: Vec3): void {
  const shift = origin.clone().sub(new Vector3(...to))
  const shifted = (point: Vector): Vector3 => shift.clone().add(point)
  origin.fromArray(to)
  for (const body of world.bodies.getAll()) body.setTranslation(shifted(body.translation()), true)
  for (const collider of world.colliders.getAll()) {
    if (!collider.parent() && !isBallast(collider)) collider.setTranslation(shifted(collider.translation()))
  }
}

/** Queries see a collider where it is only after a step. */
export function stepNoTime({ world }: Engine): void {
  const { timestep } = world
  world.timestep = 0
  world.step()
  world.timestep = timestep
}

/** Such a move is no motion: a clip that begins again, or an app that puts something elsewhere. */
export const isJump = (metres: number, seconds: number): boolean => metres > 2 && metres > 40 * seconds

export function removeCollider({ world, isAlive }: Engine, collider: Collider): void {
  if (isAlive()) world.removeCollider(collider, false)
}
