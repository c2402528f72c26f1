import type { Emitter } from '../streaming/events.ts'
import { createRetrier, hasLasted, type Retrier } from '../streaming/retry.ts'
import { failureOf, type WorldEvents } from '../streaming/store.ts'
import type { ZoneGraph } from '../streaming/zone-graph.ts'
import { openIndex, type WorldIndex } from './open-index.ts'

/** A world's tie to its server: it opens the index, and follows it to each new deployment. */
export interface ManifestSource extends Pick<WorldIndex, 'url' | 'urlOf'> {
  /** Resolves once the first graph has been handed over, however many tries that takes, or the world is closed. */
  readonly opened: Promise<void>
  readonly retrier: Retrier
  /** Why the index has not come, once that has lasted. */
  failure(): Error | null
  report(zone: string | null, error: Error, failures: number): void
}

export interface ManifestSourceOptions {
  source: string
  events: Pick<Emitter<WorldEvents>, 'on' | 'emit'>
  signal: AbortSignal
  onGraph(graph: ZoneGraph): void
}

export function openManifestSource({ source, events, signal, onGraph }: ManifestSourceOptions): ManifestSource {
  const retrier = createRetrier()
  const report: ManifestSource['report'] = (zone, error, failures) =>
    signal.aborted ? undefined : events.emit('error', failureOf(zone, error, failures))
  const index = openIndex(source, (error, failures) => report(null, error, failures))
  let live: string | undefined
  let failure: Error | null = null
  let checks: { running: Promise<void>; queued: boolean } = { running: Promise.resolve(), queued: false }

  async function refresh(): Promise<void> {
    const graph = await index.refresh(signal)
    if (!graph || signal.aborted) return
    live = graph.manifest.live
    onGraph(graph)
  }

  /** Picks up a rebaked world, one check at a time. If that fails, the one that is running serves on. */
  function recheck(): void {
    if (checks.queued) return
    const running = checks.running.then(() => {
      checks.queued = false
      return refresh().catch(() => {})
    })
    checks = { running, queued: true }
  }

  async function open(): Promise<void> {
    await retrier.persist(refresh, (error, failures) => {
      if (hasLasted({ failures })) failure = error
      report(null, error, failures)
    })
    failure = null
    // Any failure may mean that a new deployment has removed the files that this manifest names.
    events.on('error', recheck)
    const url = live && new URL(live, index.url)
    if (url) void import('./follow-dev-server.ts').then(({ followDevServer }) => followDevServer(url, recheck, signal))
  }

  const closed = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()))
  return {
    url: index.url,
    urlOf: index.urlOf,
    opened: Promise.race([open(), closed]),
    retrier,
    report,
    failure: () => failure,
  }
}
