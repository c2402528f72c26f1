import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { read, write } from 'ktx-parse'
import { digest, type FileStore } from '../file-store.ts'
import { openImage, pixelsOf } from '../read/pixels.ts'
import { writeAtomically } from '../write-file.ts'

type Encode = typeof import('ktx2-encoder').encodeToKTX2
let encoder: Promise<Encode> | undefined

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

/** Encoding takes seconds an image, so it has a cache of its own, which outlives changes to the rest of the model. */
export async function encodeKtx2(bytes: Uint8Array, colour: boolean, store: FileStore): Promise<Uint8Array> {
  const memo = join(store.folder, `${digest(bytes)}-${colour ? 'colour' : 'data'}.memo`)
  const known = existsSync(memo) ? readFileSync(memo, 'utf8') : null
  if (known && store.has(known)) return store.get(known)
  encoder ??= loadEncoder()
  const encodeToKTX2 = await encoder
  const { width, height } = await openImage(bytes).metadata()
  // Block formats need sides that divide by four, and the encoder takes at most about 12 million texels.
  const fit = Math.min(1, Math.sqrt(12e6 / (width * height)))
  const fitted = (side: number): number => Math.max(4, Math.floor((side * fit) / 4) * 4)
  const pixels = await pixelsOf(openImage(bytes).resize(fitted(width), fitted(height), { fit: 'fill' }))
  const encoded = await encodeToKTX2(bytes, {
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
  writeAtomically(memo, store.put(encoded, 'ktx2'))
  return encoded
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
  return write(smaller, { keepWriter: true })
}
