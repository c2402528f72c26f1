import type { Box3, Vector3 } from 'three'
import type { Vec3 } from '../../format/space.ts'
import type { ModelObjects } from '../../render/objects/model-objects.ts'
import type { Triggers } from '../../streaming/zones/streamer.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { ColliderShape } from '../load/collider-shapes.ts'
import type { Plugin } from '../api/hooks.ts'

/** The size of a character, and what it can climb. */
export interface CharacterShape {
  /** Metres. Default 1.75. */
  height: number
  /** Metres. Default 0.3, in proportion to `height`. */
  radius: number
  /** The highest step that it climbs, in metres. Default 0.45, in proportion to `height`. */
  stepHeight: number
  /** The steepest slope that it walks up, in degrees. Default 50. */
  maxSlope: number
  /** Rapier's `InteractionGroups`: the groups that it is in, and those that it meets. Default: all. */
  collisionGroups: number
}

/** How a character has been moved by what moves around it. */
export interface Carried {
  offset: Vector3
  /** Radians about Y. */
  turn: number
}

/** A walking body. Its capsule floats a step above its feet, so it never catches on the ground or on a seam in it. */
export interface Character {
  /** Its feet. */
  readonly position: Vector3
  readonly grounded: boolean
  /** What it stands on is moving, or may move. */
  readonly isRiding: boolean
  readonly shape: CharacterShape
  setShape(shape: CharacterShape): void
  /** Follows what it stands on, and gives way to what has moved into it. Call once a frame, before `move`. */
  ride(seconds: number): Carried
  /** How what it stands on has moved since, which the next `ride` will follow. Null if that cannot move. */
  carriedSince(): Carried | null
  /** Moves by (x, z) on the map over `seconds`, with gravity. */
  move(x: number, z: number, seconds: number): void
  jump(height: number): void
  place(position: Vector3): void
  /** The height of the first solid below a point, within `depth`. */
  groundBelow(x: number, y: number, z: number, depth: number): number | null
  /** How far a ball can go from `from` along the unit vector `direction`, up to `far`. */
  clearance(from: Vector3, direction: Vector3, far: number, radius: number): number
  /** Whether a ball touches nothing that would stop it. */
  isClear(centre: Vector3, radius: number): boolean
  dispose(): void
}

/** A zone, as far as physics needs it. */
export interface SolidZone {
  readonly id: string
  /** They can be read only while its colliders are built. A world with no physics has none. */
  colliderShapes: Iterable<ColliderShape>
  /** Unset where only the colliders have been loaded, which then stand where their objects were exported. */
  readonly objects?: ModelObjects
}

/** Colliders are built disabled, so that attaching builds nothing. */
export interface ZoneColliders {
  build(zone: SolidZone): Task
  setEnabled(zone: SolidZone, isEnabled: boolean): void
  /** Takes the merged objects that lie within some bounds out of a zone's colliders, until those are built again. */
  cutOut(zone: SolidZone, bounds: Box3): void
  remove(zone: SolidZone): Task
}

/** What a world asks of a physics engine, in world coordinates. `createPhysics` from `seamwalk/rapier` makes one. */
export interface Physics {
  /** Builds, enables, moves and removes the colliders of close-ups. */
  readonly plugin: Plugin
  readonly colliders: ZoneColliders
  /** Moves all that is in the engine, the app's own too, so that it is measured from another point of the world. */
  setOrigin(origin: Vec3): void
  /** False once the engine's world has been freed. */
  isAlive(): boolean
  /** Hears of the steps that the world or `<Physics>` takes, until the returned cancel is called. */
  beforeEachStep(listener: () => void): () => void
  /** The zone is attached, and queries see its colliders. */
  isSolid(zone: SolidZone): boolean
  /** The attached zones that have a solid object within `range` of a place, which has moved since they loaded. */
  zonesMovingNear(position: Vec3, range: number): string[]
  createTriggers(): Triggers
  createCharacter(shape: CharacterShape): Character
  /** The height of the first fixed collider below a point, within `depth`. */
  fixedGroundBelow(point: Vec3, depth: number): number | null
  /** The height of the first collider of a zone below a point, within `depth`. */
  groundBelow(point: Vec3, depth: number): number | null
  /** The zone that this collider is of. */
  zoneBelow(point: Vec3, depth: number): string | null
  /** Whether a character's body, with its feet at `from`, gets to `to` without touching a collider of a zone. */
  isWayClear(from: Vec3, to: Vec3, shape: CharacterShape): boolean
  /** The edges of the zones' enabled colliders, as pairs of packed xyz triples, measured from the origin. */
  colliderEdges(): Float32Array
  /** What lives in the engine, the app's own included. */
  counts(): { colliders: number; bodies: number }
}
