import type { Object3D } from 'three'
import type { StoreApi } from 'zustand/vanilla'
import type { ZoneEntry } from '../format/manifest.ts'
import { distance, type Vec3 } from '../format/space.ts'
import type { Backend } from '../render/backend.ts'
import type { Emitter } from '../streaming/state/events.ts'
import type { GroundReadiness } from '../streaming/travel/ground-readiness.ts'
import type { Locks } from '../streaming/state/locks.ts'
import type { Observer } from '../streaming/zones/occupancy.ts'
import type { WorldEvents, WorldStore } from '../streaming/state/store.ts'
import type { TravelController } from '../streaming/travel/travel-controller.ts'
import { entriesOf, type ZoneGraph } from '../streaming/zones/zone-graph.ts'
import type { StoredZoneValues } from '../streaming/state/zone-values.ts'
import type { CameraControllers } from './plugins/camera-controllers.ts'
import type { LoadedWorld } from './load/loaded-world.ts'
import type { MatchHandle } from './api/match-handle.ts'
import type { Observers } from './observers/observers.ts'
import type { Physics } from './physics/physics.ts'
import type { PluginContext } from './api/hooks.ts'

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

/** Where an observer is. */
export interface ObserverPlace {
  readonly position: Vec3
  readonly zones: readonly ZoneEntry[]
}

const lastPlaces = new WeakMap<
  Observer,
  { place: ObserverPlace; ids: Observer['zones']; graph: ZoneGraph; revision: number }
>()

/**
 * Where the primary observer is. Null while it is nowhere yet, or travelling. It is the same object until something in it
 * changes, so a plugin can tell that it has nothing to do.
 */
export function primaryPlaceOf({
  observers,
  travel,
}: Pick<FeatureContext, 'observers' | 'travel'>): ObserverPlace | null {
  const observer = observers.primaryObserver
  const graph = travel.current.streamer?.graph
  if (!observer || !graph || travel.isTravelling) return null
  const { position, zones: ids } = observer
  const last = lastPlaces.get(observer)
  const hasSameZones = last?.ids === ids && last.graph === graph && last.revision === graph.revision
  if (hasSameZones && distance(position, last.place.position) === 0) return last.place
  const place = { position, zones: hasSameZones ? last.place.zones : entriesOf(graph.zones, ids) }
  lastPlaces.set(observer, { place, ids, graph, revision: graph.revision })
  return place
}
