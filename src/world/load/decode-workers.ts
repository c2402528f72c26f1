import { type Remote, releaseProxy, transfer, wrap } from 'comlink'
import type { ImageOptions } from '../../decode/decode-image.ts'
import type { Ktx2Support } from '../../decode/decode-ktx2.ts'
import type { CollidersPayload, ImagePayload, ModelPayload } from '../../decode/payload.ts'
import type { DecodeService, FileSource } from '../../decode/service.ts'
import type { Manifest } from '../../format/manifest.ts'
import { hashOf } from '../../format/names.ts'
import type { LateBackend } from '../../render/late-backend.ts'
import { unlessAborted } from '../../tasks/unless-aborted.ts'
import { createDefaultWorker, workerCount } from './create-worker.ts'
import { formatOfPreview, loadDecoder } from './image-decoders.ts'
import type { Preloaded } from './preload.ts'

export interface DecodeWorkersOptions {
  urlOf(file: string): string
  transcoder(): Manifest['transcoder']
  backend: Pick<LateBackend, 'compressedFormats'>
  createWorker?: () => Worker
  preloaded: Preloaded
  /** The most that is kept between visits. */
  cacheLimitMB(): number
}

/** A worker with work to do that has not answered this many pings in a row is taken for dead. */
const PING = { everyMs: 1000, mostMissed: 20 }
/** A smaller buffer is not worth a message. */
const LEAST_DISCARDED_BYTES = 2 ** 18

interface RunningWorker {
  worker: Worker
  service: Remote<DecodeService>
  /** The rejections of the calls in progress. A call to a dead worker would otherwise wait for ever. */
  calls: Set<(error: Error) => void>
  missedPings: number
  isAskedForProgress: boolean
  /** What it was last told. */
  cacheMB: number
  /** Aborts when it is terminated, which removes its listeners. */
  lifetime: AbortController
}

type Call<Result> = (service: Remote<DecodeService>, id: number) => Promise<Result>
type FileCall<Result> = (service: Remote<DecodeService>, id: number, source: FileSource) => Promise<Result>

/** The page's end of the workers. Each call rejects as soon as its signal aborts. */
export class DecodeWorkers {
  readonly #options: DecodeWorkersOptions
  readonly #workers = new Set<RunningWorker>()
  #nextId = 0
  /** By URL. Null while progress is not tracked. */
  #receivedBytes: Map<string, number> | null = null
  readonly #pingTimer: ReturnType<typeof setInterval>

  constructor(options: DecodeWorkersOptions) {
    this.#options = options
    const { preloaded } = options
    for (const worker of preloaded.workers) {
      if (options.createWorker) worker.terminate()
      else this.#spawn(worker)
    }
    // Started at once: their script loads while the index does, and a new deployment may later take it away.
    while (this.#workers.size < workerCount()) this.#spawn()
    this.#pingTimer = setInterval(() => {
      for (const running of this.#busyWorkers()) void this.#ping(running)
    }, PING.everyMs)
  }

  model(file: string, signal: AbortSignal): Promise<ModelPayload> {
    return this.#decode(file, signal, (service, id, source) => service.model(id, source))
  }

  colliders(file: string, signal: AbortSignal): Promise<CollidersPayload> {
    return this.#decode(file, signal, (service, id, source) => service.colliders(id, source))
  }

  image(file: string, imageOptions: Omit<ImageOptions, 'ktx2' | 'wasm'>, signal: AbortSignal): Promise<ImagePayload> {
    return this.#decode<ImagePayload>(file, signal, async (service, id, source) => {
      const wasm = await loadDecoder(file.split('.')[1])
      signal.throwIfAborted()
      return service.image(id, source, { ...imageOptions, wasm, ktx2: this.#ktx2SupportFor(file) })
    })
  }

  preview(
    base64: string,
    imageOptions: Omit<ImageOptions, 'ktx2' | 'wasm'>,
    signal: AbortSignal,
  ): Promise<ImagePayload> {
    return this.#call<ImagePayload>(signal, async (service) =>
      service.preview(base64, { ...imageOptions, wasm: await loadDecoder(formatOfPreview(base64)) }),
    )
  }

  cached(file: string, signal: AbortSignal): Promise<Blob | undefined> {
    return this.#call(signal, (service) => service.cached(file))
  }

  keep(file: string, signal: AbortSignal): Promise<void> {
    return this.#call(signal, (service, id) => service.keep(id, this.#options.urlOf(file)))
  }

  /**
   * Hands an image's large buffers back to a worker, which leaves it empty. As garbage on the page, they would set off major
   * collections, and to free them there takes milliseconds too.
   */
  discard({ mipmaps }: ImagePayload): void {
    const buffers = new Set(mipmaps.map(({ data }) => data.buffer as ArrayBuffer))
    const large = [...buffers].filter(({ byteLength }) => byteLength >= LEAST_DISCARDED_BYTES)
    const [first] = this.#workers
    if (large.length > 0) void first?.service.discard(transfer(large, large))
  }

  /** While it is on, asks the workers how far their downloads are. Call it in each frame. */
  trackProgress(isOn: boolean): void {
    this.#receivedBytes = isOn ? (this.#receivedBytes ?? new Map()) : null
    if (!this.#receivedBytes) return
    for (const running of this.#busyWorkers())
      if (!running.isAskedForProgress) void this.#askForProgress(running, this.#receivedBytes)
  }

  /** The bytes of a file that have come since tracking went on; Infinity once all have. */
  bytesReceived(file: string): number {
    return this.#receivedBytes?.get(this.#options.urlOf(file)) ?? this.#options.preloaded.startFiles.bytesReceived(file)
  }

  dispose(): void {
    clearInterval(this.#pingTimer)
    for (const running of this.#workers) this.#terminate(running, 'The world was closed.')
  }

  #terminate(running: RunningWorker, reason: string): void {
    this.#workers.delete(running)
    // Comlink holds a worker until its proxy is collected, so neither a listener nor a call may lead back to that.
    running.lifetime.abort()
    running.service[releaseProxy]()
    running.worker.terminate()
    for (const reject of running.calls) reject(new Error(reason))
  }

  #spawn(worker: Worker = (this.#options.createWorker ?? createDefaultWorker)()): RunningWorker {
    const running: RunningWorker = {
      worker,
      service: wrap(worker),
      calls: new Set(),
      missedPings: 0,
      isAskedForProgress: false,
      cacheMB: 0,
      lifetime: new AbortController(),
    }
    const onError = (event: ErrorEvent): void => {
      event.preventDefault()
      this.#terminate(running, `Seamwalk's worker failed: ${event.message ?? 'its script could not be loaded'}.`)
    }
    worker.addEventListener('error', onError, { signal: running.lifetime.signal })
    this.#workers.add(running)
    return running
  }

  async #ping(running: RunningWorker): Promise<void> {
    running.missedPings++
    if (running.missedPings > PING.mostMissed) return this.#terminate(running, "Seamwalk's worker stopped answering.")
    await running.service.ping()
    running.missedPings = 0
  }

  async #askForProgress(running: RunningWorker, counts: Map<string, number>): Promise<void> {
    running.isAskedForProgress = true
    for (const [url, count] of await running.service.received()) counts.set(url, Math.max(count, counts.get(url) ?? 0))
    running.isAskedForProgress = false
  }

  #busyWorkers(): RunningWorker[] {
    return [...this.#workers].filter(({ calls }) => calls.size > 0)
  }

  /** All files of one pack go to one worker, which then fetches it once. Others go to the least busy. */
  #workerFor(source?: FileSource): RunningWorker {
    const workers = [...this.#workers]
    if (workers.length === 0) return this.#spawn()
    if (typeof source === 'string' && source.includes('#'))
      return workers[hashOf(source.split('#')[0]) % workers.length]
    return workers.sort((a, b) => a.calls.size - b.calls.size)[0]
  }

  #call<Result>(signal: AbortSignal, start: Call<Result>, source?: FileSource): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const running = this.#workerFor(source)
      const { service, calls, lifetime } = running
      const cacheMB = this.#options.cacheLimitMB()
      if (cacheMB !== running.cacheMB) void service.setCacheMB(cacheMB)
      running.cacheMB = cacheMB
      const id = this.#nextId++
      function abort(): void {
        void service.cancel(id)
        reject(signal.reason)
      }
      calls.add(reject)
      signal.addEventListener('abort', abort, { signal: lifetime.signal })
      start(service, id)
        .then(resolve, reject)
        .finally(() => {
          calls.delete(reject)
          signal.removeEventListener('abort', abort)
        })
    })
  }

  async #decode<Result>(file: string, signal: AbortSignal, start: FileCall<Result>): Promise<Result> {
    const { urlOf } = this.#options
    const packed = await unlessAborted(this.#options.preloaded.startFiles.take(file), signal)
    const source = packed ? transfer({ file, bytes: packed }, [packed.buffer]) : urlOf(file)
    const result = await this.#call(signal, (service, id) => start(service, id, source), source)
    this.#receivedBytes?.set(urlOf(file), Infinity)
    return result
  }

  #ktx2SupportFor(file: string): Ktx2Support | undefined {
    const { transcoder, urlOf, backend } = this.#options
    const files = transcoder()
    if (!files || !file.endsWith('.ktx2')) return undefined
    return { script: urlOf(files.script), wasm: urlOf(files.wasm), formats: backend.compressedFormats() }
  }
}
