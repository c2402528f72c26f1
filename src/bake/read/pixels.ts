import sharp, { type Sharp } from 'sharp'

export interface Pixels {
  /** RGBA. */
  data: Uint8Array
  width: number
  height: number
}

/** Browsers are told to ignore colour profiles, as glTF asks, so the bake ignores them too. */
export const openImage = (bytes: Uint8Array): Sharp =>
  sharp(bytes, { ignoreIcc: true, failOn: 'error', limitInputPixels: false })

export const fromPixels = ({ data, width, height }: Pixels): Sharp =>
  sharp(data, { raw: { width, height, channels: 4 } })

export const shrunkTo = (image: Sharp, size: number): Sharp =>
  image.resize(size, size, { fit: 'inside', withoutEnlargement: true, kernel: 'linear' })

export async function pixelsOf(image: Sharp): Promise<Pixels> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}
