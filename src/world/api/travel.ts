import type { Vec3 } from '../../format/space.ts'
import type { Direction } from '../../streaming/travel/destination.ts'
import type { ZoneId } from './zones.ts'

/** A zone, a place for the feet, a pose, or with null the world's own start. */
export type TravelTarget<Id extends string = ZoneId> = Id | Vec3 | ({ position: Vec3 } & Partial<Direction>) | null

/** `yaw` and `pitch` say which way the player looks on arrival. */
export interface TravelOptions extends Partial<Direction> {
  /** False shows no transition and sends no `travel` event, as for a respawn. A change of world always has one. */
  transition?: boolean
  /** True makes a place in the air mean the ground below it, as a spawn does. */
  toGround?: boolean
}
