import type { Box3 } from 'three'
import type { Vec3 } from '../../format/space.ts'
import type { ModelObjects } from '../../render/objects/model-objects.ts'
import type { Triggers } from '../../streaming/zones/triggers.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { PluginHooks } from '../api/hooks.ts'
import type { ColliderShape } from '../load/collider-shapes.ts'
import type { PlaceKeeperParts, PlaceKeeping } from '../observers/place-keeping.ts'
import type { Character, CharacterShape } from './character.ts'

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

/** What a plugin can ask of the physics engine, in world coordinates. */
export interface PhysicsQueries {
  createCharacter(shape: CharacterShape): Character
  /** The height of the first fixed collider below a point, within `depth`. */
  fixedGroundBelow(point: Vec3, depth: number): number | null
  /** The height of the first collider of a zone below a point, within `depth`. */
  groundBelow(point: Vec3, depth: number): number | null
  /** The zone that this collider is of. */
  zoneBelow(point: Vec3, depth: number): string | null
  /** Where a line first meets a collider of a zone. */
  firstHit(from: Vec3, to: Vec3): Vec3 | null
  /** Whether a body with its feet there sees the backs of the zones' faces, above it and beside it. */
  isInsideSolid(feet: Vec3): boolean
  /** Hears of the steps that the world or `<Physics>` takes, until the returned cancel is called. */
  beforeEachStep(listener: () => void): () => void
}

/** What a world asks of a physics engine, in world coordinates. `createPhysics` from `seamwalk/rapier` makes one. */
export interface Physics extends PhysicsQueries {
  /** Builds, enables, moves and removes the colliders of close-ups. */
  readonly plugin: PluginHooks
  readonly colliders: ZoneColliders
  /** Moves all that is in the engine, the app's own too, so that it is measured from another point of the world. */
  setOrigin(origin: Vec3): void
  /** False once the engine's world has been freed. */
  isAlive(): boolean
  /** The zone is attached, and queries see its colliders. */
  isSolid(zone: SolidZone): boolean
  /** The attached zones that have a solid object within `range` of a place, which has moved since they loaded. */
  zonesMovingNear(position: Vec3, range: number): string[]
  createTriggers(): Triggers
  createPlaceKeeper(parts: PlaceKeeperParts, shape: () => CharacterShape): PlaceKeeping
  /** Whether a character's body, with its feet at `from`, gets to `to` without touching a collider of a zone. */
  isWayClear(from: Vec3, to: Vec3, shape: CharacterShape): boolean
  /** The edges of the zones' enabled colliders, as pairs of packed xyz triples, measured from the origin. */
  colliderEdges(part: 'static' | 'movable'): Float32Array
  /** Changes whenever a collider of a zone gets another shape, or is switched on or off. */
  colliderVersion(): number
  /** What lives in the engine, the app's own included. */
  counts(): { colliders: number; bodies: number }
}
