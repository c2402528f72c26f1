import type { Vec3 } from '../../format/space.ts'

/** `spawn` and `collidersOnly` are read when the observer is added, and the others whenever they are needed. */
export interface ObserverOptions {
  /** Moves the observer at the end of a travel. By default its position is set. `yaw` is null at a place that has no direction. */
  onTravel?(position: Vec3, yaw: number | null): void
  /** Freezes its dynamic body while the ground is not ready, and then lets it go on at the speed that it had. */
  hold?: boolean
  /** Puts it at the world's start, as the player is put there. */
  spawn?: boolean
  /** Puts it back on safe ground if it falls out of the world, or if a new export shuts it in. */
  catchFalls?: boolean
  /** Metres above the ground at which its origin is put down. Default 0. */
  originHeight?: number
  /** Loads the colliders around it and nothing else: no detail, no events, no components. */
  collidersOnly?: boolean
  /** For a 2D world: it is in every zone that it would reach by moving along this axis. */
  ignoreAxis?: 'x' | 'y' | 'z'
}

export interface ObserverStatus {
  /** True while the ground at the observer is not ready. A controller should then stand still, gravity and all. */
  isHeld(): boolean
}

/** An observer that an app has added. */
export interface AppObserver extends ObserverStatus {
  dispose(): void
}
