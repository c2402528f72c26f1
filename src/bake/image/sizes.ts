import { ImageUtils } from '@gltf-transform/core'
import { type ImageEncoding, type Level, memoryOfImage } from '../../format/detail.ts'
import { formatOf } from '../../format/image-file.ts'
import { hasAlpha, type MipmapOptions, mipmapsOf, type Pixels } from '../../format/mipmaps.ts'
import type { FileStore } from '../file-store.ts'
import { LIMITS } from '../limits.ts'
import { decodeKtx2 } from '../read/basis.ts'
import { openImage, pixelsOf } from '../read/pixels.ts'
import { withBleed } from './bleed.ts'
import { type Encoded, encodeClosely, encodeExactly, encodePng } from './encode.ts'
import { encodeKtx2 } from './encode-ktx2.ts'
import { stripKtx2, withoutFirstMipmaps } from './ktx2.ts'
import { stripped } from './strip.ts'

/** Kept apart from decoding errors, because the advice differs: shrink the image. */
export class ImageTooLarge extends Error {}

export interface SizeOptions extends MipmapOptions {
  /** See `texelsToEncode`. */
  asKtx2: boolean
}

/** An image at all its sizes, in the store. */
export interface ImageSizes {
  width: number
  height: number
  encoding: ImageEncoding
  /** Smallest first. */
  levels: Level[]
  /** Null for a small image, which has one size and is not streamed. */
  preview: { base64: string; error: number; memory: number } | null
  /** A small copy, from which blockouts take their colours. Its file holds bare RGBA, and never ships. */
  thumbnail: { file: string; width: number; height: number }
}

const THUMBNAIL_SIDE = 256
/** The longer side of the smallest size. An image that is no larger has only its own. */
const LEAST_SIDE = 128
const PREVIEW_SIDE = 32
/** An image whose smallest size is this few bytes with no loss is likely a palette, which a tiny preview would mix. */
const PALETTE_BYTES = 2250
/** A file this small serves for all sizes. */
const SMALL_FILE_BYTES = 8000
/** A size has no file of its own if that would be over this share of the next larger. The worker then scales that down. */
const WORTH_A_FILE = 0.7

const sideOf = ({ width, height }: Pick<Pixels, 'width' | 'height'>): number => Math.max(width, height)
const largestWithin = (mipmaps: Pixels[], side: number): Pixels =>
  mipmaps.find((each) => sideOf(each) <= side) as Pixels

export const isKtx2 = (bytes: Uint8Array): boolean => ImageUtils.getMimeType(bytes) === 'image/ktx2'

/** How many texels the image has, if it is one to encode as KTX2, and otherwise 0. */
export async function texelsToEncode(bytes: Uint8Array): Promise<number> {
  if (isKtx2(bytes)) return 0
  const { width, height } = await openImage(bytes).metadata()
  // Palettes are tiny, and block compression would smear their colours.
  return Math.min(width, height) > LEAST_SIDE ? width * height : 0
}

export async function decodeImage(bytes: Uint8Array): Promise<Pixels> {
  const ktx2Size = isKtx2(bytes) && ImageUtils.getSize(bytes, 'image/ktx2')
  const { width, height } = ktx2Size ? { width: ktx2Size[0], height: ktx2Size[1] } : await openImage(bytes).metadata()
  if (Math.max(width, height) > LIMITS.textureSize) {
    throw new ImageTooLarge(`it is ${width} × ${height} pixels, and the limit is ${LIMITS.textureSize}`)
  }
  return ktx2Size ? decodeKtx2(bytes, LIMITS.textureSize) : pixelsOf(openImage(bytes))
}

/** The file without its metadata, if that decodes to exactly `pixels`. */
async function originalOf(bytes: Uint8Array, pixels: Pixels): Promise<Encoded | null> {
  const extension = formatOf(bytes)
  const withoutMetadata = extension && stripped(bytes, extension)
  if (!withoutMetadata) return null
  const left = await pixelsOf(openImage(withoutMetadata)).catch(() => null)
  return left?.width === pixels.width && Buffer.compare(left.data, pixels.data) === 0
    ? { bytes: withoutMetadata, extension }
    : null
}

/** The full size: the file's own coded texels where they can serve, or else `pixels` encoded again. */
async function encodeFull(bytes: Uint8Array, pixels: Pixels, options: SizeOptions, store: FileStore): Promise<Encoded> {
  if (isKtx2(bytes)) return { bytes: stripKtx2(bytes), extension: 'ktx2' }
  if (options.asKtx2) return { bytes: await encodeKtx2(pixels, options, store), extension: 'ktx2' }
  const original = options.isSeeThrough ? null : await originalOf(bytes, pixels)
  if (original) return original
  // A small image is not streamed, so the first step waits for it. A PNG needs no decoder to be fetched.
  if (sideOf(pixels) <= LEAST_SIDE) return { bytes: await encodePng(pixels), extension: 'png' }
  const exact = await encodeExactly(pixels)
  const format = formatOf(bytes)
  const wasLossy = format && format !== 'png' && exact.bytes.length > bytes.length * 2
  return wasLossy ? encodeClosely(pixels) : exact
}

async function previewOf(mipmaps: Pixels[]): Promise<{ preview: Pixels; png: Buffer }> {
  const least = largestWithin(mipmaps, LEAST_SIDE)
  const isPalette = (await encodeExactly(least)).bytes.length < PALETTE_BYTES
  const preview = isPalette ? least : largestWithin(mipmaps, PREVIEW_SIDE)
  return { preview, png: await encodePng(preview, { mayQuantise: !isPalette }) }
}

function levelOf({ bytes, extension }: Encoded, size: Pixels, store: FileStore): Level {
  const memory = memoryOfImage(size.width, size.height, extension === 'ktx2' ? 1 : 4)
  return { file: store.put(bytes, extension), bytes: bytes.length, memory, error: 1 / sideOf(size) }
}

export async function writeSizes(bytes: Uint8Array, options: SizeOptions, store: FileStore): Promise<ImageSizes> {
  const decoded = await decodeImage(bytes)
  const { isSeeThrough, cutoff } = hasAlpha(decoded) ? options : ({} as ImageEncoding)
  const pixels = isSeeThrough ? withBleed(decoded) : decoded
  const mipmaps = mipmapsOf(pixels, { ...options, isSeeThrough, cutoff })
  const full = await encodeFull(bytes, pixels, { ...options, isSeeThrough, cutoff }, store)
  const { preview, png } = await previewOf(mipmaps)
  const { data, width, height } = largestWithin(mipmaps, THUMBNAIL_SIDE)
  // The mipmaps in a KTX2 file from elsewhere do not keep the coverage of a cut-out.
  const hasMipmaps = options.asKtx2 || (full.extension === 'ktx2' && !cutoff)

  const levels = [levelOf(full, pixels, store)]
  for (const [halvings, size] of mipmaps.entries()) {
    if (halvings === 0 || sideOf(size) <= Math.max(LEAST_SIDE / 2, sideOf(preview))) continue
    const [larger] = levels
    const ktx2 = hasMipmaps && withoutFirstMipmaps(full.bytes, halvings)
    const own = ktx2 ? { bytes: ktx2, extension: 'ktx2' } : await encodeClosely(size)
    const canShare =
      !ktx2 &&
      !larger.file.endsWith('.ktx2') &&
      (own.bytes.length > larger.bytes * WORTH_A_FILE || larger.bytes < SMALL_FILE_BYTES)
    const shared = { ...larger, memory: memoryOfImage(size.width, size.height, 4), error: 1 / sideOf(size) }
    const level = canShare ? shared : levelOf(own, size, store)
    if (level.memory < larger.memory * WORTH_A_FILE) levels.unshift(level)
  }
  return {
    width: pixels.width,
    height: pixels.height,
    encoding: { isSeeThrough, cutoff },
    levels,
    preview:
      sideOf(pixels) <= LEAST_SIDE
        ? null
        : {
            base64: png.toString('base64'),
            error: 1 / sideOf(preview),
            memory: memoryOfImage(preview.width, preview.height, 4),
          },
    thumbnail: { file: store.put(data, 'rgba'), width, height },
  }
}
