import { transfer } from 'comlink'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { decompress } from '../format/compression.ts'
import { bytesOfBase64 } from './base64.ts'
import type { DracoModule } from './decode-draco.ts'
import { createImageDecoder, type ImageOptions } from './decode-image.ts'
import { createModelParser } from './decode-model.ts'
import { type Bytes, createFileFetcher, readCached } from './fetch-file.ts'
import { createBakedFileFetcher } from './fetch-packed.ts'
import { FileCache } from './file-cache.ts'
import { packColliders } from './pack-colliders.ts'
import { packModel } from './pack-model.ts'
import type { CollidersPayload, ImagePayload, ModelPayload } from './payload.ts'

/** The URL of a baked file, or its bytes, where the page has them from the start's pack. */
export type FileSource = string | { file: string; bytes: Bytes }

/** What a worker does for the page. An AbortSignal cannot cross threads, so each call has an id to cancel it by. */
export interface DecodeService {
  model(id: number, source: FileSource): Promise<ModelPayload>
  colliders(id: number, source: FileSource): Promise<CollidersPayload>
  image(id: number, source: FileSource, options: ImageOptions): Promise<ImagePayload>
  preview(base64: string, options: ImageOptions): Promise<ImagePayload>
  /** A baked file, if it is kept. */
  cached(file: string): Promise<Blob | undefined>
  /** Fetches a baked file only to keep it. */
  keep(id: number, url: string): Promise<void>
  setCacheMB(limit: number): void
  cancel(id: number): void
  /** Takes buffers off the page, to be collected here. */
  discard(buffers: ArrayBuffer[]): void
  /** The bytes that each download in progress has delivered, by URL. */
  received(): Map<string, number>
  /** Answers, to show that the worker lives. */
  ping(): void
}

const transferImage = (image: ImagePayload): ImagePayload =>
  transfer(image, [...new Set(image.mipmaps.map(({ data }) => data.buffer as ArrayBuffer))])

export function createDecodeService(draco: Promise<DracoModule>): DecodeService {
  const parseModel = createModelParser(draco)
  const cache = new FileCache()
  const fetchFile = createBakedFileFetcher(createFileFetcher(), cache)
  const decodeImage = createImageDecoder(fetchFile)
  const downloads = new Map<number, AbortController>()
  const received = new Map<string, number>()
  let decoding: Promise<unknown> = Promise.resolve()
  async function fetchBytes(id: number, source: FileSource): Promise<Bytes> {
    if (typeof source !== 'string') {
      void cache.put(source.file, source.bytes)
      return source.bytes
    }
    const abort = new AbortController()
    downloads.set(id, abort)
    return fetchFile(source, abort.signal, (count) => received.set(source, count)).finally(() => {
      downloads.delete(id)
      received.delete(source)
    })
  }

  async function fetchAndDecode<Payload>(
    id: number,
    source: FileSource,
    pack: (gltf: GLTF) => Payload,
  ): Promise<Payload> {
    const bytes = await fetchBytes(id, source)
    try {
      return pack(await parseModel(await decompress(bytes)))
    } catch (error) {
      // After a trap the decoder's memory cannot be trusted. An uncaught error has the page replace this worker.
      if (error instanceof WebAssembly.RuntimeError) reportError(error)
      throw error
    }
  }

  return {
    async model(id, source) {
      const payload = await fetchAndDecode(id, source, packModel)
      return transfer(payload, [payload.buffer, payload.colliders.buffer])
    },
    async colliders(id, source) {
      const payload = await fetchAndDecode(id, source, ({ scene }) => packColliders(scene))
      return transfer(payload, [payload.buffer])
    },
    async image(id, source, options) {
      const bytes = await fetchBytes(id, source)
      // One at a time, as the KTX2 transcoder needs. Only one large image is then in memory.
      const decoded = decoding.then(() => decodeImage(bytes, options))
      decoding = decoded.catch(() => {})
      return transferImage(await decoded)
    },
    preview: async (base64, options) => transferImage(await decodeImage(bytesOfBase64(base64), options)),
    async cached(file) {
      const bytes = await readCached(cache, file)
      return bytes && new Blob([bytes])
    },
    async keep(id, url) {
      const hasStore = (await cache.names()) !== undefined
      if (hasStore) await fetchBytes(id, url)
    },
    setCacheMB(limit) {
      cache.limitMB = limit
    },
    cancel: (id) => downloads.get(id)?.abort(),
    received: () => received,
    discard() {},
    ping() {},
  }
}
