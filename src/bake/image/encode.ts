import type { Sharp, WebpOptions } from 'sharp'
import { hasAlpha, type Pixels } from '../../format/mipmaps.ts'
import { fromPixels } from '../read/pixels.ts'
import { stripped } from './strip.ts'

export interface Encoded {
  bytes: Uint8Array
  extension: string
}

const LARGEST_WEBP_SIDE = 16_383

/** sharp adds a resolution to a PNG. */
const toPng = async (image: Sharp): Promise<Buffer> => stripped(await image.toBuffer(), 'png') as Buffer

async function encodeWebp(pixels: Pixels, options: WebpOptions): Promise<Encoded> {
  const image = fromPixels(pixels)
  const isTooLarge = Math.max(pixels.width, pixels.height) > LARGEST_WEBP_SIDE
  if (isTooLarge) return { bytes: await toPng(image.png()), extension: 'png' }
  // Without `exact`, the colour under an alpha of 0 is lost.
  return { bytes: await image.webp({ ...options, exact: true }).toBuffer(), extension: 'webp' }
}

/** For a tiny image. With `mayQuantise`, an opaque one gets a palette of as few colours as look the same. */
export async function encodePng(pixels: Pixels, { mayQuantise = false } = {}): Promise<Buffer> {
  const options = { compressionLevel: 9, adaptiveFiltering: true }
  // A palette would lose the colour under a low alpha.
  if (hasAlpha(pixels)) return toPng(fromPixels(pixels).png(options))
  const opaque = fromPixels(pixels).removeAlpha()
  return toPng(opaque.png(mayQuantise ? { compressionLevel: 9, quality: 70, dither: 0 } : options))
}

export const encodeExactly = (pixels: Pixels): Promise<Encoded> => encodeWebp(pixels, { lossless: true, effort: 1 })

/** JPEG keeps all channels at full resolution, as normals need. WebP keeps alpha exactly. */
export async function encodeClosely(pixels: Pixels): Promise<Encoded> {
  if (hasAlpha(pixels)) return encodeWebp(pixels, { quality: 92, effort: 2 })
  const bytes = await fromPixels(pixels).removeAlpha().jpeg({ quality: 85, chromaSubsampling: '4:4:4' }).toBuffer()
  return { bytes, extension: 'jpg' }
}
