import { transfer } from 'comlink'
import { decodeBitmap, decodeKtx2, type Ktx2Support } from './decode-image.ts'
import { decodeColliders, decodeModel } from './decode-model.ts'
import { fetchFile } from './fetch-file.ts'
import type { CollidersPayload, ImagePayload, ModelPayload } from './payload.ts'

/** What a worker does for the page. An AbortSignal cannot cross threads, so each call has an id to cancel it by. */
export interface DecodeService {
  model(id: number, url: string): Promise<ModelPayload>
  colliders(id: number, url: string): Promise<CollidersPayload>
  image(id: number, url: string, ktx2: Ktx2Support | null): Promise<ImagePayload>
  preview(base64: string): Promise<ImagePayload>
  cancel(id: number): void
  /** The bytes that each download in progress has delivered, by URL. */
  received(): Map<string, number>
  /** Answers, to show that the worker lives. */
  ping(): void
}

const transferImage = (image: ImagePayload): ImagePayload =>
  transfer(
    image,
    'bitmap' in image ? [image.bitmap] : [...new Set(image.mipmaps.map(({ data }) => data.buffer as ArrayBuffer))],
  )

export function createDecodeService(): DecodeService {
  const downloads = new Map<number, AbortController>()
  const received = new Map<string, number>()
  let decoding: Promise<unknown> = Promise.resolve()
  function fetchBlob(id: number, url: string): Promise<Blob> {
    const abort = new AbortController()
    downloads.set(id, abort)
    return fetchFile(url, abort.signal, (count) => received.set(url, count)).finally(() => {
      downloads.delete(id)
      received.delete(url)
    })
  }

  async function fetchAndDecode<Payload>(
    id: number,
    url: string,
    decode: (bytes: ArrayBuffer) => Promise<Payload>,
  ): Promise<Payload> {
    const blob = await fetchBlob(id, url)
    try {
      return await decode(await blob.arrayBuffer())
    } catch (error) {
      // After a trap the decoder's memory cannot be trusted. An uncaught error has the page replace this worker.
      if (error instanceof WebAssembly.RuntimeError) reportError(error)
      throw error
    }
  }

  return {
    async model(id, url) {
      const payload = await fetchAndDecode(id, url, decodeModel)
      return transfer(payload, [payload.buffer, payload.colliders.buffer])
    },
    async colliders(id, url) {
      const payload = await fetchAndDecode(id, url, decodeColliders)
      return transfer(payload, [payload.buffer])
    },
    async image(id, url, ktx2) {
      const blob = await fetchBlob(id, url)
      // One at a time: the browser would give each a thread, and leave none for the page's frames.
      const decoded = decoding.then(() => (ktx2 ? decodeKtx2(blob, ktx2) : decodeBitmap(blob)))
      decoding = decoded.catch(() => {})
      return transferImage(await decoded)
    },
    preview: async (base64) =>
      transferImage(await decodeBitmap(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]))),
    cancel: (id) => downloads.get(id)?.abort(),
    received: () => received,
    ping() {},
  }
}
