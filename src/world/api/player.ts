import type { Vec3 } from '../../format/space.ts'
import type { Destination, Direction } from '../../streaming/travel/destination.ts'
import type { CharacterShape } from '../physics/character.ts'

/** Where someone's feet are, and which way they look. */
export interface Pose extends Direction {
  position: Vec3
}

/** A head that a headset tracks. */
export interface TrackedHead extends Direction {
  /** The metres that it has moved since the last frame, along the world's X and Z. */
  step: [number, number]
}

/** What the person at the controls wants, for one frame. */
export interface PlayerInput {
  /** From -1 to 1. */
  right: number
  forward: number
  /** For flying. */
  up: number
  run: boolean
  jump: boolean
  /** Radians to the left, radians upwards, and steps away from the player, since the last frame. */
  turn: number
  tilt: number
  zoom: number
  /** The yaw that `forward` leads along. Null means that of the camera. */
  heading: number | null
  /** In VR: the player looks as it does, and goes where it goes, even while input is locked. */
  head: TrackedHead | null
}

export type WalkResult = 'arrived' | 'blocked'

/** `superseded` means that steering by hand, a travel, another walk or the signal has ended it. */
export type RouteWalkResult = WalkResult | 'superseded'

export interface RouteWalkOptions {
  /** Metres a second. Default: the player's walking speed. */
  speed?: number
  /** In first person, turns the view gently the way that the player walks. Not under reduced motion. */
  turn?: boolean
  signal?: AbortSignal
}

export interface PlayerStatus {
  grounded: boolean
  /** It stands still, because its ground has not come. */
  held: boolean
  flying: boolean
  /** It was put down above the ground, and is still on its way there. */
  landing: boolean
  /** Rescues by the fall catcher. */
  falls: number
}

/** What a world asks of its player. */
export interface PlayerController {
  /** Null until it has been placed. */
  pose(): Pose | null
  shape(): CharacterShape
  status(): PlayerStatus
  /** Puts it down, at the start and at the end of each travel. */
  place(destination: Destination): void
  /** Called in each frame while physics is still downloading, with where it will start. */
  preview?(destination: Destination): void
  walk(points: readonly Vec3[], options: RouteWalkOptions): Promise<RouteWalkResult>
}

/** A player that a world has. */
export interface PlayerHandle {
  /** It must not move, or even fall: a travel is under way, or a new bake has taken its ground away. */
  isHeld(): boolean
  dispose(): void
}
