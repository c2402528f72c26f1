import { Vector3 } from 'three'
import type { DirectoryEntry, Manifest } from '../format/manifest.ts'
import { createDeferredOutput } from '../streaming/deferred-output.ts'
import type { Emitter } from '../streaming/events.ts'
import { asError, createRetrier } from '../streaming/retry.ts'
import { failureOf, type WorldEvents, type WorldStore } from '../streaming/store.ts'
import { createStreamer, type Streamer, type Triggers } from '../streaming/streamer.ts'
import type { TravelWorld } from '../streaming/travel-controller.ts'
import { createZoneGraph } from '../streaming/zone-graph.ts'
import { createDecodeWorkers } from './load/decode-workers.ts'
import { createDownloads } from './load/downloads.ts'
import { createScheduler } from './load/scheduler.ts'
import { createZoneLoader, type ZoneLoader } from './load/zone-loader.ts'
import { createLodFader, type LodFader } from './lod-fader.ts'
import { openManifestSource } from './manifest-source.ts'
import type { Physics } from './physics.ts'
import type { Host } from './plugin.ts'
import type { PluginRunner } from './plugin-runner.ts'
import { createPlainTriggers } from './trigger-volumes.ts'
import type { Gpu } from './webgl/gpu.ts'

export interface LoadedWorldOptions {
  host: Host
  gpu: Gpu
  physics: Physics | null
  plugins: PluginRunner
  stream: boolean
  createWorker?: () => Worker
  store: WorldStore
  events: Pick<Emitter<WorldEvents>, 'emit'>
}

/** One baked world that is open. A `World` has one, or two while it changes worlds. */
export interface LoadedWorld extends TravelWorld {
  readonly zones: Pick<ZoneLoader, 'attached' | 'objectAt'>
  readonly triggers: Triggers
  readonly isRetrying: boolean
  shown: LodFader['shown']
  urlOf(file: string): string
  /** The bytes of a file that have come, while the player is waiting. */
  bytesReceived(file: string): number
  pin(zone: string): () => void
  retry(): void
  /** No load, warm-up, fade, release or delay is outstanding. */
  isSettled(): boolean
  /** Streams. This is the only step of a frame in which an asset changes state. */
  tick(now: number): void
  /** Advances the cross-fades. Infinite `seconds` end them. */
  fade(seconds: number): void
  /** Lets loads work after this frame. While the player is waiting anyway, they may take most of it. */
  scheduleWork(seconds: number, isPlayerWaiting: boolean): void
}

export function loadWorld(url: string, options: LoadedWorldOptions): LoadedWorld {
  const { host, gpu, physics, plugins, stream, createWorker } = options
  const lifetime = new AbortController()
  const retrier = createRetrier()
  const output = createDeferredOutput(options.store, options.events)
  const source = openManifestSource(url, {
    signal: lifetime.signal,
    retrier,
    onManifest,
    onFailure: (error, failures) => reportFailure(null, error, failures),
  })
  const transcoder = (): Manifest['transcoder'] => streamer?.graph.manifest.transcoder
  const workers = createDecodeWorkers({ urlOf: source.urlOf, transcoder, gpu, createWorker })
  const scheduler = createScheduler(gpu.queue)
  const downloads = createDownloads(workers, scheduler, physics !== null)
  const fader = createLodFader()
  const zones = createZoneLoader({ gpu, scheduler, downloads, fader, plugins, retrier, onFailure: reportFailure })
  const triggers = physics?.createTriggers() ?? createPlainTriggers()
  const cameraPosition = new Vector3()
  let streamer: Streamer | null = null
  host.scene.add(fader.root)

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
      load: zones.load,
      triggers,
      stream,
      onState: output.setState,
      events: { emit },
    })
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
    if (!entry) throw new Error(`This world has no zone "${id}".`)
    return entry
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
    triggers,
    get streamer() {
      return streamer
    },
    get failure() {
      return source.failure
    },
    get isRetrying() {
      return retrier.isWaiting
    },
    shown: fader.shown,
    urlOf: source.urlOf,
    bytesReceived: downloads.bytesReceived,
    publish: output.publish,
    locate,
    pin,
    isSolid(id) {
      const zone = zones.attached.get(id)
      return zone !== undefined && (physics?.isSolid(zone) ?? true)
    },
    isSettled: () => streamer?.isSettled() === true && scheduler.isIdle && fader.isStill && !zones.isUpgrading,
    retry() {
      retrier.retryNow()
      streamer?.retry()
    },
    setSuspended(isSuspended) {
      if (isSuspended) fader.root.removeFromParent()
      else if (!fader.root.parent) host.scene.add(fader.root)
      zones.setSuspended(isSuspended)
    },
    tick(now) {
      retrier.tick(now)
      streamer?.tick(now)
    },
    fade(seconds) {
      if (!streamer) return
      const observers = streamer.observers.map(({ position }) => position)
      const viewpoints = [host.camera().getWorldPosition(cameraPosition).toArray(), ...observers]
      fader.update(seconds, viewpoints, stream ? streamer.graph.manifest.settings.closeUpRange : Infinity)
    },
    scheduleWork(seconds, isPlayerWaiting) {
      const isHurried = isPlayerWaiting || !stream
      workers.trackProgress(isHurried)
      scheduler.isHurried = isHurried
      scheduler.frame(seconds, zones.takeHasAttached() || gpu.isLost)
    },
    dispose() {
      lifetime.abort()
      streamer?.dispose()
      fader.dispose()
      zones.dispose()
      scheduler.dispose()
      workers.dispose()
    },
  }
}
