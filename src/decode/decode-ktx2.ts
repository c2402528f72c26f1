import { type CompressedTexture, RGBAFormat } from 'three'
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import type { Pixels } from '../format/mipmaps.ts'
import type { Bytes, FileFetcher } from './fetch-file.ts'
import { createKtx2Loader } from './ktx2-loader.ts'
import type { CompressedFormats, ImagePayload } from './payload.ts'

/** What transcoding needs: the transcoder's URLs, and the formats that the page's GPU takes. */
export interface Ktx2Support {
  script: string
  wasm: string
  formats: CompressedFormats
}

/** Transcodes one image. A call must have ended before the next is made. */
export type Ktx2Decoder = (bytes: Bytes, support: Ktx2Support) => Promise<ImagePayload>

const transcoderErrorOf = (cause: string): Error =>
  new Error(
    `The KTX2 transcoder could not run. A Content Security Policy must allow it 'unsafe-eval' in script-src, and blob: in worker-src. The cause: ${cause}`,
  )

export function createKtx2Decoder(fetchFile: FileFetcher): Ktx2Decoder {
  /** All images wait for the transcoder, so none of them cancels its download. */
  const { signal } = new AbortController()
  /** Kept, so that a transcoder which cannot run is not fetched again for each image. */
  const files = new Map<string, Blob>()
  let loader: KTX2Loader | null = null
  let rejectCall: ((error: Error) => void) | null = null

  async function fetchOnce(url: string): Promise<Blob> {
    const blob = files.get(url) ?? new Blob([await fetchFile(url, signal)])
    files.set(url, blob)
    return blob
  }

  function onFailure(cause: string): void {
    loader?.dispose()
    loader = null
    rejectCall?.(transcoderErrorOf(cause))
  }

  async function start({ script, wasm, formats }: Ktx2Support): Promise<KTX2Loader> {
    const [scriptFile, wasmFile] = await Promise.all([fetchOnce(script), fetchOnce(wasm)])
    return createKtx2Loader({ script: await scriptFile.text(), wasm: await wasmFile.arrayBuffer(), formats, onFailure })
  }

  return async (bytes, support) => {
    loader ??= await start(support)
    const { mipmaps, format } = await new Promise<CompressedTexture>((resolve, reject) => {
      rejectCall = reject
      loader?.parse(bytes.buffer, resolve, reject)
    })
    return { mipmaps: mipmaps as Pixels[], compression: (format as number) === RGBAFormat ? null : format }
  }
}
