import { existsSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { join } from 'node:path'
import sirv from 'sirv'
import { type BakedWorld, type BakeOptions, noModelsIn, type PartialWorld } from '../../bake/bake-world.ts'
import { printableLines } from '../../bake/printable.ts'
import { noSuchSource } from '../../bake/sources.ts'
import { summarise } from '../../bake/summary.ts'
import { FILES_FOLDER, FORMAT_VERSION, MANIFEST_FILE, type Manifest } from '../../format/manifest.ts'
import { writeManifest } from '../../format/manifest-file.ts'
import { bakeInUpdates } from './bake-in-updates.ts'
import { PendingImages } from './pending-images.ts'
import { noticesOfUnreadFiles } from './unread-files.ts'
import { watchSources } from './watch-sources.ts'

export interface LiveBakeOptions
  extends Omit<BakeOptions, 'tolerant' | 'defersKtx2' | 'onPartial' | 'earlier' | 'onZonesBaked' | 'signal'> {
  log(line: string): void
  onBaked?(world: BakedWorld): void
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

/** A source that is baked again whenever it changes, and served with a stream of those changes. */
export class LiveWorld {
  /** Resolves once there is something to serve: after the first bake, whatever came of it, or early in a long one. */
  readonly opened: Promise<void>
  readonly #options: LiveBakeOptions
  readonly #listeners = new Set<ServerResponse>()
  #world = NOT_BAKED
  #faults: string[] = []
  #notices: string[] = []
  #restoring: Promise<void> | null = null
  readonly #watcher: ReturnType<typeof watchSources>
  readonly #pendingImages: PendingImages
  #isSwapQueued = false
  /** Ends when the last bake has something to show. Its second update holds no later bake back. */
  #baking: Promise<void>
  #secondUpdates: Promise<unknown> = Promise.resolve()
  /** The bake that is shown, and what drops its second update. */
  #shown: { baked: BakedWorld; abort: AbortController } | null = null
  #onServed = (): void => {}

  constructor(options: LiveBakeOptions) {
    this.#options = options
    const { log } = options
    this.#watcher = watchSources(options, {
      onChange: () => {
        this.#baking = this.#baking.then(() => this.#bake())
      },
      onError: (error) => log(`warning: changes cannot be followed: ${printableLines(error.message)}`),
    })
    this.#pendingImages = new PendingImages({ ...options, onEncoded: () => this.#swapImages() })
    this.#baking = this.#watcher.ready.then(() => this.#bake())
    this.opened = new Promise((resolve) => {
      this.#onServed = resolve
    })
  }

  get site(): Manifest['site'] {
    return this.#world.manifest.site
  }

  /** Answers a request whose URL is relative to the world's folder. */
  readonly handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    await this.opened
    const [path] = (request.url ?? '').split('?')
    if (path === `/${MANIFEST_FILE}`) {
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-cache' })
      response.end(writeManifest(this.#manifestToServe()))
    } else if (path === `/${EVENTS}`) {
      response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' })
      response.on('close', () => this.#listeners.delete(response))
      this.#listeners.add(response)
      this.#notify(response)
    } else if (this.#world.files && path.startsWith(`/${FILES_FOLDER}/`)) {
      request.url = path.slice(FILES_FOLDER.length + 1)
      await this.#restoreIfMissing(request.url.slice(1))
      this.#world.files.serve(request, response)
    } else response.writeHead(404).end()
  }

  async dispose(): Promise<void> {
    this.#watcher.cancelPending()
    for (const response of this.#listeners) response.end()
    await this.#pendingImages.dispose()
    // A bake that is under way adds its inputs to the watcher, which would open it again.
    await this.#baking
    this.#shown?.abort.abort()
    await this.#secondUpdates
    await this.#watcher.dispose()
  }

  #serve({ manifest, files, store: folder }: PartialWorld): void {
    this.#world = { manifest, files: { names: new Set(files), folder, serve: serveStore(folder) } }
  }

  /** A page that has a world keeps that until the next is whole. */
  #onPartial(partial: PartialWorld): void {
    if (this.#world !== NOT_BAKED) return
    this.#serve(partial)
    this.#onServed()
  }

  /** One bake serves for all files whose images are encoded before it begins. */
  #swapImages(): void {
    if (this.#isSwapQueued) return
    this.#isSwapQueued = true
    this.#baking = this.#baking.then(() => {
      this.#isSwapQueued = false
      return this.#bake()
    })
  }

  #notify(response: ServerResponse): void {
    const progress = this.#world.manifest.partial && !this.#shown && this.#faults.length === 0 ? [STILL_BAKING] : []
    response.write(`data: ${JSON.stringify({ faults: this.#faults, notices: [...progress, ...this.#notices] })}\n\n`)
  }

  #notifyAll(): void {
    for (const response of this.#listeners) this.#notify(response)
  }

  /** Serves a bake's first update, and sees to its second. */
  async #bakeAndFollowUp(inOneUpdate: boolean): Promise<BakedWorld> {
    const { log: _log, onBaked: _onBaked, onProgress, ...options } = this.#options
    const abort = new AbortController()
    const { first, second } = await bakeInUpdates({
      ...options,
      tolerant: true,
      defersKtx2: true,
      earlier: inOneUpdate ? undefined : this.#shown?.baked,
      signal: abort.signal,
      onProgress: (...progress) => abort.signal.aborted || onProgress?.(...progress),
      onPartial: (partial) => this.#onPartial(partial),
    })
    // Not sooner, since this bake might have failed.
    this.#shown?.abort.abort()
    this.#shown = { baked: first, abort }
    this.#serve(first)
    if (second) this.#secondUpdates = this.#serveSecond(second, abort, this.#secondUpdates)
    return first
  }

  /** Resolves once this bake has ended, and all `before` it. */
  async #serveSecond(second: Promise<BakedWorld>, abort: AbortController, before: Promise<unknown>): Promise<void> {
    const [result] = await Promise.allSettled([second])
    if (!abort.signal.aborted) {
      if (result.status === 'fulfilled') {
        this.#shown = { baked: result.value, abort }
        this.#serve(result.value)
      } else {
        this.#faults = [...this.#faults, (result.reason as Error).message]
        this.#options.log(`error: ${this.#faults.at(-1)}`)
      }
      this.#notifyAll()
    }
    await before
  }

  /** A project with no model yet is not at fault, so that is only a notice. */
  async #bakeAndServe(inOneUpdate: boolean): Promise<Messages> {
    if (this.#world === NOT_BAKED && !existsSync(this.#options.source))
      return { faults: [], notices: [noSuchSource(this.#options.source)] }
    const onlyChanged = this.#shown !== null
    const baked = await this.#bakeAndFollowUp(inOneUpdate)
    const isEmpty = baked.zones.length === 0 && baked.faults.length === 0
    if (!isEmpty) for (const line of summarise(baked, { onlyChanged })) this.#options.log(line)
    this.#watcher.setInputs(baked.inputs)
    this.#pendingImages.follow(baked)
    const messages = { faults: [...baked.faults], notices: isEmpty ? [noModelsIn(this.#options.source)] : [] }
    try {
      this.#options.onBaked?.(baked)
    } catch (error) {
      // The world is served all the same, so nothing is held back.
      messages.faults.push((error as Error).message)
    }
    return messages
  }

  async #bake({ inOneUpdate = false } = {}): Promise<void> {
    const { log } = this.#options
    const earlierNotices = this.#notices
    let unread: string[] = []
    try {
      unread = await noticesOfUnreadFiles(this.#options.source)
      const messages = await this.#bakeAndServe(inOneUpdate)
      this.#faults = messages.faults
      this.#notices = [...messages.notices, ...unread]
    } catch (error) {
      this.#faults = [`${(error as Error).message}\n${ALL_HELD_BACK}`]
      this.#notices = unread
    }
    for (const notice of this.#notices) if (!earlierNotices.includes(notice)) log(`warning: ${notice}`)
    for (const fault of this.#faults) log(`error: ${fault}`)
    this.#notifyAll()
    this.#onServed()
  }

  /** A world that has no zones because of a fault must not pass for an empty one. */
  #manifestToServe(): Manifest {
    const hasFailed = this.#world.manifest.start === null && this.#faults.length > 0
    return { ...this.#world.manifest, ...(hasFailed && { partial: true }), live: EVENTS }
  }

  /** The cache may be deleted at any time. A bake writes the same files again, under the same names. */
  async #restoreIfMissing(file: string): Promise<void> {
    const { files } = this.#world
    if (!files?.names.has(file) || existsSync(join(files.folder, file))) return
    if (!this.#restoring) {
      this.#baking = this.#baking.then(() => this.#bake({ inOneUpdate: true }))
      this.#restoring = this.#baking.finally(() => {
        this.#restoring = null
      })
    }
    await this.#restoring
  }
}
