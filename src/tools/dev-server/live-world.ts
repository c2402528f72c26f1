import type { IncomingMessage, ServerResponse } from 'node:http'
import sirv from 'sirv'
import { type BakedWorld, type BakeOptions, bakeWorld } from '../../bake/bake-world.ts'
import { printableLines } from '../../bake/printable.ts'
import { summarise } from '../../bake/summary.ts'
import { FILES_FOLDER, FORMAT_VERSION, MANIFEST_FILE, type Manifest } from '../../format/manifest.ts'
import { writeManifest } from '../../format/manifest-file.ts'
import { watchSources } from './watch-sources.ts'

export interface LiveWorldOptions extends Omit<BakeOptions, 'tolerant'> {
  log(line: string): void
  onBaked?(world: BakedWorld): void
}

/** A source that is baked again whenever it changes, and served with a stream of those changes. */
export interface LiveWorld {
  /** Resolves after the first bake, whatever came of it. */
  readonly opened: Promise<void>
  /** Answers a request whose URL is relative to the world's folder. */
  handle(request: IncomingMessage, response: ServerResponse): void
  dispose(): Promise<void>
}

const EVENTS = 'events'

/** What a page gets while no bake has ever succeeded: it opens, shows the faults, and waits until they are fixed. */
const EMPTY: Manifest = {
  seamwalk: FORMAT_VERSION,
  settings: { horizon: 1, closeUpRange: 1, exitDelay: 0 },
  start: null,
  lights: { point: 0, spot: 0, directional: 0 },
  pages: [],
  directory: [],
}

/** Serves a store's files, which never change, since they are named by their content. */
function serveStore(folder: string): ReturnType<typeof sirv> {
  return sirv(folder, {
    dev: true,
    extensions: [],
    setHeaders: (response) => response.setHeader('Cache-Control', 'max-age=31536000, immutable'),
  })
}

export function createLiveWorld({ log, onBaked, ...options }: LiveWorldOptions): LiveWorld {
  const listeners = new Set<ServerResponse>()
  let world: { manifest: Manifest; serve?: ReturnType<typeof sirv> } = { manifest: EMPTY }
  let faults: string[] = []

  const watcher = watchSources(options, {
    onChange() {
      baking = baking.then(bake)
    },
    onError: (error) => log(`warning: changes cannot be followed: ${printableLines(error.message)}`),
  })
  const opened = watcher.ready.then(bake)
  let baking = opened

  function notify(response: ServerResponse): void {
    response.write(`data: ${JSON.stringify({ faults })}\n\n`)
  }

  async function bake(): Promise<void> {
    try {
      const baked = await bakeWorld({ ...options, tolerant: true })
      for (const line of summarise(baked, { onlyChanged: world.serve !== undefined })) log(line)
      world = { manifest: baked.manifest, serve: serveStore(baked.store) }
      faults = baked.faults
      watcher.setInputs(baked.inputs)
      onBaked?.(baked)
    } catch (error) {
      faults = [(error as Error).message]
    }
    for (const fault of faults) log(`error: ${printableLines(fault)}`)
    listeners.forEach(notify)
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await opened
    const [path] = (request.url ?? '').split('?')
    if (path === `/${MANIFEST_FILE}`) {
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-cache' })
      response.end(writeManifest({ ...world.manifest, live: EVENTS }))
    } else if (path === `/${EVENTS}`) {
      response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' })
      response.on('close', () => listeners.delete(response))
      listeners.add(response)
      notify(response)
    } else if (world.serve && path.startsWith(`/${FILES_FOLDER}/`)) {
      request.url = path.slice(FILES_FOLDER.length + 1)
      world.serve(request, response)
    } else response.writeHead(404).end()
  }

  return {
    opened,
    handle,
    async dispose() {
      watcher.cancelPending()
      for (const response of listeners) response.end()
      // A bake that is under way adds its inputs to the watcher, which would open it again.
      await baking
      await watcher.dispose()
    },
  }
}
