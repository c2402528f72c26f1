import { Group, type Object3D } from 'three'
import { grow, pointBox } from '../../format/space.ts'
import { type ClusterStore, createClusterStore } from '../../render/cluster-store.ts'
import { KeepWarm } from '../../render/keep-warm.ts'
import { createFrustumTest } from '../../render/scene/culling.ts'
import { createTextureStore } from '../../render/textures/texture-store.ts'
import { WarmUp } from '../../render/warm-up.ts'
import { createDetailStreamer, type DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import { reserverOf } from '../../streaming/detail/gpu-memory.ts'
import type { FadeView } from '../../streaming/view/fades.ts'
import { createLodFader, type LodFader } from '../../streaming/view/lod-fader.ts'
import type { Loader } from '../../streaming/zones/life-cycle.ts'
import { type AssetKind, MB } from '../../streaming/zones/plan.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import { withScope } from '../../tasks/dispose-scope.ts'
import type { Retrier } from '../../tasks/retry.ts'
import { createScheduler } from '../../tasks/scheduler.ts'
import { pictureOf } from '../observers/camera-viewpoint.ts'
import { ColliderLoader } from './collider-loader.ts'
import { createDecodeWorkers } from './decode-workers.ts'
import { downloadLoader } from './download-loader.ts'
import { createDownloads, type Downloads } from './downloads.ts'
import { KindsLoader } from './kinds-loader.ts'
import { type AssetLoader, Loads } from './load.ts'
import type { LoadedWorld, LoadedWorldOptions } from './loaded-world.ts'
import { ModelLoader } from './model-loader.ts'
import type { Preloaded } from './preload.ts'
import { standInLoader } from './stand-in-loader.ts'
import { ZoneLoader } from './zone-loader.ts'

/** All that turns one world's files into pixels. The streamer decides what; this does it. */
export interface AssetPipeline
  extends Pick<LoadedWorld, 'fade' | 'scheduleWork' | 'warm' | 'shownModels' | 'hasCollidersOnly'>,
    Pick<Downloads, 'bytesReceived'> {
  /** All that is drawn is below it. */
  readonly root: Object3D
  readonly load: Loader
  readonly zones: ZoneLoader
  readonly detail: DetailStreamer
  readonly clusters: ClusterStore
  readonly fader: LodFader
  /** Moves images and clusters towards the levels that the screen calls for. */
  refine(now: number, isAwaited: boolean): void
  /** Loads again the textures that a lost context has taken. */
  restore(): void
  /** Call with each new manifest. */
  prefetchKinds(): void
  /** Has the plugins detach every attached zone, or attach it again. */
  setSuspended(isSuspended: boolean): void
  isSettled(): boolean
  dispose(): void
}

export interface AssetPipelineOptions extends LoadedWorldOptions {
  retrier: Retrier
  preloaded: Preloaded
  lifetime: AbortSignal
  urlOf(file: string): string
  /** Null until the manifest has come. */
  streamer(): Streamer | null
  onFailure(zone: string | null, error: Error, failures: number): void
}

/** A little of the budget is left for what three and the built-in features keep on the GPU. */
const HEADROOM = { share: 0.03, mostMB: 2 }
const EVERYWHERE = grow(pointBox([0, 0, 0]), Number.MAX_SAFE_INTEGER)

const ceilingOf = (memoryMB: number): number => (memoryMB - Math.min(HEADROOM.mostMB, memoryMB * HEADROOM.share)) * MB

export function createAssetPipeline(options: AssetPipelineOptions): AssetPipeline {
  const { host, backend, physics, memory, plugins, store, stream, retrier, lifetime, streamer, onFailure } = options
  const workers = createDecodeWorkers({ ...options, transcoder: () => streamer()?.graph.manifest.transcoder })
  const scheduler = createScheduler(backend.queue)
  const downloads = createDownloads(workers, scheduler)
  const detail = createDetailStreamer(memory, scheduler, lifetime, onFailure)
  const reserve = reserverOf(memory, makeRoom)
  const warmUp = new WarmUp(backend, scheduler, reserve)
  const textures = createTextureStore({ backend, scheduler, fetchImage: downloads.fetchImage, reserve })
  const clusters = createClusterStore(downloads.fetchGeometries, scheduler, warmUp)
  const fader = createLodFader()
  const root = Object.assign(new Group(), { name: 'seamwalk' }).add(warmUp.root)
  const keepWarm = new KeepWarm(backend, scheduler)
  const kinds = new KindsLoader({
    ...{ backend, workers, scheduler, warmUp, keepWarm, plugins },
    file: () => streamer()?.graph.manifest.shaderVariants,
    isFirstPictureDue: () => !store.getState().ready && !store.getState().error,
  })
  const models = new ModelLoader({
    ...{ root, backend, downloads, kinds, warmUp, keepWarm, textures, clusters, detail, plugins },
    frustumTest: createFrustumTest(() => (stream ? host.renderer.domElement.height : Infinity)),
    boundsOf: (zone) => streamer()?.graph.zones.get(zone)?.bounds ?? EVERYWHERE,
  })
  const withColliders = physics !== null
  const zones = new ZoneLoader({ models, warmUp, fader, plugins, physics })
  const colliders = new ColliderLoader(downloads, physics)
  const loadStandIn = standInLoader(models, fader, plugins)
  const loaders: Record<AssetKind, AssetLoader> = {
    closeup: zones.load,
    visualOnly: zones.load,
    backdrop: zones.load,
    modeScene: zones.load,
    blockout: loadStandIn,
    group: loadStandIn,
    sky: loadStandIn,
    colliders: colliders.load,
    download: downloadLoader(downloads, withColliders),
  }
  const loads = new Loads(scheduler)
  /** Since the last frame, a model has found no room. Released ones then give way at once. */
  let isShortOfMemory = false
  let restoring = 0

  function makeRoom(bytes: number): boolean {
    const before = memory.used.detail
    if (detail.shed(bytes, !scheduler.isBlockingPlayer)) return true
    if (before - memory.used.detail < bytes) isShortOfMemory = true
    return loads.isReleasing
  }

  function fadeViewOf(current: Streamer): FadeView {
    const viewpoints = current.camera ? [current.camera] : []
    const near = [...viewpoints, ...current.observers].map(({ position }) => position)
    const range = stream ? current.graph.manifest.settings.closeUpRange : Infinity
    return {
      viewpoints,
      near,
      range,
      version: isShortOfMemory ? -1 : current.plansMade,
      withMovedSolids: new Set(near.flatMap((position) => physics?.zonesMovingNear(position, range) ?? [])),
      expectsStandIn: (zone) =>
        current.blockoutOf(zone) !== undefined || current.graph.zones.get(zone)?.blockout === null,
      allowsCopy: (zone, isReleased) => current.mayBeDetailed(zone) && !(isReleased && isShortOfMemory),
    }
  }

  return {
    root,
    load: (job) => loads.start(job, loaders[job.request.kind]),
    zones,
    shownModels: models.shown,
    hasCollidersOnly: (zone) => colliders.isSolid(zone),
    prefetchKinds: () => kinds.prefetch(),
    setSuspended(isSuspended) {
      zones.setSuspended(isSuspended)
      colliders.setSuspended(isSuspended)
    },
    detail,
    clusters,
    fader,
    bytesReceived: downloads.bytesReceived,
    refine(now, isAwaited) {
      const current = streamer()
      if (!current) return
      memory.ceiling = stream ? ceilingOf(current.memoryMB) : Infinity
      const viewpoints = stream ? current.viewpoints() : null
      detail.tick({
        now,
        viewpoints,
        picture: () => pictureOf(host.camera()),
        baseMemory: current.memory,
        isPaused: current.isUrgent,
        isAwaited,
      })
    },
    fade(seconds) {
      const current = streamer()
      if (current) fader.update(seconds, fadeViewOf(current))
      isShortOfMemory = false
    },
    scheduleWork(seconds, isPlayerWaiting) {
      const isBlockingPlayer = isPlayerWaiting || !stream
      workers.trackProgress(isBlockingPlayer)
      keepWarm.update()
      scheduler.isBlockingPlayer = isBlockingPlayer
      scheduler.frame(seconds, zones.takeHasAttached() || backend.isLost)
    },
    warm(meshes, signal) {
      withScope((scope) => scheduler.run(warmUp.warmInPlace(meshes, scope), { signal })).catch((error: unknown) => {
        if (!signal.aborted) reportError(error)
      })
    },
    restore() {
      detail.reset()
      for (const restore of textures.restorers()) {
        async function attempt(): Promise<void> {
          restoring++
          await restore().finally(() => restoring--)
        }
        void retrier.persist(attempt, (error, failures) => onFailure(null, error, failures))
      }
    },
    isSettled: () => scheduler.isIdle && fader.isStill && detail.isSettled && restoring === 0,
    dispose() {
      fader.dispose()
      root.removeFromParent()
      loads.dispose()
      kinds.dispose()
      scheduler.dispose()
      workers.dispose()
    },
  }
}
