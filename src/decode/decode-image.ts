// The browser's own decoders give texels only through a canvas, to which Firefox, Safari and Brave add noise against
// fingerprinting. They also differ in which colour profiles they heed. So the worker has its own.
import { formatOf } from '../format/image-file.ts'
import { type MipmapOptions, mipmapsOf, type Pixels } from '../format/mipmaps.ts'
import { orientationOf, upright } from '../format/orientation.ts'
import { createKtx2Decoder, type Ktx2Support } from './decode-ktx2.ts'
import { decodePng } from './decode-png.ts'
import { decodeInBrowser, unstacked } from './earlier-images.ts'
import type { Bytes, FileFetcher } from './fetch-file.ts'
import type { ImagePayload } from './payload.ts'
import { createWasmDecoder } from './wasm-decoder.ts'

/** How to decode one file of an image. */
export interface ImageOptions extends MipmapOptions {
  /** See `ImageEncoding.stacked`. */
  stacked?: true
  needsMipmaps: boolean
  /** A larger image is halved until its longer side is at most this. */
  mostSide: number
  /** For a KTX2 file. */
  ktx2?: Ktx2Support
  /** For a JPEG, WebP or AVIF file: its decoder, deflated and in base64. */
  wasm?: string
}

export type ImageDecoder = (bytes: Bytes, options: ImageOptions) => Promise<ImagePayload>

export function createImageDecoder(fetchFile: FileFetcher): ImageDecoder {
  const decodeKtx2 = createKtx2Decoder(fetchFile)
  const decodeWithWasm = createWasmDecoder()

  async function pixelsOf(bytes: Bytes, wasm = ''): Promise<Pixels> {
    const format = formatOf(bytes)
    if (!format) throw new Error('An image is not a PNG, JPEG, WebP or AVIF file.')
    const stored = await (format === 'png' ? decodePng(bytes).catch(() => null) : decodeWithWasm(bytes, format, wasm))
    return stored ? upright(stored, orientationOf(bytes)) : decodeInBrowser(bytes)
  }

  return async (bytes, options) => {
    const fits = ({ width, height }: Pixels): boolean => Math.max(width, height) <= options.mostSide
    if (options.ktx2) {
      const { mipmaps, compression } = await decodeKtx2(bytes, options.ktx2)
      if (!mipmaps.some(fits))
        throw new Error(`A KTX2 image with no mipmaps is over this GPU's ${options.mostSide} pixels.`)
      return { mipmaps: mipmaps.filter(fits), compression }
    }
    const decoded = await pixelsOf(bytes, options.wasm)
    const pixels = options.stacked ? unstacked(decoded) : decoded
    const isEnough = !options.needsMipmaps && fits(pixels)
    return { mipmaps: isEnough ? [pixels] : mipmapsOf(pixels, options).filter(fits), compression: null }
  }
}
