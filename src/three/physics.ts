import type { Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import type { Triggers } from '../streaming/streamer.ts'
import type { LoadedZone, Plugin } from './plugin.ts'

/** A walking body. Its capsule floats a step above its feet, so it never catches on the ground or on a seam in it. */
export interface Character {
  /** Its feet. */
  readonly position: Vector3
  readonly grounded: boolean
  /** Moves by (x, z) on the map over `seconds`, with gravity. */
  move(x: number, z: number, seconds: number): void
  jump(height: number): void
  place(position: Vector3): void
  /** The height of the first solid below a point, within `depth`. */
  groundBelow(x: number, y: number, z: number, depth: number): number | null
  /** How far a ball can go from `from` along the unit vector `direction`, up to `far`. */
  clearance(from: Vector3, direction: Vector3, far: number, radius: number): number
  dispose(): void
}

/** What a world asks of a physics engine. `createPhysics` from `seamwalk/rapier` makes one. */
export interface Physics {
  /** Builds, enables and removes the zones' colliders. */
  readonly plugin: Plugin
  /** The zone is attached, and queries see its colliders. */
  isSolid(zone: LoadedZone): boolean
  createTriggers(): Triggers
  createCharacter(): Character
  /** The height of the first fixed collider below a point, within `depth`. */
  fixedGroundBelow(point: Vec3, depth: number): number | null
  /** The edges of the zones' enabled colliders, as pairs of packed xyz triples. */
  colliderEdges(): Float32Array
  /** What lives in the engine, the app's own included. */
  counts(): { colliders: number; bodies: number }
}
