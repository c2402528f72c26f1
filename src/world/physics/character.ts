import type { Vector3 } from 'three'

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
