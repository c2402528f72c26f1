// PNG is decoded here, on the browser's own inflate. It is the format of previews and skies, so the first step waits
// for no decoder's download.
import { concatBytes } from '@noble/hashes/utils'
import { decompress } from '../format/compression.ts'
import { bodyOf, pngChunks, viewOf } from '../format/image-file.ts'
import type { Pixels } from '../format/mipmaps.ts'
import type { Bytes } from './fetch-file.ts'

const COLOUR_TYPE = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 }
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4]
const FILTER = { sub: 1, up: 2, average: 3, paeth: 4 }

/** Each pass is its first column and row, and its steps across and down. */
const ONE_PASS = [[0, 0, 1, 1]]
const ADAM7_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

interface PngLayout {
  /** Bits in a sample. */
  depth: number
  colourType: number
  channels: number
  palette: Uint8Array
  /** The alphas of a palette, or else the one colour that is clear. */
  transparency: Uint8Array
}

function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner)
  const toAbove = Math.abs(left - corner)
  const toCorner = Math.abs(left + above - 2 * corner)
  if (toLeft <= toAbove && toLeft <= toCorner) return left
  return toAbove <= toCorner ? above : corner
}

/** Undoes a row's filter in place. `step` is the bytes in a texel. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row
  if (filter === FILTER.sub) {
    for (let i = step; i < length; i++) row[i] += row[i - step]
  } else if (filter === FILTER.up) {
    for (let i = 0; i < length; i++) row[i] += above[i]
  } else if (filter === FILTER.average) {
    for (let i = 0; i < step; i++) row[i] += above[i] >> 1
    for (let i = step; i < length; i++) row[i] += (row[i - step] + above[i]) >> 1
  } else if (filter === FILTER.paeth) {
    for (let i = 0; i < step; i++) row[i] += above[i]
    for (let i = step; i < length; i++) row[i] += paeth(row[i - step], above[i], above[i - step])
  }
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 8) return row[index]
  if (depth === 16) return (row[index * 2] << 8) | row[index * 2 + 1]
  const bit = index * depth
  return (row[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1)
}

/** Writes `count` texels of a row as RGBA, one at each `step` bytes of `out`. */
function expand(row: Uint8Array, count: number, layout: PngLayout, out: Uint8Array, step: number): void {
  const { depth, colourType, channels, palette, transparency } = layout
  if (colourType === COLOUR_TYPE.palette) {
    for (let x = 0, at = 0; x < count; x++, at += step) {
      const index = sampleAt(row, x, depth)
      for (let c = 0; c < 3; c++) out[at + c] = palette[index * 3 + c]
      out[at + 3] = index < transparency.length ? transparency[index] : 255
    }
    return
  }
  const toByte = depth === 16 ? 1 / 256 : 255 / (2 ** depth - 1)
  const colourStep = channels >= 3 ? 1 : 0
  const hasAlpha = colourType === COLOUR_TYPE.greyAlpha || colourType === COLOUR_TYPE.rgba
  const [clearRed, clearGreen, clearBlue] = [0, 1, 2].map((c) =>
    transparency.length > 0 ? sampleAt(transparency, c * colourStep, 16) : -1,
  )
  for (let first = 0, at = 0; first < count * channels; first += channels, at += step) {
    const red = sampleAt(row, first, depth)
    const green = sampleAt(row, first + colourStep, depth)
    const blue = sampleAt(row, first + 2 * colourStep, depth)
    out[at] = red * toByte
    out[at + 1] = green * toByte
    out[at + 2] = blue * toByte
    if (hasAlpha) out[at + 3] = sampleAt(row, first + channels - 1, depth) * toByte
    else out[at + 3] = red === clearRed && green === clearGreen && blue === clearBlue ? 0 : 255
  }
}

/** The texels as they are stored: glTF asks that gamma and colour profiles be ignored. */
export async function decodePng(bytes: Uint8Array): Promise<Pixels> {
  const chunks = [...pngChunks(bytes)]
  const header = bodyOf(chunks, 'IHDR')
  const [width, height] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)]
  const [depth, colourType, , , isInterlaced] = header.subarray(8)
  const channels = CHANNELS_BY_COLOUR_TYPE[colourType]
  const layout = { depth, colourType, channels, palette: bodyOf(chunks, 'PLTE'), transparency: bodyOf(chunks, 'tRNS') }
  const compressed = chunks.filter(({ type }) => type === 'IDAT').map(({ body }) => body)
  const rows = new Uint8Array(await decompress(concatBytes(...compressed) as Bytes, 'deflate'))

  const data = new Uint8Array(width * height * 4)
  let at = 0
  for (const [left, top, across, down] of isInterlaced ? ADAM7_PASSES : ONE_PASS) {
    const count = Math.ceil((width - left) / across)
    if (count <= 0) continue
    let above = new Uint8Array(Math.ceil((count * channels * depth) / 8))
    for (let y = top; y < height; y += down) {
      const row = rows.subarray(at + 1, at + 1 + above.length)
      unfilter(rows[at], row, above, Math.ceil((channels * depth) / 8))
      expand(row, count, layout, data.subarray((y * width + left) * 4), across * 4)
      at += 1 + row.length
      above = row
    }
  }
  return { data, width, height }
}
