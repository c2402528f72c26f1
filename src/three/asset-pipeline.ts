import { grow, pointBox } from '../format/space.ts'
import { MB } from '../streaming/plan.ts'
import type { Retrier } from '../streaming/retry.ts'
import type { Streamer } from '../streaming/streamer.ts'
import { type ClusterStore, createClusterStore } from './detail/cluster-store.ts'
import { createDetailStreamer, type DetailStreamer } from './detail/detail-streamer.ts'
import { createTextureStore } from './detail/texture-store.ts'
import type { FadeView } from './fades.ts'
import { createDecodeWorkers } from './load/decode-workers.ts'
import { withScope } from './load/dispose-scope.ts'
import { createDownloads, type Downloads } from './load/downloads.ts'
import { reserverOf } from './load/gpu-memory.ts'
import { createScheduler } from './load/scheduler.ts'
import { createWarmUp } from './load/warm-up.ts'
import { createZoneLoader, type ZoneLoader } from './load/zone-loader.ts'
import type { LoadedWorld, LoadedWorldOptions } from './loaded-world.ts'
import { createLodFader, type LodFader } from './lod-fader.ts'

/** All that turns one world's files into pixels. The streamer decides what; this does it. */
export interface AssetPipeline
  extends Pick<LoadedWorld, 'fade' | 'scheduleWork' | 'warm'>,
    Pick<Downloads, 'bytesReceived'> {
  readonly zones: ZoneLoader
  readonly detail: DetailStreamer
  readonly clusters: ClusterStore
  readonly fader: LodFader
  /** Moves images and clusters towards the levels that the screen calls for. */
  refine(now: number, isAwaited: boolean): void
  /** Loads again the textures that a lost context has taken. */
  restore(): void
  isSettled(): boolean
  dispose(): void
}

export interface AssetPipelineOptions extends LoadedWorldOptions {
  retrier: Retrier
  lifetime: AbortSignal
  urlOf(file: string): string
  /** Null until the manifest has come. */
  streamer(): Streamer | null
  onFailure(zone: string | null, error: Error, failures: number): void
}

/** A little of the budget is left for what three and the built-in features keep on the GPU. */
const SPARE = { share: 0.03, mostMB: 2 }
const EVERYWHERE = grow(pointBox([0, 0, 0]), Number.MAX_SAFE_INTEGER)

const ceilingOf = (memoryMB: number): number => (memoryMB - Math.min(SPARE.mostMB, memoryMB * SPARE.share)) * MB

export function createAssetPipeline(options: AssetPipelineOptions): AssetPipeline {
  const { host, gpu, physics, memory, plugins, stream, retrier, lifetime, streamer, onFailure } = options
  const workers = createDecodeWorkers({ ...options, transcoder: () => streamer()?.graph.manifest.transcoder })
  const scheduler = createScheduler(gpu.queue)
  const downloads = createDownloads(workers, scheduler)
  const detail = createDetailStreamer(memory, scheduler, lifetime, onFailure)
  const reserve = reserverOf(memory, makeRoom)
  const warmUp = createWarmUp(gpu, scheduler, reserve)
  const textures = createTextureStore({ gpu, scheduler, downloads, reserve })
  const clusters = createClusterStore(downloads, scheduler, warmUp)
  const fader = createLodFader()
  const zones = createZoneLoader({
    ...{ scheduler, downloads, warmUp, textures, clusters, detail, fader, plugins },
    physics,
    settings: gpu.settings,
    origin: gpu.origin,
    boundsOf: (zone) => streamer()?.graph.zones.get(zone)?.bounds ?? EVERYWHERE,
  })
  /** Since the last frame, a model has found no room. Released ones then give way at once. */
  let isShortOfMemory = false
  let restoring = 0
  const stopHiding = gpu.hideInPasses(({ camera, isOverridden }) => [
    ...(isOverridden ? fader.minorChunks() : []),
    // A skybox is right only in perspective, and only where its own shader cuts it out.
    ...(isOverridden || ('isOrthographicCamera' in camera && camera !== host.camera()) ? fader.skies() : []),
  ])

  function makeRoom(bytes: number): boolean {
    const before = memory.used.detail
    if (detail.shed(bytes, !scheduler.isHurried)) return true
    if (before - memory.used.detail < bytes) isShortOfMemory = true
    return zones.isReleasing
  }

  function fadeViewOf(current: Streamer): FadeView {
    const viewpoints = current.camera ? [current.camera] : []
    const near = [...viewpoints, ...current.observers].map(({ position }) => position)
    const range = stream ? current.graph.manifest.settings.closeUpRange : Infinity
    return {
      viewpoints,
      near,
      range,
      withMovedSolids: new Set(near.flatMap((position) => physics?.zonesMovingNear(position, range) ?? [])),
      expectsStandIn: (zone) =>
        current.blockoutOf(zone) !== undefined || current.graph.zones.get(zone)?.blockout === null,
      allowsCopy: (zone, isReleased) => current.mayBeDetailed(zone) && !(isReleased && isShortOfMemory),
    }
  }

  return {
    zones,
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
        camera: host.camera(),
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
      const isHurried = isPlayerWaiting || !stream
      workers.trackProgress(isHurried)
      zones.keepWarm()
      scheduler.isHurried = isHurried
      scheduler.frame(seconds, zones.takeHasAttached() || gpu.isLost)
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
      stopHiding()
      fader.dispose()
      zones.dispose()
      scheduler.dispose()
      warmUp.dispose()
      workers.dispose()
    },
  }
}
