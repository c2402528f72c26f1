import { type KTX2Container, read, write } from 'ktx-parse'

/** Where a KTX2 header has the offset of the keys and values. */
const KEYS_OFFSET_AT = 56

export function writeWithoutKeys(container: KTX2Container): Uint8Array {
  const bytes = write({ ...container, keyValue: {} }, { keepWriter: true })
  // With no keys, the format wants an offset of 0. ktx-parse writes another, which the transcoder refuses.
  return bytes.fill(0, KEYS_OFFSET_AT, KEYS_OFFSET_AT + 4)
}

/** A KTX2 file with nothing but its texels and their description. */
export const stripKtx2 = (bytes: Uint8Array): Uint8Array => writeWithoutKeys(read(bytes))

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
