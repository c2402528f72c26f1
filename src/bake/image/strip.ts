// An image file is published with only the parts that its texels need. Those are listed, and copied as they are.
import { crc32, inflateSync } from 'node:zlib'
import {
  bodyOf,
  type ImageFormat,
  type ImageSegment,
  JPEG,
  jpegSegments,
  pngChunks,
  textAt,
  webpChunks,
} from '../../format/image-file.ts'
import { EXIF_PREFIX, ORIENTATION_TAG, orientationOf, UPRIGHT } from '../../format/orientation.ts'
import { bigEndian, stripAvif } from './strip-avif.ts'

/** The headers of baseline, extended and progressive frames with Huffman coding. */
const JPEG_FRAMES = [0xc0, 0xc1, 0xc2]
/** Also Huffman tables, scans, quantisation tables and the restart interval. */
const JPEG_KEPT = [...JPEG_FRAMES, 0xc4, JPEG.startOfScan, 0xdb, 0xdd]
const PNG_PALETTE_TYPE = 3
const WEBP_FLAGS = { alpha: 0x10, exif: 0x08 }

const ascii = (text: string): Buffer => Buffer.from(text, 'latin1')
const littleEndian = (value: number, length: number): Buffer => bigEndian(value, length).reverse()

/** An EXIF block with one entry. Turning the texels themselves would need a lossy file to be encoded again. */
function exifOf(orientation: number): Buffer {
  const header = [ascii('MM'), bigEndian(42, 2), bigEndian(8, 4)]
  const oneShort = [bigEndian(ORIENTATION_TAG, 2), bigEndian(3, 2), bigEndian(1, 4), bigEndian(orientation << 16, 4)]
  return Buffer.concat([...header, bigEndian(1, 2), ...oneShort, bigEndian(0, 4)])
}

function jpegSegment(type: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts)
  return Buffer.concat([Buffer.of(0xff, type), bigEndian(body.length + 2, 2), body])
}

/** JFIF's and Adobe's segments say whether the channels are YCbCr or RGB. They are written anew, with that alone. */
function colourSegmentsOf(segments: ImageSegment<number>[]): Buffer[] {
  const named = (marker: number, name: string): Uint8Array | undefined =>
    segments.find(({ type, body }) => type === marker && textAt(body, 0, name.length) === name)?.body
  if (named(JPEG.jfif, 'JFIF\0')) return [jpegSegment(JPEG.jfif, ascii('JFIF\0'), Buffer.of(1, 1, 0, 0, 1, 0, 1, 0, 0))]
  const transform = named(JPEG.adobe, 'Adobe')?.[11]
  return transform === undefined
    ? []
    : [jpegSegment(JPEG.adobe, ascii('Adobe'), Buffer.of(0, 100, 0, 0, 0, 0, transform))]
}

function stripJpeg(bytes: Uint8Array, exif: Buffer | null): Buffer | null {
  const segments = [...jpegSegments(bytes)]
  const [bits, , , , , channels] = segments.find(({ type }) => JPEG_FRAMES.includes(type))?.body ?? []
  if (bits !== 8 || (channels !== 1 && channels !== 3)) return null
  return Buffer.concat([
    bytes.subarray(0, 2),
    ...colourSegmentsOf(segments),
    ...(exif ? [jpegSegment(JPEG.exif, ascii(EXIF_PREFIX), exif)] : []),
    ...segments.filter(({ type }) => JPEG_KEPT.includes(type)).map(({ whole }) => whole),
    Buffer.of(0xff, JPEG.endOfImage),
  ])
}

function pngChunk(type: string, body: Uint8Array = Buffer.of()): Buffer {
  const checked = Buffer.concat([ascii(type), body])
  return Buffer.concat([bigEndian(body.length, 4), checked, bigEndian(crc32(checked), 4)])
}

/** Browsers refuse a zlib stream that has a wrong checksum or bytes after its end, and libpng lets both pass. */
function isOneZlibStream(bytes: Buffer): boolean {
  try {
    const { engine } = inflateSync(bytes, { info: true }) as unknown as { engine: { bytesWritten: number } }
    return engine.bytesWritten === bytes.length
  } catch {
    return false
  }
}

function stripPng(bytes: Uint8Array, exif: Buffer | null): Buffer | null {
  const chunks = [...pngChunks(bytes)]
  const texels = Buffer.concat(chunks.filter(({ type }) => type === 'IDAT').map(({ body }) => body))
  if (!isOneZlibStream(texels)) return null
  const kept = bodyOf(chunks, 'IHDR')[9] === PNG_PALETTE_TYPE ? ['IHDR', 'PLTE', 'tRNS'] : ['IHDR', 'tRNS']
  return Buffer.concat([
    bytes.subarray(0, 8),
    ...chunks.filter(({ type }) => kept.includes(type)).map(({ whole }) => whole),
    ...(exif ? [pngChunk('eXIf', exif)] : []),
    pngChunk('IDAT', texels),
    pngChunk('IEND'),
  ])
}

function riffChunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts)
  return Buffer.concat([ascii(type), littleEndian(body.length, 4), body, Buffer.alloc(body.length % 2)])
}

function stripWebp(bytes: Uint8Array, exif: Buffer | null): Buffer | null {
  const all = [...webpChunks(bytes)]
  const kept = all.filter(({ type }) => ['ALPH', 'VP8 ', 'VP8L'].includes(type))
  // An animation has its texels in other chunks.
  if (kept.length === 0) return null
  const chunks = kept.map(({ type, body }) => riffChunk(type, body))
  // A file of more than one chunk begins with a header, which has flags and then the size.
  const header = bodyOf(all, 'VP8X')
  const flags = (header[0] & WEBP_FLAGS.alpha) | (exif ? WEBP_FLAGS.exif : 0)
  if (exif) chunks.push(riffChunk('EXIF', exif))
  if (chunks.length > 1) chunks.unshift(riffChunk('VP8X', littleEndian(flags, 4), header.subarray(4, 10)))
  return riffChunk('RIFF', ascii('WEBP'), ...chunks)
}

const STRIPPERS = { jpg: stripJpeg, png: stripPng, webp: stripWebp, avif: stripAvif }

/** A file with nothing but its texels, and which way up they are. Null for a kind that must be converted instead. */
export function stripped(bytes: Uint8Array, format: ImageFormat): Buffer | null {
  const orientation = orientationOf(bytes)
  return STRIPPERS[format](bytes, orientation === UPRIGHT ? null : exifOf(orientation))
}
