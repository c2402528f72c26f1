import type { Camera } from 'three'

/** A walk along X for the contenders that have no player of their own. */
export interface Stroll {
  walkTo(x: number, speed: number): Promise<void>
  /** How far to go in this frame, from `x`. */
  step(x: number, seconds: number): number
}

export function createStroll(): Stroll {
  let walk: { x: number; speed: number; arrive(): void } | null = null
  return {
    walkTo: (x, speed) =>
      new Promise((arrive) => {
        walk = { x, speed, arrive }
      }),
    step(x, seconds) {
      if (!walk) return 0
      if (walk.x - x > 0.1) return Math.min(walk.x - x, walk.speed * Math.min(seconds, 0.25))
      walk.arrive()
      walk = null
      return 0
    },
  }
}

/** Where Seamwalk's camera is, for a player at `x`. */
export function follow(camera: Camera, x: number, y: number): void {
  camera.position.set(x - 4.8, y + 2.7, 0)
  camera.lookAt(x, y + 1.5, 0)
}
