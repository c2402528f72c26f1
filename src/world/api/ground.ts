import type { Vec3 } from '../../format/space.ts'
import type { GroundState } from '../../streaming/travel/ground-readiness.ts'
import type { ZoneInfo } from './zones.ts'

/** What `groundAt` finds. */
export interface GroundHeight {
  /** Of the first solid surface below the place. Null if there is none, and in a world with no physics. */
  height: number | null
  /** Every zone that has something solid there has been made solid, so `height` is final. */
  isReady: boolean
}

/** Keeps a body off ground that has not been streamed in. */
export interface StreamedGround {
  /** Under an observer at a place. */
  stateAt(feet: Vec3): GroundState
  /** Under a body that is no observer, and belongs to `zone`. It also says which zones that ground is of. */
  underBody(position: Vec3, zone: string): { state: GroundState; zones: ZoneInfo[] }
  /** Whether a step leads into another trigger. Never refuse such a step: the zone attaches only after it. */
  entersTrigger(from: Vec3, to: Vec3): boolean
  /** Whether a body that was last in `zones` has fallen out of the world. By default, those of the observers. */
  hasFallenOut(position: Vec3, zones?: readonly string[]): boolean
  /** The nearest known zone that has something solid. */
  nearestSolidZone(position: Vec3): ZoneInfo['id'] | null
}
