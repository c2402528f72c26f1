import type { Object3D } from 'three'
import type { StoreApi } from 'zustand/vanilla'
import type { ZoneEntry } from '../format/manifest.ts'
import type { Vec3 } from '../format/space.ts'
import type { Backend } from '../render/backend.ts'
import type { Emitter } from '../streaming/events.ts'
import type { GroundReadiness } from '../streaming/ground-readiness.ts'
import type { Locks } from '../streaming/locks.ts'
import type { WorldEvents, WorldStore } from '../streaming/store.ts'
import type { TravelController } from '../streaming/travel-controller.ts'
import { entriesOf } from '../streaming/zone-graph.ts'
import type { StoredZoneValues } from '../streaming/zone-values.ts'
import type { CameraControllers } from './camera-controllers.ts'
import type { LoadedWorld } from './loaded-world.ts'
import type { MatchHandle } from './match-handle.ts'
import type { Observers } from './observers.ts'
import type { Physics } from './physics.ts'
import type { PluginContext } from './plugin.ts'

/**
 * What Seamwalk's own plugins are set up with. They use the same hooks as an app's. The further parts are not public,
 * since they show the baked format. Each module picks the parts that it needs.
 */
export interface FeatureContext extends PluginContext {
  /** All that is streamed is below it. */
  root: Object3D
  backend: Backend
  store: WorldStore
  events: Emitter<WorldEvents>
  values: StoredZoneValues
  travel: TravelController<LoadedWorld>
  observers: Observers
  ground: GroundReadiness
  physics: Physics | null
  cameraControllers: CameraControllers
  /** Once it is set, it overrules the app's budget and the world's. */
  chosenBudget: { memoryMB: number | null }
  /** While it is locked, the player ignores the controls. */
  inputLocks: Locks
  /** Has a handle while a game is played in the world. */
  match: StoreApi<{ handle: MatchHandle | null }>
}

/** Where the primary observer is. Null while it is nowhere yet, or travelling. */
export function primaryPlaceOf({
  observers,
  travel,
}: Pick<FeatureContext, 'observers' | 'travel'>): { position: Vec3; zones: ZoneEntry[] } | null {
  const { primaryObserver } = observers
  const { streamer } = travel.current
  if (!primaryObserver || !streamer || travel.isTravelling) return null
  return { position: primaryObserver.position, zones: entriesOf(streamer.graph.zones, primaryObserver.zones) }
}
