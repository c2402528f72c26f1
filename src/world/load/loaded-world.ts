import type { Mesh, Object3D } from 'three'
import type { DirectoryEntry, Manifest } from '../../format/manifest.ts'
import { distance } from '../../format/space.ts'
import type { Backend } from '../../render/backend.ts'
import type { ClusterStore } from '../../render/cluster-store.ts'
import type { DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import type { GpuMemory } from '../../streaming/detail/gpu-memory.ts'
import { createDeferredOutput } from '../../streaming/state/deferred-output.ts'
import type { Emitter } from '../../streaming/state/events.ts'
import { failureOf, type WorldEvents, type WorldState, type WorldStore } from '../../streaming/state/store.ts'
import type { TravelWorld } from '../../streaming/travel/travel-controller.ts'
import type { LodFader } from '../../streaming/view/lod-fader.ts'
import type { AssetKind } from '../../streaming/zones/plan.ts'
import { MB } from '../../streaming/zones/plan.ts'
import { createStreamer, type Streamer, type StreamerOptions, type Triggers } from '../../streaming/zones/streamer.ts'
import { createZoneGraph, type ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { asError, createRetrier } from '../../tasks/retry.ts'
import type { Host } from '../api/hooks.ts'
import type { Physics } from '../physics/physics.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'
import { createPlainTriggers } from '../zones/plain-triggers.ts'
import { createAssetPipeline } from './asset-pipeline.ts'
import { type ManifestSource, openManifestSource } from './manifest-source.ts'
import { takePreloaded } from './preload.ts'
import { createIndexReader, type IndexReader } from './read-index.ts'
import type { ZoneLoader } from './zone-loader.ts'

export interface LoadedWorldOptions {
  host: Host
  /** In the scene. It stays the same from one baked world to the next. */
  root: Object3D
  backend: Backend
  physics: Physics | null
  plugins: PluginRunner
  stream: boolean
  memory: GpuMemory
  memoryMB: StreamerOptions['memoryMB']
  createWorker?: () => Worker
  store: WorldStore
  events: Pick<Emitter<WorldEvents>, 'emit'>
  /** Called once each manifest is in use. */
  onManifest(): void
}

/** One baked world that is open. A `World` has one, or two while it changes worlds. */
export interface LoadedWorld extends TravelWorld {
  /** Null until the manifest has come. */
  readonly graph: ZoneGraph | null
  readonly zones: Pick<ZoneLoader, 'attached' | 'warmCloseupOf' | 'objectAt'>
  /** The models that are in the scene, by their roots. */
  readonly shownModels: ReadonlyMap<Object3D, AssetKind>
  readonly clusters: Pick<ClusterStore, 'levelsDownOf'>
  readonly detail: Pick<DetailStreamer, 'byZone'>
  readonly triggers: Triggers
  readonly isRetrying: boolean
  shown: LodFader['shown']
  /** Whether queries see the colliders that a zone has for observers that want nothing else. */
  hasCollidersOnly(zone: string): boolean
  urlOf(file: string): string
  /** The bytes of a file that have come, while the player is waiting. */
  bytesReceived(file: string): number
  pin(zone: string): () => void
  readIndex: IndexReader
  /** Reports a failed load, and resolves when it is time to try again. */
  backOffAfter(zone: string, error: Error, failures: number): Promise<void>
  retry(): void
  checkForUpdate: ManifestSource['checkForUpdate']
  /** Links and uploads what some meshes of the app's need, between frames. */
  warm(meshes: readonly Mesh[], signal: AbortSignal): void
  /** Loads again what a lost context has taken. */
  restore(): void
  memoryUse(): Pick<WorldState, 'memoryMB' | 'coarseness'>
  /** No load, warm-up, fade, release or delay is outstanding. */
  isSettled(): boolean
  /** Streams. This is the only step of a frame in which an asset changes state. `isAwaited` ends delays that only save work. */
  tick(now: number, isAwaited: boolean): void
  /** Advances the cross-fades. Infinite `seconds` end them. */
  fade(seconds: number): void
  /** Lets loads work after this frame. While the player is waiting anyway, they may take most of it. */
  scheduleWork(seconds: number, isPlayerWaiting: boolean): void
}

/** Farther than this many metres from the world's own start, little in its pack is of use. */
const NEAR_START = 16

export function loadWorld(url: string, options: LoadedWorldOptions): LoadedWorld {
  const { host, root, physics, stream, memoryMB } = options
  const lifetime = new AbortController()
  const retrier = createRetrier()
  const output = createDeferredOutput(options.store, options.events)
  const preloaded = takePreloaded(url)
  const { startFiles } = preloaded
  const source = openManifestSource(url, {
    signal: lifetime.signal,
    retrier,
    startFiles,
    onManifest,
    onFailure: (error, failures) => reportFailure(null, error, failures),
  })
  const pipeline = createAssetPipeline({
    ...options,
    preloaded,
    retrier,
    lifetime: lifetime.signal,
    urlOf: source.urlOf,
    streamer: () => streamer,
    onFailure: reportFailure,
  })
  const { zones, detail, fader } = pipeline
  const triggers = physics?.createTriggers() ?? createPlainTriggers()
  /** Look-ups of zones that a partial world lacks. */
  const awaitingWhole: (() => void)[] = []
  let streamer: Streamer | null = null
  root.add(pipeline.root)

  function emit<Name extends keyof WorldEvents>(name: Name, event: WorldEvents[Name]): void {
    // Any failure may mean that a new deployment has removed the files that this manifest names.
    if (name === 'error') source.checkForUpdate()
    output.emit(name, event)
  }

  function reportFailure(zone: string | null, error: Error, failures: number): void {
    if (!lifetime.signal.aborted) emit('error', failureOf(zone, error, failures))
  }

  function onManifest(manifest: Manifest): void {
    const graph = createZoneGraph(manifest, {
      readJson: source.readJson,
      withColliders: physics !== null,
      onFailure: (error, failures) => reportFailure(null, error, failures),
    })
    if (streamer) streamer.replaceGraph(graph)
    streamer ??= createStreamer({
      graph,
      load: pipeline.load,
      triggers,
      stream,
      memoryMB,
      onState: output.setState,
      events: { emit },
    })
    pipeline.prefetchKinds()
    options.onManifest()
    host.invalidate()
  }

  async function locate(id: string, givesUp: (failures: number) => boolean): Promise<DirectoryEntry> {
    await source.opened
    // Each try asks the graph that is current then, which may be that of a new deployment.
    const entry = await retrier.persist(
      async () => streamer?.graph.locate(id),
      (error, failures) => {
        reportFailure(id, error, failures)
        if (givesUp(failures)) throw error
      },
    )
    if (entry) return entry
    if (!streamer?.graph.manifest.partial) throw new Error(`This world has no zone "${id}".`)
    await new Promise<void>((resume) => awaitingWhole.push(resume))
    return locate(id, givesUp)
  }

  /** Away from the world's own start, the pack would only take bandwidth or memory. */
  function dropPackIfUnwanted({ destination, observers, graph }: Streamer): void {
    // With physics, the camera is the observer only until the app has added a body.
    const place = destination ?? (physics && !options.store.getState().ready ? undefined : observers[0])
    const { start } = graph.manifest
    if (place && start && distance(place.position, start.position) > NEAR_START) startFiles.dropPack()
  }

  function pin(zone: string): () => void {
    let isWanted = true
    let unpin: (() => void) | undefined
    locate(zone, () => !isWanted).then(
      (entry) => {
        if (isWanted) unpin = streamer?.pin(entry)
        host.invalidate()
      },
      (error: unknown) => {
        if (isWanted) reportFailure(zone, asError(error), 1)
      },
    )
    return () => {
      isWanted = false
      unpin?.()
      host.invalidate()
    }
  }

  return {
    url,
    zones,
    shownModels: pipeline.shownModels,
    detail,
    clusters: pipeline.clusters,
    triggers,
    get streamer() {
      return streamer
    },
    get graph() {
      return streamer?.graph ?? null
    },
    get failure() {
      return source.failure
    },
    get isRetrying() {
      return retrier.isWaiting || detail.isRetrying
    },
    shown: fader.shown,
    hasCollidersOnly: pipeline.hasCollidersOnly,
    urlOf: source.urlOf,
    checkForUpdate: source.checkForUpdate,
    bytesReceived: pipeline.bytesReceived,
    publish: output.publish,
    locate,
    pin,
    readIndex: createIndexReader({
      source,
      retrier,
      signal: lifetime.signal,
      manifest: () => streamer?.graph.manifest,
      untilWhole: () => new Promise((resume) => awaitingWhole.push(resume)),
      onFailure(error, failures) {
        reportFailure(null, error, failures)
        host.invalidate()
      },
    }),
    backOffAfter(zone, error, failures) {
      reportFailure(zone, error, failures)
      return retrier.wait(failures)
    },
    isSolid(id) {
      const zone = zones.attached.get(id)
      return zone !== undefined && (physics?.isSolid(zone) ?? true)
    },
    isSettled: () => streamer?.isSettled() === true && !streamer.graph.manifest.partial && pipeline.isSettled(),
    retry() {
      retrier.retryNow()
      streamer?.retry()
      detail.retry()
    },
    restore() {
      pipeline.restore()
      streamer?.rewarm()
    },
    // Detail is rounded, so that the store does not change with every step.
    memoryUse: () => ({
      memoryMB: (streamer?.memory ?? 0) / MB + Math.round(detail.planned.memory / MB),
      coarseness: Number(detail.planned.coarseness.toFixed(1)),
    }),
    setSuspended(isSuspended) {
      if (isSuspended) pipeline.root.removeFromParent()
      else if (!pipeline.root.parent) root.add(pipeline.root)
      // The next world needs the memory.
      if (isSuspended) detail.reset()
      pipeline.setSuspended(isSuspended)
    },
    tick(now, isAwaited) {
      retrier.tick(now)
      if (streamer && startFiles.hasPack) dropPackIfUnwanted(streamer)
      streamer?.tick(now)
      if (!streamer?.graph.manifest.partial) for (const resume of awaitingWhole.splice(0)) resume()
      pipeline.refine(now, isAwaited)
    },
    warm: pipeline.warm,
    fade: pipeline.fade,
    scheduleWork: pipeline.scheduleWork,
    dispose() {
      lifetime.abort()
      startFiles.dispose()
      streamer?.dispose()
      pipeline.dispose()
    },
  }
}
