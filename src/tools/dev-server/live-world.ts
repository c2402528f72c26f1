import { existsSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { join } from 'node:path'
import sirv from 'sirv'
import { type BakedWorld, type BakeOptions, bakeWorld, noModelsIn, type PartialWorld } from '../../bake/bake-world.ts'
import { DEFAULT_CACHE, openCacheStore } from '../../bake/cache.ts'
import { printableLines } from '../../bake/printable.ts'
import { noSuchSource } from '../../bake/sources.ts'
import { summarise } from '../../bake/summary.ts'
import { FILES_FOLDER, FORMAT_VERSION, MANIFEST_FILE, type Manifest } from '../../format/manifest.ts'
import { writeManifest } from '../../format/manifest-file.ts'
import { noticesOfUnreadFiles } from './unread-files.ts'
import { watchSources } from './watch-sources.ts'

export interface LiveWorldOptions extends Omit<BakeOptions, 'tolerant' | 'onPartial'> {
  log(line: string): void
  onBaked?(world: BakedWorld): void
}

/** A source that is baked again whenever it changes, and served with a stream of those changes. */
export interface LiveWorld {
  /** Resolves once there is something to serve: after the first bake, whatever came of it, or early in a long one. */
  readonly opened: Promise<void>
  /** Answers a request whose URL is relative to the world's folder. */
  handle(request: IncomingMessage, response: ServerResponse): void
  dispose(): Promise<void>
}

const EVENTS = 'events'
const STILL_BAKING = 'The rest of the world is still being baked, and appears by itself.'
const ALL_HELD_BACK = 'Until that is fixed, no other export or change is shown.'

/** What a page gets until a bake has succeeded: it opens, shows any faults, and waits. */
const EMPTY: Manifest = {
  seamwalk: FORMAT_VERSION,
  settings: { horizon: 1, closeUpRange: 1, exitDelay: 0 },
  start: null,
  lights: { point: 0, spot: 0, directional: 0 },
  pages: [],
  directory: [],
}

interface ServedWorld {
  manifest: Manifest
  files?: { names: Set<string>; folder: string; serve: ReturnType<typeof sirv> }
}

/** What a page shows over the world. */
interface Messages {
  faults: string[]
  notices: string[]
}

const NOT_BAKED: ServedWorld = { manifest: EMPTY }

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
  let world = NOT_BAKED
  let faults: string[] = []
  let notices: string[] = []
  let restoring: Promise<void> | null = null

  const watcher = watchSources(options, {
    onChange() {
      baking = baking.then(bake)
    },
    onError: (error) => log(`warning: changes cannot be followed: ${printableLines(error.message)}`),
  })
  let baking = watcher.ready.then(bake)
  let onServed = (): void => {}
  const opened = new Promise<void>((resolve) => {
    onServed = resolve
  })

  function serve({ manifest, files, store: folder }: PartialWorld): void {
    world = { manifest, files: { names: new Set(files), folder, serve: serveStore(folder) } }
  }

  /** A page that has a world keeps that until the next is whole. */
  function onPartial(partial: PartialWorld): void {
    if (world !== NOT_BAKED) return
    serve(partial)
    onServed()
  }

  function notify(response: ServerResponse): void {
    const progress = world.manifest.partial && faults.length === 0 ? [STILL_BAKING] : []
    response.write(`data: ${JSON.stringify({ faults, notices: [...progress, ...notices] })}\n\n`)
  }

  /** A bake whose cache was deleted under it has failed or lacks files, through no fault of the source. */
  async function bakeWhole(): Promise<BakedWorld> {
    const store = openCacheStore(options.cache ?? DEFAULT_CACHE, options.source)
    const sentinel = store.put('', 'memo')
    const attempt = bakeWorld({ ...options, tolerant: true, onPartial })
    await Promise.allSettled([attempt])
    return store.has(sentinel) ? attempt : bakeWhole()
  }

  /** A project with no model yet is not at fault, so that is only a notice. */
  async function bakeAndServe(): Promise<Messages> {
    if (world === NOT_BAKED && !existsSync(options.source))
      return { faults: [], notices: [noSuchSource(options.source)] }
    const baked = await bakeWhole()
    const onlyChanged = world !== NOT_BAKED && !world.manifest.partial
    const isEmpty = baked.zones.length === 0 && baked.faults.length === 0
    if (!isEmpty) for (const line of summarise(baked, { onlyChanged })) log(line)
    serve(baked)
    watcher.setInputs(baked.inputs)
    const messages = { faults: [...baked.faults], notices: isEmpty ? [noModelsIn(options.source)] : [] }
    try {
      onBaked?.(baked)
    } catch (error) {
      // The world is served all the same, so nothing is held back.
      messages.faults.push((error as Error).message)
    }
    return messages
  }

  async function bake(): Promise<void> {
    const earlierNotices = notices
    let unread: string[] = []
    try {
      unread = await noticesOfUnreadFiles(options.source)
      const messages = await bakeAndServe()
      faults = messages.faults
      notices = [...messages.notices, ...unread]
    } catch (error) {
      faults = [`${(error as Error).message}\n${ALL_HELD_BACK}`]
      notices = unread
    }
    for (const notice of notices) if (!earlierNotices.includes(notice)) log(`warning: ${notice}`)
    for (const fault of faults) log(`error: ${fault}`)
    listeners.forEach(notify)
    onServed()
  }

  /** A world that has no zones because of a fault must not pass for an empty one. */
  function manifestToServe(): Manifest {
    const hasFailed = world.manifest.start === null && faults.length > 0
    return { ...world.manifest, ...(hasFailed && { partial: true }), live: EVENTS }
  }

  /** The cache may be deleted at any time. A bake writes the same files again, under the same names. */
  async function restoreIfMissing(file: string): Promise<void> {
    const { files } = world
    if (!files?.names.has(file) || existsSync(join(files.folder, file))) return
    if (!restoring) {
      baking = baking.then(bake)
      restoring = baking.finally(() => {
        restoring = null
      })
    }
    await restoring
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await opened
    const [path] = (request.url ?? '').split('?')
    if (path === `/${MANIFEST_FILE}`) {
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-cache' })
      response.end(writeManifest(manifestToServe()))
    } else if (path === `/${EVENTS}`) {
      response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' })
      response.on('close', () => listeners.delete(response))
      listeners.add(response)
      notify(response)
    } else if (world.files && path.startsWith(`/${FILES_FOLDER}/`)) {
      request.url = path.slice(FILES_FOLDER.length + 1)
      await restoreIfMissing(request.url.slice(1))
      world.files.serve(request, response)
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
