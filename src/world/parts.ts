import { Group, type Object3D } from 'three'
import type { Vec3 } from '../format/space.ts'
import { LateBackend } from '../render/late-backend.ts'
import { createGpuMemory } from '../streaming/detail/gpu-memory.ts'
import { createEmitter, type Emitter } from '../streaming/state/events.ts'
import { createWorldStore, type WorldEvents, type WorldStore } from '../streaming/state/store.ts'
import { StoredZoneValues } from '../streaming/state/zone-values.ts'
import { createGroundReadiness, type GroundReadiness } from '../streaming/travel/ground-readiness.ts'
import { TravelController } from '../streaming/travel/travel-controller.ts'
import { originFor } from '../streaming/view/origin.ts'
import type { RunningGame } from './api/game.ts'
import type { Host } from './api/hooks.ts'
import { LoadedWorld } from './load/loaded-world.ts'
import { manifestUrlOf } from './load/manifest-url.ts'
import { Observers } from './observers/observers.ts'
import { Settings, type WorldOptions } from './options.ts'
import { LatePhysics } from './physics/late-physics.ts'
import type { Physics } from './physics/physics.ts'
import { CameraControllers } from './plugins/camera-controllers.ts'
import { InputReader } from './plugins/input.ts'
import type { NavigationSlot } from './plugins/navigation-slot.ts'
import type { PluginRunner } from './plugins/plugin-runner.ts'
import { ZoneIndex } from './zones/zone-index.ts'

/** What a world is made of. Only `world` sees these, and each of its modules picks those that it needs. */
export interface WorldParts {
  host: Host
  settings: Settings
  /** All that is streamed is below it. */
  root: Object3D
  backend: LateBackend
  plugins: PluginRunner
  store: WorldStore
  events: Emitter<WorldEvents>
  values: StoredZoneValues
  travel: TravelController<LoadedWorld>
  zones: ZoneIndex
  observers: Observers
  readiness: GroundReadiness
  physics: Physics | null
  cameraControllers: CameraControllers
  input: InputReader
  game: { current: RunningGame | null }
  navigation: NavigationSlot
}

function hostOf({ renderer, scene, camera, invalidate }: WorldOptions): Host {
  return {
    renderer,
    scene,
    camera: typeof camera === 'function' ? camera : () => camera,
    invalidate: () => invalidate?.(),
  }
}

/** Keeps the point that Rapier and shaders measure from near the primary observer. */
function followWithOrigin(
  position: Vec3,
  { backend, physics, store }: Pick<WorldParts, 'backend' | 'physics' | 'store'>,
): void {
  const origin = originFor(position, backend.origin())
  const hasMoved = origin !== backend.origin()
  backend.setOrigin(origin)
  if (!hasMoved) return
  physics?.setOrigin(origin)
  store.setState({ origin })
}

export function createParts(options: WorldOptions, plugins: PluginRunner, navigation: NavigationSlot): WorldParts {
  const { stream = true, createWorker, cacheMB } = options
  const settings = new Settings(options)
  const host = hostOf(options)
  const root = new Group()
  const backend = new LateBackend({
    ...host,
    onRestored() {
      for (const loaded of new Set([travel.current, travel.active])) loaded.restore()
    },
    beforeRender: () => plugins.callEach('beforeRender'),
    afterRender: () => plugins.callEach('afterRender'),
  })
  const physics = options.physics instanceof Promise ? new LatePhysics() : (options.physics ?? null)
  const store = createWorldStore()
  const events = createEmitter<WorldEvents>(reportError)
  const shared = { host, root, backend, physics, plugins, store, events }
  const observers = new Observers({
    camera: host.camera,
    start: (): Vec3 | undefined => travel.active.manifest?.start?.position,
    onChange(needsStart) {
      if (needsStart) store.setState({ ready: false })
      host.invalidate()
    },
    onPrimaryAt: (position) => followWithOrigin(position, shared),
  })
  const loading = { ...shared, stream, createWorker, cacheMB, memory: createGpuMemory(), memoryMB: settings.budgetFor }
  const travel = new TravelController({
    url: manifestUrlOf(options.source),
    start: () => settings.start,
    openWorld: (url) => new LoadedWorld(url, { ...loading, onManifest: () => values.checkWorld() }),
    traveller: () => observers.primaryBody,
    onRequest: host.invalidate,
    store,
    events,
  })
  const zones = new ZoneIndex(travel, observers)
  const values: StoredZoneValues = new StoredZoneValues(() => zones.infoOf(travel.current)?.name ?? null)
  // A change of world changes the store first, so this hears of it before the app does.
  store.subscribe(values.checkWorld)
  return {
    ...{ ...shared, settings, travel, zones, observers, values },
    readiness: createGroundReadiness(() => travel.current),
    cameraControllers: new CameraControllers(reportError),
    input: new InputReader(),
    game: { current: null },
    navigation,
  }
}
