import sharp, { type Sharp } from 'sharp'
import type { Pixels } from '../../format/mipmaps.ts'

/** As the worker reads an image: upright, and with no regard to a colour profile, which glTF says to ignore. */
export const openImage = (bytes: Uint8Array): Sharp =>
  sharp(bytes, { ignoreIcc: true, autoOrient: true, failOn: 'error', limitInputPixels: false })

export const fromPixels = ({ data, width, height }: Pixels): Sharp =>
  sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false })

export async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}
