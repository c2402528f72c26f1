import sharp, { type Sharp } from 'sharp'
import type { Pixels } from '../../format/mipmaps.ts'

/** Browsers are told to ignore colour profiles, as glTF asks, so the bake ignores them too. They heed EXIF. */
export const openImage = (bytes: Uint8Array): Sharp =>
  sharp(bytes, { ignoreIcc: true, autoOrient: true, failOn: 'error', limitInputPixels: false })

export const fromPixels = ({ data, width, height }: Pixels): Sharp =>
  sharp(data, { raw: { width, height, channels: 4 } })

export async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}
