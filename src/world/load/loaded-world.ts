import type { Mesh, Object3D } from 'three'
import type { Bytes } from '../../decode/fetch-file.ts'
import type { DirectoryEntry, Manifest } from '../../format/manifest.ts'
import { distance } from '../../format/space.ts'
import type { ClusterStore } from '../../render/cluster-store.ts'
import type { DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import { createDeferredOutput, type DeferredOutput } from '../../streaming/state/deferred-output.ts'
import { failureOf, type WorldEvents, type WorldState } from '../../streaming/state/store.ts'
import type { TravelWorld } from '../../streaming/travel/travel-controller.ts'
import type { LodFader } from '../../streaming/view/lod-fader.ts'
import type { LayersResult } from '../../streaming/zones/layer-switch.ts'
import { type AssetKind, MB } from '../../streaming/zones/plan.ts'
import { Streamer } from '../../streaming/zones/streamer.ts'
import type { Triggers } from '../../streaming/zones/triggers.ts'
import { createZoneGraph, type ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { asError, createRetrier } from '../../tasks/retry.ts'
import type { WorldCache } from '../api/cache.ts'
import { createPlainTriggers } from '../zones/plain-triggers.ts'
import { AssetPipeline } from './asset-pipeline.ts'
import type { LoadOptions } from './load-options.ts'
import { type ManifestSource, openManifestSource } from './manifest-source.ts'
import { takePreloaded } from './preload.ts'
import { createIndexReader, type IndexReader } from './read-index.ts'
import type { StartFiles } from './start-files.ts'
import { createWorldCache } from './world-cache.ts'
import type { ZoneLoader } from './zone-loader.ts'

/** Farther than this many metres from the world's own start, little in its pack is of use. */
const NEAR_START = 16

/** One baked world that is open. A `World` has one, or two while it changes worlds. */
export class LoadedWorld implements TravelWorld {
  readonly url: string
  readonly triggers: Triggers
  readonly cache: WorldCache
  readonly #options: LoadOptions
  readonly #lifetime = new AbortController()
  readonly #retrier = createRetrier()
  readonly #output: DeferredOutput
  readonly #startFiles: StartFiles
  readonly #source: ManifestSource
  readonly #pipeline: AssetPipeline
  /** Look-ups of zones that a partial world lacks. */
  readonly #awaitingWhole: (() => void)[] = []
  #streamer: Streamer | null = null

  constructor(url: string, options: LoadOptions) {
    this.url = url
    this.#options = options
    const { root, physics } = options
    this.#output = createDeferredOutput(options.store, options.events)
    const preloaded = takePreloaded(url)
    this.#startFiles = preloaded.startFiles
    this.#source = openManifestSource(url, {
      signal: this.#lifetime.signal,
      retrier: this.#retrier,
      startFiles: this.#startFiles,
      cacheMB: options.cacheMB,
      prepare: () => options.backend.load(),
      onManifest: (manifest) => this.#onManifest(manifest),
      onFailure: (error, failures) => this.#reportFailure(null, error, failures),
    })
    this.#pipeline = new AssetPipeline({
      ...options,
      preloaded,
      retrier: this.#retrier,
      lifetime: this.#lifetime.signal,
      urlOf: this.#source.urlOf,
      cacheLimitMB: this.#source.cacheMB,
      streamer: () => this.#streamer,
      onFailure: (zone, error, failures) => this.#reportFailure(zone, error, failures),
    })
    this.cache = createWorldCache(this.#source, this.#pipeline.workers, this.#lifetime.signal)
    this.triggers = physics?.createTriggers() ?? createPlainTriggers()
    root.add(this.#pipeline.root)
  }

  get zones(): Pick<ZoneLoader, 'attached' | 'warmCloseupOf' | 'objectAt'> {
    return this.#pipeline.zones
  }

  /** The models that are in the scene, by their roots. */
  get shownModels(): ReadonlyMap<Object3D, AssetKind> {
    return this.#pipeline.shownModels
  }

  get detail(): Pick<DetailStreamer, 'byZone'> {
    return this.#pipeline.detail
  }

  get clusters(): Pick<ClusterStore, 'levelsDownOf'> {
    return this.#pipeline.clusters
  }

  get streamer(): Streamer | null {
    return this.#streamer
  }

  /** Null until the manifest has come. */
  get graph(): ZoneGraph | null {
    return this.#streamer?.graph ?? null
  }

  get manifest(): Manifest | null {
    return this.graph?.manifest ?? null
  }

  get failure(): Error | null {
    return this.#source.failure
  }

  get isRetrying(): boolean {
    return this.#retrier.isWaiting || this.#pipeline.detail.isRetrying
  }

  get shown(): LodFader['shown'] {
    return this.#pipeline.fader.shown
  }

  /** Whether a zone's colliders, loaded for an observer with `collidersOnly`, are in physics yet. */
  readonly hasCollidersOnly = (zone: string): boolean => this.#pipeline.hasCollidersOnly(zone)

  readonly urlOf = (file: string): string => this.#source.urlOf(file)

  get checkForUpdate(): ManifestSource['checkForUpdate'] {
    return this.#source.checkForUpdate
  }

  /** The bytes of a file that have come, while the player is waiting. */
  readonly bytesReceived = (file: string): number => this.#pipeline.bytesReceived(file)

  publish(): void {
    this.#output.publish()
  }

  async locate(id: string, givesUp: (failures: number) => boolean): Promise<DirectoryEntry> {
    await this.#source.opened
    // Each try asks the graph that is current then, which may be that of a new deployment.
    const entry = await this.#retrier.persist(
      async () => this.#streamer?.graph.locate(id),
      (error, failures) => {
        this.#reportFailure(id, error, failures)
        if (givesUp(failures)) throw error
      },
    )
    if (entry) return entry
    if (!this.manifest?.partial) throw new Error(`This world has no zone "${id}".`)
    await new Promise<void>((resume) => this.#awaitingWhole.push(resume))
    return this.locate(id, givesUp)
  }

  async setLayers(names: readonly string[]): Promise<LayersResult> {
    // That resolves before the next frame, so an early call is in time for the first plan.
    if (!this.#streamer) await this.#source.opened
    if (!this.#streamer || this.#lifetime.signal.aborted) return 'superseded'
    this.#options.host.invalidate()
    return this.#streamer.setLayers(names)
  }

  pin(zone: string): () => void {
    const { host } = this.#options
    let isWanted = true
    let unpin: (() => void) | undefined
    this.locate(zone, () => !isWanted).then(
      (entry) => {
        if (isWanted) unpin = this.#streamer?.pin(entry)
        host.invalidate()
      },
      (error: unknown) => {
        if (isWanted) this.#reportFailure(zone, asError(error), 1)
      },
    )
    return () => {
      isWanted = false
      unpin?.()
      host.invalidate()
    }
  }

  get readIndex(): IndexReader {
    return createIndexReader({
      source: this.#source,
      retrier: this.#retrier,
      signal: this.#lifetime.signal,
      manifest: () => this.#streamer?.graph.manifest,
      untilWhole: () => new Promise((resume) => this.#awaitingWhole.push(resume)),
      onFailure: (error, failures) => {
        this.#reportFailure(null, error, failures)
        this.#options.host.invalidate()
      },
    })
  }

  async readFile(file: string, pack?: string): Promise<Bytes> {
    const bytes = await this.readIndex(() => this.#source.readFile(file, this.#lifetime.signal, pack))
    if (!bytes) throw new Error('The world was closed.')
    return bytes
  }

  /** Reports a failed load, and resolves when it is time to try again. */
  backOffAfter(zone: string, error: Error, failures: number): Promise<void> {
    this.#reportFailure(zone, error, failures)
    return this.#retrier.wait(failures)
  }

  readonly isSolid = (id: string): boolean => {
    const zone = this.#pipeline.zones.attached.get(id)
    return zone !== undefined && (this.#options.physics?.isSolid(zone) ?? true)
  }

  /** No load, warm-up, fade, release or delay is outstanding. */
  isSettled(): boolean {
    return this.#streamer?.isSettled() === true && !this.manifest?.partial && this.#pipeline.isSettled()
  }

  retry(): void {
    this.#retrier.retryNow()
    this.#streamer?.retry()
    this.#pipeline.detail.retry()
  }

  /** Loads again what a lost context has taken. */
  restore(): void {
    this.#pipeline.restore()
    this.#streamer?.rewarm()
  }

  /** Detail is rounded, so that the store does not change with every step. */
  memoryUse(): Pick<WorldState, 'memoryMB' | 'coarseness'> {
    const { detail } = this.#pipeline
    return {
      memoryMB: (this.#streamer?.memory ?? 0) / MB + Math.round(detail.planned.memory / MB),
      coarseness: Number(detail.planned.coarseness.toFixed(1)),
    }
  }

  setSuspended(isSuspended: boolean): void {
    if (isSuspended) this.#pipeline.root.removeFromParent()
    else if (!this.#pipeline.root.parent) this.#options.root.add(this.#pipeline.root)
    // The next world needs the memory.
    if (isSuspended) this.#pipeline.detail.reset()
    this.#pipeline.setSuspended(isSuspended)
  }

  /** Streams. This is the only step of a frame in which an asset changes state. `isAwaited` ends delays that only save work. */
  tick(now: number, isAwaited: boolean): void {
    this.#retrier.tick(now)
    if (this.#streamer && this.#startFiles.hasPack) this.#dropPackIfUnwanted(this.#streamer)
    this.#streamer?.tick(now)
    if (!this.manifest?.partial) for (const resume of this.#awaitingWhole.splice(0)) resume()
    this.#pipeline.refine(now, isAwaited)
  }

  /** Links and uploads what some meshes of the app's need, between frames. */
  warm(meshes: readonly Mesh[], signal: AbortSignal): void {
    this.#pipeline.warm(meshes, signal)
  }

  get loadMap(): AssetPipeline['loadMap'] {
    return this.#pipeline.loadMap
  }

  /** Advances the cross-fades. Infinite `seconds` end them. */
  fade(seconds: number): void {
    this.#pipeline.fade(seconds)
  }

  /** Lets loads work after this frame. While the player is waiting anyway, they may take most of it. */
  scheduleWork(seconds: number, isPlayerWaiting: boolean): void {
    this.#pipeline.scheduleWork(seconds, isPlayerWaiting)
  }

  dispose(): void {
    this.#lifetime.abort()
    this.#startFiles.dispose()
    this.#streamer?.dispose()
    this.#pipeline.dispose()
  }

  #emit<Name extends keyof WorldEvents>(name: Name, event: WorldEvents[Name]): void {
    // Any failure may mean that a new deployment has removed the files that this manifest names.
    if (name === 'error') this.#source.checkForUpdate()
    this.#output.emit(name, event)
  }

  #reportFailure(zone: string | null, error: Error, failures: number): void {
    if (!this.#lifetime.signal.aborted) this.#emit('error', failureOf(zone, error, failures))
  }

  #onManifest(manifest: Manifest): void {
    const { physics, stream, memoryMB, host } = this.#options
    const graph = createZoneGraph(manifest, {
      readJson: this.#source.readJson,
      withColliders: physics !== null,
      onFailure: (error, failures) => this.#reportFailure(null, error, failures),
    })
    if (this.#streamer) this.#streamer.replaceGraph(graph)
    this.#streamer ??= new Streamer({
      graph,
      load: this.#pipeline.load,
      triggers: this.triggers,
      stream,
      memoryMB,
      onState: this.#output.setState,
      events: { emit: (name, event) => this.#emit(name, event) },
    })
    this.#pipeline.prefetchKinds()
    this.#options.onManifest()
    host.invalidate()
  }

  /** Away from the world's own start, the pack would only take bandwidth or memory. */
  #dropPackIfUnwanted({ destination, observers, graph }: Streamer): void {
    // With physics, the camera is the observer only until the app has added a body.
    const place =
      destination ?? (this.#options.physics && !this.#options.store.getState().ready ? undefined : observers[0])
    const { start } = graph.manifest
    if (place && start && distance(place.position, start.position) > NEAR_START) this.#startFiles.dropPack()
  }
}
