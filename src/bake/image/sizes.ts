import { ImageUtils } from '@gltf-transform/core'
import { type ImageEncoding, type Level, memoryOfImage } from '../../format/detail.ts'
import { hasAlpha, type MipmapOptions, mipmapsOf, type Pixels } from '../../format/mipmaps.ts'
import type { FileStore } from '../file-store.ts'
import { LIMITS } from '../limits.ts'
import { decodeKtx2 } from '../read/basis.ts'
import { openImage, pixelsOf } from '../read/pixels.ts'
import { type Encoded, encodeClosely, encodeExactly, encodePreview } from './encode.ts'
import { encodeKtx2, withoutFirstMipmaps } from './ktx2.ts'

/** Its mend is another than that of an image that cannot be read. */
export class ImageTooLarge extends Error {}

export interface SizeOptions extends MipmapOptions {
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
  /** A small copy, from which blockouts take their colours. */
  thumbnail: Pixels
}

const THUMBNAIL_SIDE = 256
/** The longer side of the smallest size. An image that is no larger has only its own. */
const LEAST_SIDE = 128
const PREVIEW_SIDE = 32
/** An image whose smallest size is this few bytes with no loss is likely a palette, which a tiny preview would mix. */
const PALETTE_BYTES = 3000
/** A file this small serves for all sizes. */
const SMALL_FILE_BYTES = 8000
/** A size has no file of its own if that would be over this share of the next larger. The worker then scales that down. */
const WORTH_A_FILE = 0.7
const EXTENSIONS: Record<string, string> = { png: 'png', jpeg: 'jpg', webp: 'webp', heif: 'avif' }

const sideOf = ({ width, height }: Pick<Pixels, 'width' | 'height'>): number => Math.max(width, height)
const largestWithin = (mipmaps: Pixels[], side: number): Pixels =>
  mipmaps.find((each) => sideOf(each) <= side) as Pixels

/** `extension` is undefined for a format that browsers cannot read. */
export async function decodeImage(bytes: Uint8Array): Promise<{ pixels: Pixels; extension?: string }> {
  const ktx2Size = ImageUtils.getMimeType(bytes) === 'image/ktx2' && ImageUtils.getSize(bytes, 'image/ktx2')
  const { width, height, format } = ktx2Size
    ? { width: ktx2Size[0], height: ktx2Size[1], format: 'ktx2' }
    : await openImage(bytes).metadata()
  if (Math.max(width, height) > LIMITS.textureSize) {
    throw new ImageTooLarge(`it is ${width} × ${height} pixels, and the limit is ${LIMITS.textureSize}`)
  }
  if (ktx2Size) return { pixels: await decodeKtx2(bytes, LIMITS.textureSize), extension: 'ktx2' }
  return { pixels: await pixelsOf(openImage(bytes)), extension: EXTENSIONS[format] }
}

/** The full size: as it came, unless KTX2 was asked for, or it has alpha, or browsers cannot read it. */
async function encodeFull(
  original: Partial<Encoded> & Pick<Encoded, 'bytes'>,
  pixels: Pixels,
  { asKtx2, isColour, isStacked }: SizeOptions & { isStacked: boolean },
  store: FileStore,
): Promise<Encoded> {
  const { bytes, extension } = original
  if (extension === 'ktx2') return { bytes, extension }
  // Palettes are tiny, and block compression would smear their colours.
  if (asKtx2 && Math.min(pixels.width, pixels.height) > LEAST_SIDE) {
    return { bytes: await encodeKtx2(bytes, isColour, store), extension: 'ktx2' }
  }
  if (extension && !isStacked) return { bytes, extension }
  const exact = await encodeExactly(pixels, isStacked)
  const wasLossy = (extension === 'webp' || extension === 'avif') && exact.bytes.length > bytes.length * 2
  return wasLossy ? encodeClosely(pixels, isStacked) : exact
}

function levelOf({ bytes, extension }: Encoded, size: Pixels, store: FileStore): Level {
  const memory = memoryOfImage(size.width, size.height, extension === 'ktx2' ? 1 : 4)
  return { file: store.put(bytes, extension), bytes: bytes.length, memory, error: 1 / sideOf(size) }
}

export async function writeSizes(bytes: Uint8Array, options: SizeOptions, store: FileStore): Promise<ImageSizes> {
  const { pixels, extension } = await decodeImage(bytes)
  const isStacked = hasAlpha(pixels)
  const cutoff = isStacked ? options.cutoff : undefined
  const mipmaps = mipmapsOf(pixels, { ...options, cutoff })
  const full = await encodeFull({ bytes, extension }, pixels, { ...options, isStacked }, store)
  const exactPreview = await encodePreview(largestWithin(mipmaps, LEAST_SIDE), isStacked, true)
  const isPalette = exactPreview.length < PALETTE_BYTES
  const preview = largestWithin(mipmaps, isPalette ? LEAST_SIDE : PREVIEW_SIDE)
  const base64 = isPalette ? exactPreview : await encodePreview(preview, isStacked, false)

  const levels = [levelOf(full, pixels, store)]
  for (const [halvings, size] of mipmaps.entries()) {
    if (halvings === 0 || sideOf(size) <= Math.max(LEAST_SIDE / 2, sideOf(preview))) continue
    const [larger] = levels
    // The mipmaps in a KTX2 file do not keep the coverage of a cut-out.
    const ktx2 = full.extension === 'ktx2' && !cutoff && withoutFirstMipmaps(full.bytes, halvings)
    const own = ktx2 ? { bytes: ktx2, extension: 'ktx2' } : await encodeClosely(size, isStacked)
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
    encoding: { stacked: isStacked || undefined, cutoff },
    levels,
    preview:
      sideOf(pixels) <= LEAST_SIDE
        ? null
        : {
            base64,
            error: 1 / sideOf(preview),
            memory: memoryOfImage(preview.width, preview.height, 4),
          },
    thumbnail: largestWithin(mipmaps, THUMBNAIL_SIDE),
  }
}
