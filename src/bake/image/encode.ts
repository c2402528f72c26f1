import sharp, { type Sharp } from 'sharp'
import type { Pixels } from '../../format/mipmaps.ts'
import { fromPixels } from '../read/pixels.ts'

export interface Encoded {
  bytes: Uint8Array
  extension: string
}

const LARGEST_WEBP_SIDE = 16_383

/**
 * A worker reads an image's texels back from a 2D canvas, which loses the colour under a low alpha. So an image with
 * alpha ships as an opaque one of twice the height: see `ImageEncoding.stacked`.
 */
function stacked({ data, width, height }: Pixels): Sharp {
  const texels = width * height
  const rgb = new Uint8Array(texels * 6)
  for (let texel = 0; texel < texels; texel++) {
    for (let c = 0; c < 3; c++) {
      rgb[texel * 3 + c] = data[texel * 4 + c]
      rgb[(texels + texel) * 3 + c] = data[texel * 4 + 3]
    }
  }
  return sharp(rgb, { raw: { width, height: height * 2, channels: 3 }, limitInputPixels: false })
}

const opaqueImageOf = (pixels: Pixels, isStacked: boolean): Sharp =>
  isStacked ? stacked(pixels) : fromPixels(pixels).removeAlpha()

export async function encodeExactly(pixels: Pixels, isStacked: boolean): Promise<Encoded> {
  const image = opaqueImageOf(pixels, isStacked)
  const isTooLarge = Math.max(pixels.width, pixels.height * 2) > LARGEST_WEBP_SIDE
  if (isTooLarge) return { bytes: await image.png().toBuffer(), extension: 'png' }
  return { bytes: await image.webp({ lossless: true, effort: 1 }).toBuffer(), extension: 'webp' }
}

/** JPEG keeps all channels at full resolution, as normals need. WebP keeps flat alpha flat. */
export async function encodeClosely(pixels: Pixels, isStacked: boolean): Promise<Encoded> {
  const image = opaqueImageOf(pixels, isStacked)
  if (!isStacked) {
    return { bytes: await image.jpeg({ quality: 85, chromaSubsampling: '4:4:4' }).toBuffer(), extension: 'jpg' }
  }
  if (Math.max(pixels.width, pixels.height * 2) > LARGEST_WEBP_SIDE) return encodeExactly(pixels, isStacked)
  return { bytes: await image.webp({ quality: 92, effort: 2 }).toBuffer(), extension: 'webp' }
}

export async function encodePreview(pixels: Pixels, isStacked: boolean, lossless: boolean): Promise<string> {
  return (await opaqueImageOf(pixels, isStacked).webp({ quality: 80, lossless }).toBuffer()).toString('base64')
}
