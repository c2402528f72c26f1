import { type Camera, Group, type Scene, type WebGLRenderer } from 'three'
import { createStore } from 'zustand/vanilla'
import type { StreamSettings } from '../format/manifest.ts'
import { type Vec3, ZERO } from '../format/space.ts'
import type { Backend } from '../render/backend.ts'
import { createBackend } from '../render/create-backend.ts'
import { createGpuMemory } from '../streaming/detail/gpu-memory.ts'
import { memoryMBFor } from '../streaming/detail/device-budget.ts'
import { createEmitter } from '../streaming/state/events.ts'
import { createGroundReadiness } from '../streaming/travel/ground-readiness.ts'
import { createLocks } from '../streaming/state/locks.ts'
import { originFor } from '../streaming/view/origin.ts'
import { asError } from '../tasks/retry.ts'
import { createWorldStore, failureOf, type WorldEvents } from '../streaming/state/store.ts'
import { createTravelController } from '../streaming/travel/travel-controller.ts'
import { createZoneValues } from '../streaming/state/zone-values.ts'
import { addAppObserver } from './observers/app-observer.ts'
import { createCameraControllers } from './plugins/camera-controllers.ts'
import type { FeatureContext } from './feature.ts'
import { createFrameLoop } from './frame-loop.ts'
import { LatePhysics } from './physics/late-physics.ts'
import { loadWorld } from './load/loaded-world.ts'
import { manifestUrlOf } from './load/manifest-url.ts'
import { objects } from './objects/overrides.ts'
import { createObservers } from './observers/observers.ts'
import { pageHandle } from './page-handle.ts'
import type { Physics } from './physics/physics.ts'
import type { Host, Plugin } from './api/hooks.ts'
import { createPluginRunner, type PluginRunner } from './plugins/plugin-runner.ts'
import { animation } from '../features/animation/animation.ts'
import { lights } from '../features/lights/lights.ts'
import { music } from '../features/ambience/music.ts'
import { paths } from '../features/paths/paths.ts'
import { place } from '../features/place/place.ts'
import type { World, ZoneId } from './api/world-api.ts'
import { createWorldMethods } from './plugins/world-methods.ts'

export interface WorldOptions {
  /** The default export of `virtual:seamwalk`, or the URL of a baked world. */
  source: string
  renderer: WebGLRenderer
  scene: Scene
  /** The camera, or a function that gives the one in use. */
  camera: Camera | (() => Camera)
  /** From `seamwalk/rapier`. With it, zones are solid. Given a promise, the world loads and draws its start meanwhile. */
  physics?: Physics | Promise<Physics>
  plugins?: readonly Plugin[]
  /** The zone or the place to start at, rather than the world's own start. */
  start?: ZoneId | Vec3
  /** Puts the page handle on `window.seamwalk`. */
  expose?: boolean
  /** False attaches every zone at once: the picture to compare streaming with. */
  stream?: boolean
  /** The most megabytes that the world holds on the GPU, in place of its own `memoryMB`. */
  memoryMB?: number
  /** False leaves zones' animations to the app. It is read as each zone loads. */
  autoplay?: boolean
  /** For an app that draws on demand: called whenever the world needs another frame. */
  invalidate?(): void
  /** Starts `seamwalk/worker`, for a bundler that does not find it by itself. */
  createWorker?: () => Worker
}

type Parts = Omit<FeatureContext, 'world'>

function hostOf({ renderer, scene, camera, invalidate }: WorldOptions): Host {
  return {
    renderer,
    scene,
    camera: typeof camera === 'function' ? camera : () => camera,
    invalidate: () => invalidate?.(),
  }
}

/** The inspector's budget, or else the app's, or else the world's, or else one that suits the device. */
function budgetOf(options: WorldOptions, chosen: Parts['chosenBudget']): (settings: StreamSettings) => number {
  if (!((options.memoryMB ?? 1) > 0)) throw new Error(`memoryMB must be a number above 0, and is ${options.memoryMB}.`)
  const memoryGB = (navigator as { deviceMemory?: number }).deviceMemory
  const forDevice = memoryMBFor({ memoryGB, isTouch: matchMedia('(pointer: coarse)').matches })
  return (settings) => chosen.memoryMB ?? options.memoryMB ?? settings.memoryMB ?? forDevice
}

function createParts(options: WorldOptions, host: Host, root: Group, backend: Backend, plugins: PluginRunner): Parts {
  const { stream = true, createWorker } = options
  const physics = options.physics instanceof Promise ? new LatePhysics() : (options.physics ?? null)
  const store = createWorldStore()
  const events = createEmitter<WorldEvents>(reportError)
  const observers = createObservers({
    camera: host.camera,
    start: (): Vec3 | undefined => travel.active.streamer?.graph.manifest.start?.position,
    onChange(needsStart) {
      if (needsStart) store.setState({ ready: false })
      host.invalidate()
    },
    onPrimaryAt(position) {
      const origin = originFor(position, backend.origin())
      const hasMoved = origin !== backend.origin()
      backend.setOrigin(origin)
      if (!hasMoved) return
      physics?.setOrigin(origin)
      store.setState({ origin })
    },
  })
  const memory = createGpuMemory()
  const chosenBudget = { memoryMB: null }
  const memoryMB = budgetOf(options, chosenBudget)
  const shared = { host, root, backend, physics, plugins, stream, memory, memoryMB, createWorker, store, events }
  const travel = createTravelController({
    url: manifestUrlOf(options.source),
    start: options.start,
    openWorld: (url) => loadWorld(url, { ...shared, onManifest: () => values.checkWorld() }),
    traveller: () => observers.primaryBody,
    onRequest: host.invalidate,
    store,
    events,
  })
  const values: Parts['values'] = createZoneValues(() => {
    const manifest = travel.current.streamer?.graph.manifest
    return manifest ? (manifest.name ?? '') : null
  })
  // A change of world changes the store first, so this hears of it before the app does.
  store.subscribe(values.checkWorld)
  return {
    host,
    root,
    backend,
    store,
    events,
    travel,
    observers,
    physics,
    values,
    ground: createGroundReadiness(() => travel.current),
    cameraControllers: createCameraControllers(),
    chosenBudget,
    inputLocks: createLocks(),
    match: createStore(() => ({ handle: null })) as Parts['match'],
  }
}

/** Keeps everyone from being put down until physics has arrived, and hands that to the world. */
function awaitPhysics({ physics, travel, events, host }: Parts, promised: Promise<Physics>): Plugin {
  const allowArrival = travel.delayArrival()
  let isDisposed = false
  promised.then(
    (engine) => {
      if (isDisposed) return
      ;(physics as LatePhysics).setEngine(engine)
      allowArrival()
      host.invalidate()
    },
    (error: unknown) => {
      reportError(error)
      if (!isDisposed) events.emit('error', failureOf(null, asError(error), 1))
    },
  )
  return {
    dispose() {
      isDisposed = true
    },
  }
}

/** A world with its parts, which the React layer needs too. `createPageHandle` makes the plugin behind `expose`. */
export function assembleWorld(options: WorldOptions): FeatureContext & { world: World; createPageHandle(): Plugin } {
  const host = hostOf(options)
  const root = new Group()
  const backend = createBackend({ ...host, onRestored: restore, beforeRender: () => plugins.beforeRender() })
  const plugins = createPluginRunner(() => context, reportError)
  const parts = createParts(options, host, root, backend, plugins)
  const frameLoop = createFrameLoop(parts, plugins)
  const objectsPlugin = objects(parts)
  let isDisposed = false
  host.scene.add(root)
  backend.forgetLostContexts(root)

  function restore(): void {
    for (const loaded of new Set([parts.travel.current, parts.travel.active])) loaded.restore()
  }

  function dispose(): void {
    if (isDisposed) return
    isDisposed = true
    window.removeEventListener('online', world.retry)
    frameLoop.dispose()
    // Before the plugins go, so that they hear of each zone's release.
    parts.travel.dispose()
    plugins.dispose()
    // The app's bodies outlive this world, and the next one begins at zero.
    parts.physics?.setOrigin(ZERO)
    backend.dispose()
    parts.root.removeFromParent()
  }

  const { update, settled } = frameLoop
  const { overrideObject } = objectsPlugin
  const addObserver: World['addObserver'] = (target, settings = {}) => addAppObserver(context, () => target, settings)
  const world: World = {
    ...createWorldMethods(parts),
    overrideObject,
    addObserver,
    addPlugin: plugins.add,
    update,
    settled,
    dispose,
  }
  const context = { ...parts, world, createPageHandle: () => pageHandle(frameLoop) }
  window.addEventListener('online', world.retry)

  // Objects move, and then their colliders follow.
  const builtIn: Plugin[] = [
    animation(options),
    objectsPlugin,
    parts.physics?.plugin ?? {},
    lights(),
    paths(),
    place(),
    music(),
  ]
  if (options.physics instanceof Promise) builtIn.push(awaitPhysics(parts, options.physics))
  if (options.expose) builtIn.push(context.createPageHandle())
  try {
    for (const plugin of [...builtIn, ...(options.plugins ?? [])]) plugins.add(plugin)
  } catch (error) {
    dispose()
    throw error
  }
  return context
}

/** Streams a baked world into a scene. With no observer, it streams around the camera. */
export const createWorld = (options: WorldOptions): World => assembleWorld(options).world
