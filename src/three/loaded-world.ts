import { createSensors } from '../rapier/sensors.ts'
import { createEmitter, type Emitter } from '../streaming/events.ts'
import { asError } from '../streaming/retry.ts'
import { createWorldStore, type WorldEvents, type WorldStore } from '../streaming/store.ts'
import { createStreamer, type Streamer, type Triggers } from '../streaming/streamer.ts'
import { createTraveller, type Locate, type Traveller } from '../streaming/travel.ts'
import type { ZoneGraph } from '../streaming/zone-graph.ts'
import { type ContentOptions, createZoneLoader, type ZoneLoader } from './load/zone-loader.ts'
import { type ManifestSource, openManifestSource } from './manifest-source.ts'

export interface SessionOptions extends Omit<ContentOptions, 'urlOf' | 'manifest' | 'retrier' | 'onFailure'> {
  stream: boolean
  invalidate(): void
}

/** One baked world that is open. A page has one, or two while it changes worlds. */
export interface LoadedWorld extends ManifestSource {
  readonly content: ZoneLoader
  readonly triggers: Triggers
  /** Null until the index has come. */
  readonly core: { streamer: Streamer; traveller: Traveller } | null
  /** From now on, tells the app what happens in it, and first what has happened so far. */
  publish(store: WorldStore, events: Emitter<WorldEvents>): void
  pin(zone: string): () => void
  retry(): void
  dispose(): void
}

export function loadWorld(source: string, { stream, invalidate, ...options }: SessionOptions): LoadedWorld {
  const life = new AbortController()
  const store = createWorldStore()
  const own = createEmitter<WorldEvents>(reportError)
  const backlog: ((to: Emitter<WorldEvents>) => void)[] = []
  let audience: Emitter<WorldEvents> | null = null
  const events: Pick<Emitter<WorldEvents>, 'on' | 'emit'> = {
    on: own.on,
    emit(name, event) {
      own.emit(name, event)
      if (audience) audience.emit(name, event)
      else backlog.push((to) => to.emit(name, event))
    },
  }
  const connection = openManifestSource({ source, events, signal: life.signal, onGraph })
  const { urlOf, retrier, report } = connection
  const triggers = createSensors(options.engine)
  let core: LoadedWorld['core'] = null
  const manifest: ContentOptions['manifest'] = () => core?.streamer.graph.manifest
  const content = createZoneLoader({ ...options, urlOf, retrier, onFailure: report, manifest })

  function onGraph(graph: ZoneGraph): void {
    invalidate()
    if (core) core.streamer.replace(graph)
    else {
      const streamer = createStreamer({ graph, load: content.load, triggers, store, events, stream })
      core = { streamer, traveller: createTraveller(streamer, locate, content.isSolid) }
    }
  }

  /** Looks an id up in whichever graph is current at each try. */
  const locate: Locate = (id, givesUp) =>
    retrier.persist(
      async () => core?.streamer.graph.locate(id),
      (error, failures) => {
        report(id, error, failures)
        if (givesUp(failures)) throw error
      },
    )

  const { signal } = life
  options.renderer.domElement.addEventListener('webglcontextrestored', () => core?.streamer.rewarm(), { signal })

  return {
    ...connection,
    content,
    triggers,
    get core() {
      return core
    },
    publish(to, listeners) {
      function mirror(): void {
        const { occupied, zones, scene, memoryMB } = store.getState()
        to.setState({ occupied, zones, scene, memoryMB })
      }
      mirror()
      store.subscribe(mirror)
      audience = listeners
      for (const send of backlog.splice(0)) send(listeners)
    },
    pin(zone) {
      let unpin: (() => void) | null = () => {}
      void connection.opened
        .then(async () => {
          const address = await locate(zone, () => !unpin)
          if (!address) throw new Error(`This world has no zone "${zone}".`)
          if (unpin && core) unpin = core.streamer.pin(address)
          invalidate()
        })
        .catch((error: unknown) => unpin && report(zone, asError(error), 1))
      return () => {
        unpin?.()
        unpin = null
        invalidate()
      }
    },
    retry() {
      retrier.hurry()
      core?.streamer.retry()
    },
    dispose() {
      life.abort()
      core?.traveller.dispose()
      core?.streamer.dispose()
      content.dispose()
    },
  }
}
