import type { Vec3 } from '../../format/space.ts'
import type { GroundReadiness } from '../../streaming/travel/ground-readiness.ts'
import type { TravelController, TravelWorld } from '../../streaming/travel/travel-controller.ts'
import type { Observers } from './observers.ts'

export interface PlaceKeeperParts {
  travel: Pick<TravelController<TravelWorld>, 'current' | 'isTravelling' | 'travel'>
  observers: Observers
  readiness: GroundReadiness
}

/** What an observer asks of a `PlaceKeeper`. Physics makes that, so that a page without physics does not download it. */
export interface PlaceKeeping {
  /** The ground under the body has gone, and it must not move, or even fall. */
  readonly isHolding: boolean
  /** Says that the ground was removed, once a new bake's zones around the body have loaded. */
  readonly error: Error | null
  /** Call in each frame, before the body moves. `feet` is null while it is not on foot. */
  update(feet: Vec3 | null, seconds: number): void
}
