import type { Vec3 } from '../../format/space.ts'
import type { Routes } from '../../navigation/types.ts'
import type { GroundReadiness } from '../../streaming/travel/ground-readiness.ts'
import type { TravelController, TravelWorld } from '../../streaming/travel/travel-controller.ts'
import type { Observers } from './observers.ts'

export interface PlaceKeeperParts {
  travel: Pick<TravelController<TravelWorld>, 'current' | 'isTravelling' | 'travel' | 'keepCovered'>
  observers: Observers
  readiness: GroundReadiness
  navigation: { get(): Promise<Routes> }
}

/** What an observer asks of a `PlaceKeeper`. Physics makes that, so that a page without physics does not download it. */
export interface PlaceKeeping {
  /** The body's ground has gone, or it may be inside something. It must not move, or even fall. */
  readonly isHolding: boolean
  /** It is waiting for the navmesh to say where the body can stand. */
  readonly isSearching: boolean
  /** Says that the ground was removed, once a new bake's zones around the body have loaded. */
  readonly error: Error | null
  /** Call in each frame, before the body moves. `feet` is null while it is not on foot. */
  update(feet: Vec3 | null, seconds: number): void
}
