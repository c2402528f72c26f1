import { type Remote, wrap } from 'comlink'
import type { WebGLRenderer } from 'three'
import type { Ktx2Support } from '../../decode/decode-image.ts'
import type { ImagePayload, ModelPayload } from '../../decode/payload.ts'
import type { DecodeService } from '../../decode/service.ts'
import type { Manifest } from '../../format/manifest.ts'

/** The page's end of the workers. Each call rejects as soon as its signal aborts. */
export interface Decoders {
  model(file: string, signal: AbortSignal): Promise<ModelPayload>
  image(file: string, signal: AbortSignal): Promise<ImagePayload>
  preview(base64: string, signal: AbortSignal): Promise<ImagePayload>
  /** While `on`, asks the workers how far their downloads are. Call it in each frame. */
  meter(on: boolean): void
  /** The bytes of a file that have come since the meter went on; Infinity once all have. */
  received(file: string): number
  dispose(): void
}

export interface DecoderOptions {
  urlOf(file: string): string
  transcoder(): Manifest['transcoder']
  renderer: WebGLRenderer
  createWorker?: () => Worker
}

// Bundlers find the worker only in exactly this form.
const defaultWorker = (): Worker => new Worker(new URL('../../decode-worker.js', import.meta.url), { type: 'module' })

/** A worker with work to do that has not answered for this many pings in a row is taken for dead. */
const WATCH = { everyMs: 1000, misses: 20 }

interface Hand {
  worker: Worker
  service: Remote<DecodeService>
  /** The rejections of the calls in progress. A call to a dead worker would otherwise wait for ever. */
  calls: Set<(error: Error) => void>
  unanswered: number
}

/** The compressed formats to transcode to, as three's KTX2Loader names them. */
function formatsOf({ extensions }: WebGLRenderer): Ktx2Support['formats'] {
  const has = (name: string): boolean => extensions.has(`WEBGL_compressed_texture_${name}`)
  const [dxt, bptc] = [has('s3tc') && has('s3tc_srgb'), extensions.has('EXT_texture_compression_bptc')]
  // Desktop drivers that also offer the mobile formats may only emulate them, slowly.
  const mobile = !(dxt && bptc)
  return {
    astcSupported: mobile && has('astc'),
    astcHDRSupported: false,
    etc1Supported: mobile && has('etc1'),
    etc2Supported: mobile && has('etc'),
    dxtSupported: dxt,
    bptcSupported: bptc,
    pvrtcSupported: has('pvrtc'),
  }
}

export const closeImage = (image: ImagePayload): void => ('bitmap' in image ? image.bitmap.close() : undefined)

export function createDecoders({
  urlOf,
  transcoder,
  renderer,
  createWorker = defaultWorker,
}: DecoderOptions): Decoders {
  const hands = new Set<Hand>()
  let nextId = 0
  let meter: { counts: Map<string, number>; asking: Set<Hand> } | null = null

  function terminate(hand: Hand, why: string): void {
    hands.delete(hand)
    hand.worker.terminate()
    for (const reject of hand.calls) reject(new Error(why))
  }
  function spawn(): Hand {
    const worker = createWorker()
    const hand: Hand = { worker, service: wrap(worker), calls: new Set(), unanswered: 0 }
    worker.addEventListener('error', (event) => {
      event.preventDefault()
      terminate(hand, `Seamwalk's worker failed: ${event.message ?? 'its script could not be loaded'}.`)
    })
    hands.add(hand)
    return hand
  }
  // Started at once: their script loads while the index does, and a new deployment may later take it away.
  spawn()
  if (navigator.hardwareConcurrency > 3) spawn()
  const watch = setInterval(() => {
    for (const hand of hands) {
      if (hand.calls.size === 0) continue
      if (++hand.unanswered > WATCH.misses) terminate(hand, "Seamwalk's worker stopped answering.")
      else void hand.service.ping().then(() => Object.assign(hand, { unanswered: 0 }))
    }
  }, WATCH.everyMs)

  function call<Result>(
    signal: AbortSignal,
    start: (service: Remote<DecodeService>, id: number) => Promise<Result>,
    discard?: (late: Result) => void,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const [idlest] = [...hands].sort((a, b) => a.calls.size - b.calls.size)
      const hand = idlest ?? spawn()
      const id = nextId++
      function abort(): void {
        void hand.service.cancel(id)
        reject(signal.reason)
      }
      hand.calls.add(reject)
      signal.addEventListener('abort', abort)
      start(hand.service, id)
        .then((result) => (signal.aborted ? discard?.(result) : resolve(result)), reject)
        .finally(() => {
          hand.calls.delete(reject)
          signal.removeEventListener('abort', abort)
        })
    })
  }

  function ktx2For(file: string): Ktx2Support | null {
    const files = transcoder()
    return files && file.endsWith('.ktx2')
      ? { script: urlOf(files.script), wasm: urlOf(files.wasm), formats: formatsOf(renderer) }
      : null
  }
  function fetched<Result>(file: string, result: Promise<Result>): Promise<Result> {
    result.then(
      () => meter?.counts.set(urlOf(file), Infinity),
      () => {},
    )
    return result
  }
  return {
    meter(on) {
      meter = on ? (meter ?? { counts: new Map(), asking: new Set() }) : null
      if (!meter) return
      const { counts, asking } = meter
      for (const hand of hands) {
        if (hand.calls.size === 0 || asking.has(hand)) continue
        asking.add(hand)
        void hand.service.received().then((now) => {
          asking.delete(hand)
          for (const [url, count] of now) counts.set(url, Math.max(count, counts.get(url) ?? 0))
        })
      }
    },
    received: (file) => meter?.counts.get(urlOf(file)) ?? 0,
    model: (file, signal) =>
      fetched(
        file,
        call(signal, (service, id) => service.model(id, urlOf(file))),
      ),
    image: (file, signal) =>
      fetched(
        file,
        call(
          signal,
          (service, id) => service.image(id, urlOf(file), ktx2For(file)) as Promise<ImagePayload>,
          closeImage,
        ),
      ),
    preview: (base64, signal) =>
      call(signal, (service) => service.preview(base64) as Promise<ImagePayload>, closeImage),
    dispose() {
      clearInterval(watch)
      for (const hand of hands) terminate(hand, 'The world was closed.')
    },
  }
}
