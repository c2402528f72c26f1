import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type KTX2Container, read, write } from 'ktx-parse'
import sharp, { type Sharp } from 'sharp'
import type { Pixels } from '../../format/mipmaps.ts'
import { digest, type FileStore } from '../file-store.ts'
import { fromPixels, pixelsOf } from '../read/pixels.ts'
import { writeAtomically } from '../write-file.ts'

type Encode = typeof import('ktx2-encoder').encodeToKTX2
let encoder: Promise<Encode> | undefined

/** Where a KTX2 header has the offset of the keys and values. */
const KEYS_OFFSET_AT = 56

function writeWithoutKeys(container: KTX2Container): Uint8Array {
  const bytes = write({ ...container, keyValue: {} }, { keepWriter: true })
  // With no keys, the format wants an offset of 0. ktx-parse writes another, which the transcoder refuses.
  return bytes.fill(0, KEYS_OFFSET_AT, KEYS_OFFSET_AT + 4)
}

/** A KTX2 file with nothing but its texels and their description. */
export const stripKtx2 = (bytes: Uint8Array): Uint8Array => writeWithoutKeys(read(bytes))

/** The encoder reports on every image to the `console.log` that it finds when it starts, which would spoil `--json`. */
async function loadEncoder(): Promise<Encode> {
  const { encodeToKTX2 } = await import('ktx2-encoder')
  const { log } = console
  const blank = { data: new Uint8Array(64), width: 4, height: 4 }
  console.log = () => {}
  try {
    await encodeToKTX2(blank.data, { imageDecoder: async () => blank })
  } finally {
    console.log = log
  }
  return encodeToKTX2
}

/** Colour and alpha are resized apart. Together, sharp would premultiply them, and leave black under an alpha of 0. */
async function resized(image: Pixels, width: number, height: number): Promise<Pixels> {
  if (width === image.width && height === image.height) return image
  async function resize(part: Sharp, channels: 1 | 3): Promise<Pixels> {
    const raw = { width: image.width, height: image.height, channels }
    const alone = sharp(await part.raw().toBuffer(), { raw, limitInputPixels: false })
    return pixelsOf(alone.resize(width, height, { fit: 'fill' }))
  }
  const colour = await resize(fromPixels(image).removeAlpha(), 3)
  const alpha = await resize(fromPixels(image).extractChannel('alpha'), 1)
  for (let i = 0; i < colour.data.length; i += 4) colour.data[i + 3] = alpha.data[i]
  return colour
}

/** Encoding takes seconds an image, so it has a cache of its own, which outlives changes to the rest of the model. */
export async function encodeKtx2(image: Pixels, colour: boolean, store: FileStore): Promise<Uint8Array> {
  const { width, height } = image
  const memo = join(store.folder, `${digest(image.data)}-${width}-${colour ? 'colour' : 'data'}.memo`)
  const known = existsSync(memo) ? readFileSync(memo, 'utf8') : null
  if (known && store.has(known)) return store.get(known)
  encoder ??= loadEncoder()
  const encodeToKTX2 = await encoder
  // Block formats need sides that divide by four, and the encoder takes at most about 12 million texels.
  const fit = Math.min(1, Math.sqrt(12e6 / (width * height)))
  const fitted = (side: number): number => Math.max(4, Math.floor((side * fit) / 4) * 4)
  const pixels = await resized(image, fitted(width), fitted(height))
  const encoded = await encodeToKTX2(pixels.data, {
    imageDecoder: async () => pixels,
    // ETC1S is the smaller, but mixes channels, which ruins normals and packed data.
    isUASTC: !colour,
    needSupercompression: !colour,
    qualityLevel: 192,
    compressionLevel: 1,
    isPerceptual: colour,
    isSetKTX2SRGBTransferFunc: colour,
    generateMipmap: true,
  })
  const withoutMetadata = stripKtx2(encoded)
  writeAtomically(memo, store.put(withoutMetadata, 'ktx2'))
  return withoutMetadata
}

/** A KTX2 file without its first mipmaps. Null if it has too few, or a block format could not hold the rest. */
export function withoutFirstMipmaps(bytes: Uint8Array, count: number): Uint8Array | null {
  const container = read(bytes)
  const width = container.pixelWidth >> count
  const height = container.pixelHeight >> count
  if (container.levels.length <= count || width % 4 !== 0 || height % 4 !== 0 || width * height === 0) return null
  const levels = container.levels.slice(count)
  const { globalData: shared } = container
  const globalData = shared && { ...shared, imageDescs: shared.imageDescs.slice(count) }
  const smaller = {
    ...container,
    pixelWidth: width,
    pixelHeight: height,
    levels,
    levelCount: levels.length,
    globalData,
  }
  return writeWithoutKeys(smaller)
}
