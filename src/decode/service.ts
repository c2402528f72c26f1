import { transfer } from 'comlink'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { decompress } from '../format/compression.ts'
import type { DracoModule } from './decode-draco.ts'
import { decodeImage, type ImageOptions } from './decode-image.ts'
import { createKtx2Decoder } from './decode-ktx2.ts'
import { createModelParser } from './decode-model.ts'
import { type Bytes, createFileFetcher } from './fetch-file.ts'
import { packColliders } from './pack-colliders.ts'
import { packModel } from './pack-model.ts'
import type { CollidersPayload, ImagePayload, ModelPayload } from './payload.ts'

/** What a worker does for the page. An AbortSignal cannot cross threads, so each call has an id to cancel it by. */
export interface DecodeService {
  model(id: number, url: string): Promise<ModelPayload>
  colliders(id: number, url: string): Promise<CollidersPayload>
  image(id: number, url: string, options: ImageOptions): Promise<ImagePayload>
  preview(base64: string, options: ImageOptions): Promise<ImagePayload>
  cancel(id: number): void
  /** The bytes that each download in progress has delivered, by URL. */
  received(): Map<string, number>
  /** Answers, to show that the worker lives. */
  ping(): void
}

export const bytesOfBase64 = (base64: string): Bytes => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))

const transferImage = (image: ImagePayload): ImagePayload =>
  transfer(image, [...new Set(image.mipmaps.map(({ data }) => data.buffer as ArrayBuffer))])

export function createDecodeService(draco: Promise<DracoModule>): DecodeService {
  const parseModel = createModelParser(draco)
  const fetchFile = createFileFetcher()
  const decodeKtx2 = createKtx2Decoder(fetchFile)
  const downloads = new Map<number, AbortController>()
  const received = new Map<string, number>()
  let decoding: Promise<unknown> = Promise.resolve()
  function fetchBytes(id: number, url: string): Promise<Bytes> {
    const abort = new AbortController()
    downloads.set(id, abort)
    return fetchFile(url, abort.signal, (count) => received.set(url, count)).finally(() => {
      downloads.delete(id)
      received.delete(url)
    })
  }

  async function fetchAndDecode<Payload>(id: number, url: string, pack: (gltf: GLTF) => Payload): Promise<Payload> {
    const bytes = await fetchBytes(id, url)
    try {
      return pack(await parseModel(await decompress(bytes)))
    } catch (error) {
      // After a trap the decoder's memory cannot be trusted. An uncaught error has the page replace this worker.
      if (error instanceof WebAssembly.RuntimeError) reportError(error)
      throw error
    }
  }

  return {
    async model(id, url) {
      const payload = await fetchAndDecode(id, url, packModel)
      return transfer(payload, [payload.buffer, payload.colliders.buffer])
    },
    async colliders(id, url) {
      const payload = await fetchAndDecode(id, url, ({ scene }) => packColliders(scene))
      return transfer(payload, [payload.buffer])
    },
    async image(id, url, options) {
      const bytes = await fetchBytes(id, url)
      // One at a time: the browser would give each a thread, and leave none for the page's frames.
      const decoded = decoding.then(() => decodeImage(bytes, options, decodeKtx2))
      decoding = decoded.catch(() => {})
      return transferImage(await decoded)
    },
    preview: async (base64, options) => transferImage(await decodeImage(bytesOfBase64(base64), options, decodeKtx2)),
    cancel: (id) => downloads.get(id)?.abort(),
    received: () => received,
    ping() {},
  }
}
