import {
  avifPicture,
  bodyOf,
  formatOf,
  JPEG,
  jpegSegments,
  pngChunks,
  textAt,
  viewOf,
  webpChunks,
} from './image-file.ts'
import type { Pixels } from './mipmaps.ts'

export const EXIF_PREFIX = 'Exif\0\0'
export const ORIENTATION_TAG = 0x0112
export const UPRIGHT = 1

/** EXIF's orientation for 0 to 3 quarter turns anticlockwise: alone, then flipped top to bottom, then left to right. */
const AVIF_ORIENTATIONS = [
  [1, 8, 3, 6],
  [4, 5, 2, 7],
  [2, 7, 4, 5],
]

const hasPrefix = (exif: Uint8Array): boolean => textAt(exif, 0, EXIF_PREFIX.length) === EXIF_PREFIX

function orientationInExif(exif: Uint8Array): number {
  const tiff = viewOf(hasPrefix(exif) ? exif.subarray(EXIF_PREFIX.length) : exif)
  if (tiff.byteLength < 8) return UPRIGHT
  const isLittleEndian = tiff.getUint16(0) === 0x4949
  const directory = tiff.getUint32(4, isLittleEndian)
  for (let i = 0, at = directory + 2; at + 12 <= tiff.byteLength; i++, at += 12) {
    if (i === tiff.getUint16(directory, isLittleEndian)) break
    const value = tiff.getUint16(at + 8, isLittleEndian)
    if (tiff.getUint16(at, isLittleEndian) === ORIENTATION_TAG && value >= 1 && value <= 8) return value
  }
  return UPRIGHT
}

/** How an image file's texels are turned and flipped to be shown, as EXIF numbers it: 1 to 8. */
export function orientationOf(bytes: Uint8Array): number {
  switch (formatOf(bytes)) {
    case 'jpg':
      for (const { type, body } of jpegSegments(bytes)) {
        if (type === JPEG.exif && hasPrefix(body)) return orientationInExif(body)
      }
      return UPRIGHT
    case 'png':
      return orientationInExif(bodyOf(pngChunks(bytes), 'eXIf'))
    case 'webp':
      return orientationInExif(bodyOf(webpChunks(bytes), 'EXIF'))
    default: {
      const { properties } = avifPicture(bytes)
      const [turns = 0] = bodyOf(properties, 'irot')
      const [axis] = bodyOf(properties, 'imir')
      return AVIF_ORIENTATIONS[axis === undefined ? 0 : 1 + (axis & 1)][turns & 3]
    }
  }
}

export function upright(pixels: Pixels, orientation: number): Pixels {
  if (orientation === UPRIGHT) return pixels
  const isTransposed = orientation >= 5
  const isFlippedAcross = [2, 3, 6, 7].includes(orientation)
  const isFlippedDown = [3, 4, 7, 8].includes(orientation)
  const [width, height] = isTransposed ? [pixels.height, pixels.width] : [pixels.width, pixels.height]
  const from = new Uint32Array(pixels.data.buffer, pixels.data.byteOffset, width * height)
  const to = new Uint32Array(width * height)
  for (let y = 0; y < height; y++) {
    const v = isFlippedDown ? height - 1 - y : y
    for (let x = 0; x < width; x++) {
      const u = isFlippedAcross ? width - 1 - x : x
      to[y * width + x] = from[isTransposed ? u * height + v : v * width + u]
    }
  }
  return { data: new Uint8Array(to.buffer), width, height }
}
