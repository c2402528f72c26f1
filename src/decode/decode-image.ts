import { type MipmapOptions, mipmapsOf, type Pixels } from '../format/mipmaps.ts'
import type { Ktx2Decoder, Ktx2Support } from './decode-ktx2.ts'
import type { Bytes } from './fetch-file.ts'
import type { ImagePayload } from './payload.ts'
import { readPixels } from './read-pixels.ts'

/** How to decode one file of an image. */
export interface ImageOptions extends MipmapOptions {
  alpha: 'stacked' | 'inline' | null
  needsMipmaps: boolean
  /** A larger image is halved until its longer side is at most this. */
  mostSide: number
  ktx2: Ktx2Support | null
}

export async function decodeImage(bytes: Bytes, options: ImageOptions, decodeKtx2: Ktx2Decoder): Promise<ImagePayload> {
  const fits = ({ width, height }: Pixels): boolean => Math.max(width, height) <= options.mostSide
  if (options.ktx2) {
    const { mipmaps, compression } = await decodeKtx2(bytes, options.ktx2)
    if (!mipmaps.some(fits))
      throw new Error(`A KTX2 image with no mipmaps is over this GPU's ${options.mostSide} pixels.`)
    return { mipmaps: mipmaps.filter(fits), compression }
  }
  const pixels = await readPixels(new Blob([bytes]), options.alpha)
  const isEnough = !options.needsMipmaps && fits(pixels)
  return { mipmaps: isEnough ? [pixels] : mipmapsOf(pixels, options).filter(fits), compression: null }
}
