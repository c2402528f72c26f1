import { Group, type Mesh, type Object3D } from 'three'
import { grow, pointBox } from '../../format/space.ts'
import { type ClusterStore, createClusterStore } from '../../render/cluster-store.ts'
import { KeepWarm } from '../../render/keep-warm.ts'
import { createFrustumTest } from '../../render/scene/culling.ts'
import { TextureStore } from '../../render/textures/texture-store.ts'
import { WarmUp } from '../../render/warm-up.ts'
import { DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import { reserverOf } from '../../streaming/detail/gpu-memory.ts'
import type { FadeView } from '../../streaming/view/fades.ts'
import { createLodFader, type LodFader } from '../../streaming/view/lod-fader.ts'
import type { LoadedAsset, LoadJob } from '../../streaming/zones/life-cycle.ts'
import { type AssetKind, MB } from '../../streaming/zones/plan.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import { withScope } from '../../tasks/dispose-scope.ts'
import type { Retrier } from '../../tasks/retry.ts'
import { Scheduler } from '../../tasks/scheduler.ts'
import { pictureOf } from '../observers/camera-viewpoint.ts'
import { ColliderLoader } from './collider-loader.ts'
import { DecodeWorkers } from './decode-workers.ts'
import { downloadLoader } from './download-loader.ts'
import { createDownloads, type Downloads } from './downloads.ts'
import { KindsLoader } from './kinds-loader.ts'
import { type AssetLoader, Loads } from './load.ts'
import type { LoadOptions } from './load-options.ts'
import { type MapLoader, mapLoader } from './map-loader.ts'
import { ModelLoader } from './model-loader.ts'
import type { Preloaded } from './preload.ts'
import { standInLoader } from './stand-in-loader.ts'
import { ZoneLoader } from './zone-loader.ts'

export interface AssetPipelineOptions extends LoadOptions {
  retrier: Retrier
  preloaded: Preloaded
  lifetime: AbortSignal
  urlOf(file: string): string
  cacheLimitMB(): number
  /** Null until the manifest has come. */
  streamer(): Streamer | null
  onFailure(zone: string | null, error: Error, failures: number): void
}

/** A little of the budget is left for what three and the built-in features keep on the GPU. */
const HEADROOM = { share: 0.03, mostMB: 2 }
const EVERYWHERE = grow(pointBox([0, 0, 0]), Number.MAX_SAFE_INTEGER)

const ceilingOf = (memoryMB: number): number => (memoryMB - Math.min(HEADROOM.mostMB, memoryMB * HEADROOM.share)) * MB

/** All that turns one world's files into pixels. The streamer decides what; this does it. */
export class AssetPipeline {
  readonly detail: DetailStreamer
  readonly clusters: ClusterStore
  readonly fader: LodFader = createLodFader()
  /** All that is drawn is below it. */
  readonly root: Object3D
  readonly zones: ZoneLoader
  readonly loadMap: MapLoader
  readonly workers: DecodeWorkers
  readonly #options: AssetPipelineOptions
  readonly #scheduler: Scheduler
  readonly #downloads: Downloads
  readonly #warmUp: WarmUp
  readonly #textures: TextureStore
  readonly #keepWarm: KeepWarm
  readonly #kinds: KindsLoader
  readonly #models: ModelLoader
  readonly #colliders: ColliderLoader
  readonly #loaders: Record<AssetKind, AssetLoader>
  readonly #loads: Loads
  /** A model has found no memory since the last frame. Released models are then freed without a fade. */
  #isShortOfMemory = false
  /** The loads of textures that are no part of an asset's load. */
  #textureLoads = 0
  /** Those of the last fade. */
  #layers: readonly string[] | undefined

  constructor(options: AssetPipelineOptions) {
    this.#options = options
    const { host, backend, physics, memory, plugins, store, stream, lifetime, streamer, onFailure } = options
    this.workers = new DecodeWorkers({ ...options, transcoder: () => streamer()?.graph.manifest.transcoder })
    this.#scheduler = new Scheduler(backend.queue)
    this.#downloads = createDownloads(this.workers, this.#scheduler)
    this.detail = new DetailStreamer(memory, this.#scheduler, lifetime, onFailure)
    const reserve = reserverOf(memory, (bytes) => this.#makeRoom(bytes))
    this.#warmUp = new WarmUp(backend, this.#scheduler, reserve)
    this.#textures = new TextureStore({
      backend,
      scheduler: this.#scheduler,
      fetchImage: this.#downloads.fetchImage,
      reserve,
    })
    this.loadMap = mapLoader(backend, this.#textures, (load) => this.#persist(load))
    this.clusters = createClusterStore(this.#downloads.fetchGeometries, this.#scheduler, this.#warmUp)
    this.root = Object.assign(new Group(), { name: 'seamwalk' }).add(this.#warmUp.root)
    this.#keepWarm = new KeepWarm(backend, this.#scheduler)
    this.#kinds = new KindsLoader({
      backend,
      workers: this.workers,
      scheduler: this.#scheduler,
      warmUp: this.#warmUp,
      keepWarm: this.#keepWarm,
      plugins,
      file: () => streamer()?.graph.manifest.shaderVariants,
      isFirstPictureDue: () => !store.getState().ready && !store.getState().error,
    })
    this.#models = new ModelLoader({
      root: this.root,
      backend,
      downloads: this.#downloads,
      kinds: this.#kinds,
      warmUp: this.#warmUp,
      keepWarm: this.#keepWarm,
      textures: this.#textures,
      clusters: this.clusters,
      detail: this.detail,
      plugins,
      frustumTest: createFrustumTest(() => (stream ? host.renderer.domElement.height : Infinity)),
      boundsOf: (zone) => streamer()?.graph.zones.get(zone)?.bounds ?? EVERYWHERE,
    })
    const withColliders = physics !== null
    this.zones = new ZoneLoader({ models: this.#models, warmUp: this.#warmUp, fader: this.fader, plugins, physics })
    this.#colliders = new ColliderLoader(this.#downloads, physics)
    const loadStandIn = standInLoader(this.#models, this.fader, plugins)
    this.#loaders = {
      closeup: this.zones.load,
      visualOnly: this.zones.load,
      backdrop: this.zones.load,
      modeScene: this.zones.load,
      blockout: loadStandIn,
      group: loadStandIn,
      sky: loadStandIn,
      colliders: this.#colliders.load,
      download: downloadLoader(this.#downloads, withColliders),
    }
    this.#loads = new Loads(this.#scheduler)
  }

  readonly load = (job: LoadJob): Promise<LoadedAsset> => this.#loads.start(job, this.#loaders[job.request.kind])

  /** The models that are in the scene, by their roots. */
  get shownModels(): ReadonlyMap<Object3D, AssetKind> {
    return this.#models.shown
  }

  hasCollidersOnly(zone: string): boolean {
    return this.#colliders.isSolid(zone)
  }

  /** Call with each new manifest. */
  prefetchKinds(): void {
    this.#kinds.prefetch()
  }

  /** Has the plugins detach every attached zone, or attach it again. */
  setSuspended(isSuspended: boolean): void {
    this.zones.setSuspended(isSuspended)
    this.#colliders.setSuspended(isSuspended)
  }

  bytesReceived(file: string): number {
    return this.#downloads.bytesReceived(file)
  }

  /** Moves images and clusters towards the levels that the screen calls for. */
  refine(now: number, isAwaited: boolean): void {
    const { streamer, memory, stream, host } = this.#options
    const current = streamer()
    if (!current) return
    memory.ceiling = stream ? ceilingOf(current.memoryMB) : Infinity
    const viewpoints = stream ? current.viewpoints() : null
    this.detail.tick({
      now,
      viewpoints,
      picture: () => pictureOf(host.camera()),
      baseMemory: current.memory,
      isPaused: current.isUrgent,
      isAwaited,
    })
  }

  fade(seconds: number): void {
    const current = this.#options.streamer()
    // A cross-fade would show both the old layers and the new.
    const isCut = this.#layers !== undefined && this.#layers !== current?.graph.layers
    this.#layers = current?.graph.layers
    if (current) this.fader.update(isCut ? Infinity : seconds, this.#fadeViewOf(current))
    this.#isShortOfMemory = false
  }

  scheduleWork(seconds: number, isPlayerWaiting: boolean): void {
    const isBlockingPlayer = isPlayerWaiting || !this.#options.stream
    this.workers.trackProgress(isBlockingPlayer)
    this.#keepWarm.update()
    this.#scheduler.isPlayerWaiting = isBlockingPlayer
    this.#scheduler.isInHeadset = this.#options.host.renderer.xr.isPresenting
    this.#scheduler.frame(seconds, this.zones.takeHasAttached() || this.#options.backend.isLost)
  }

  warm(meshes: readonly Mesh[], signal: AbortSignal): void {
    withScope((scope) => this.#scheduler.run(this.#warmUp.warmInPlace(meshes, scope), { signal })).catch(
      (error: unknown) => {
        if (!signal.aborted) reportError(error)
      },
    )
  }

  /** Loads again the textures that a lost context has taken. */
  restore(): void {
    this.detail.reset()
    for (const restore of this.#textures.restorers()) this.#persist(restore)
  }

  isSettled(): boolean {
    return this.#scheduler.isIdle && this.fader.isStill && this.detail.isSettled && this.#textureLoads === 0
  }

  dispose(): void {
    this.fader.dispose()
    this.root.removeFromParent()
    this.#loads.dispose()
    this.#kinds.dispose()
    this.#scheduler.dispose()
    this.workers.dispose()
  }

  #persist(load: () => Promise<void>): void {
    const attempt = async (): Promise<void> => {
      this.#textureLoads++
      await load().finally(() => this.#textureLoads--)
    }
    void this.#options.retrier.persist(attempt, (error, failures) => this.#options.onFailure(null, error, failures))
  }

  #makeRoom(bytes: number): boolean {
    const { memory } = this.#options
    const before = memory.used.detail
    if (this.detail.shed(bytes, !this.#scheduler.isPlayerWaiting)) return true
    if (before - memory.used.detail < bytes) this.#isShortOfMemory = true
    return this.#loads.isReleasing
  }

  #fadeViewOf(current: Streamer): FadeView {
    const viewpoints = current.camera ? [current.camera] : []
    const near = [...viewpoints, ...current.observers].map(({ position }) => position)
    const range = this.#options.stream ? current.graph.manifest.settings.closeUpRange : Infinity
    return {
      viewpoints,
      near,
      range,
      version: this.#isShortOfMemory ? -1 : current.plansMade,
      withMovedSolids: new Set(
        near.flatMap((position) => this.#options.physics?.zonesMovingNear(position, range) ?? []),
      ),
      expectsStandIn: (zone) =>
        current.blockoutOf(zone) !== undefined || current.graph.zones.get(zone)?.blockout === null,
      allowsCopy: (zone, isReleased) => current.mayBeDetailed(zone) && !(isReleased && this.#isShortOfMemory),
    }
  }
}
