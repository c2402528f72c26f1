import type { IncomingMessage, ServerResponse } from 'node:http'
import { basename, dirname, resolve } from 'node:path'
import { watch } from 'chokidar'
import sirv from 'sirv'
import { type BakedWorld, type BakeOptions, bakeWorld } from '../../bake/bake-world.ts'
import { modesBeside } from '../../bake/modes/find-modes.ts'
import { isInside } from '../../bake/sources.ts'
import { summarise } from '../../bake/summary.ts'
import { FILES_FOLDER, FORMAT_VERSION, MANIFEST_FILE, type Manifest } from '../../format/manifest.ts'
import { writeManifest } from '../../format/manifest-file.ts'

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
/** An exporter writes a file in pieces, and a .gltf as several files. */
const QUIET_MS = 150

/** What a page gets while no bake has ever succeeded: it opens, shows the faults, and waits for their mending. */
const EMPTY: Manifest = {
  seamwalk: FORMAT_VERSION,
  settings: { horizon: 1, closeUpRange: 1, exitDelay: 0, memoryMB: 1 },
  start: null,
  lights: { point: 0, spot: 0, directional: 0 },
  pages: [],
  directory: [],
}

export function createLiveWorld({ log, onBaked, ...options }: LiveWorldOptions): LiveWorld {
  const source = resolve(options.source)
  const modes = resolve(options.modes ?? modesBeside(source) ?? source)
  const listeners = new Set<ServerResponse>()
  let world: { manifest: Manifest; serve?: ReturnType<typeof sirv> } = { manifest: EMPTY }
  let faults: string[] = []
  let inputs = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  const tell = (response: ServerResponse): boolean => response.write(`data: ${JSON.stringify({ faults })}\n\n`)

  async function bake(): Promise<void> {
    try {
      const baked = await bakeWorld({ ...options, tolerant: true })
      for (const line of summarise(baked, { onlyChanged: world.serve !== undefined })) log(line)
      const forever = (response: ServerResponse): unknown =>
        response.setHeader('Cache-Control', 'max-age=31536000, immutable')
      world = { manifest: baked.manifest, serve: sirv(baked.store, { dev: true, extensions: [], setHeaders: forever }) }
      faults = baked.faults
      inputs = new Set(baked.inputs.flatMap((path) => [path, dirname(path)]))
      watcher.add(baked.inputs.filter((path) => !isInside(source, path)))
      onBaked?.(baked)
    } catch (error) {
      faults = [(error as Error).message]
    }
    for (const fault of faults) log(`error: ${fault}`)
    listeners.forEach(tell)
  }

  // The parent is watched, so that a folder which is made, or replaced, later is seen too.
  const isWanted = (path: string): boolean =>
    path === dirname(source) ||
    inputs.has(path) ||
    ((isInside(source, path) || isInside(modes, path)) &&
      (path === source || !/^(\.|node_modules$)/.test(basename(path))) &&
      !options.skip?.some((each) => isInside(each, path)))
  const watcher = watch([dirname(source), ...(options.modes ? [modes] : [])], {
    ignoreInitial: true,
    ignored: (path) => !isWanted(resolve(path)),
    awaitWriteFinish: { stabilityThreshold: QUIET_MS, pollInterval: 50 },
  })
  let baking = new Promise<void>((ready) => watcher.once('ready', ready)).then(bake)
  const opened = baking
  watcher.on('error', (error) => log(`warning: changes cannot be followed: ${(error as Error).message}`))
  watcher.on('all', () => {
    clearTimeout(timer)
    timer = setTimeout(() => {
      baking = baking.then(bake)
    }, QUIET_MS)
  })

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
      tell(response)
    } else if (world.serve && path.startsWith(`/${FILES_FOLDER}/`)) {
      request.url = path.slice(FILES_FOLDER.length + 1)
      world.serve(request, response)
    } else response.writeHead(404).end()
  }

  return {
    opened,
    handle: (request, response) => void handle(request, response),
    async dispose() {
      clearTimeout(timer)
      for (const response of listeners) response.end()
      await baking
      await watcher.close()
    },
  }
}
