import { type CompressedTexture, LoadingManager, RGBAFormat } from 'three'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { type MipmapOptions, mipmapsOf, type Pixels } from '../format/mipmaps.ts'
import { type CompressedFormats, setCompressedFormats } from '../three/webgl/loaders.ts'
import type { ImagePayload } from './payload.ts'
import { readPixels } from './read-pixels.ts'

/** What transcoding needs: the transcoder's URLs, and the formats that the page's GPU takes. */
export interface Ktx2Support {
  script: string
  wasm: string
  formats: CompressedFormats
}

/** How to decode one file of an image. */
export interface ImageOptions extends MipmapOptions {
  alpha: 'stacked' | 'inline' | null
  needsMipmaps: boolean
  /** A larger image is halved until its longer side is at most this. */
  mostSide: number
  ktx2: Ktx2Support | null
}

let ktx2: KTX2Loader | null = null

async function decodeKtx2(blob: Blob, { script, wasm, formats }: Ktx2Support): Promise<ImagePayload> {
  if (!ktx2) {
    ktx2 = new KTX2Loader(
      new LoadingManager().setURLModifier((url) => (url.endsWith('.wasm') ? wasm : script)),
    ).setWorkerLimit(1)
    setCompressedFormats(ktx2, formats)
  }
  const loader = ktx2
  await loader.init().catch((error: unknown) => {
    // The loader would remember the failure, and so fail every retry.
    ktx2 = null
    throw error
  })
  const bytes = await blob.arrayBuffer()
  const { mipmaps, format } = await new Promise<CompressedTexture>((resolve, reject) =>
    loader.parse(bytes, resolve, reject),
  )
  return { mipmaps: mipmaps as Pixels[], compression: (format as number) === RGBAFormat ? null : format }
}

export async function decodeImage(blob: Blob, options: ImageOptions): Promise<ImagePayload> {
  const fits = ({ width, height }: Pixels): boolean => Math.max(width, height) <= options.mostSide
  if (options.ktx2) {
    const { mipmaps, compression } = await decodeKtx2(blob, options.ktx2)
    if (!mipmaps.some(fits))
      throw new Error(`A KTX2 image with no mipmaps is over this GPU's ${options.mostSide} pixels.`)
    return { mipmaps: mipmaps.filter(fits), compression }
  }
  const pixels = await readPixels(blob, options.alpha)
  const isEnough = !options.needsMipmaps && fits(pixels)
  return { mipmaps: isEnough ? [pixels] : mipmapsOf(pixels, options).filter(fits), compression: null }
}
