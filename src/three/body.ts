import type { Vec3 } from '../format/space.ts'
import type { Destination } from '../streaming/travel.ts'

export type WalkResult = 'arrived' | 'blocked'

/** What stands behind an observer: the player, or an object of the app's. */
export interface Body {
  /** Where it is, or null while it is nowhere yet. */
  position(): Vec3 | null
  /** Puts it at the end of a travel. */
  place(destination: Destination): void
  /** Set on the player, which the world starts, moves every frame and reports on. */
  player?: {
    update(seconds: number): void
    status(): { grounded: boolean; held: boolean; falls: number; landing: boolean }
    walkTo(to: Vec3, speed?: number): Promise<WalkResult>
  }
}
