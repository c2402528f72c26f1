import { LAST_BLOCK } from './flac.ts'

const HEADER_BYTES = 27
const CONTINUED = 1
const FIRST_PAGE = 2
/** A segment of any other length is the last of its packet. */
const FULL_SEGMENT = 255

/** A list of Vorbis comments with no vendor and no entry. */
const NO_COMMENTS = Array<number>(8).fill(0)

/** By how its first packet begins: what a codec's second packet, which has the comments, becomes. */
const CODECS = [
  { start: '\x01vorbis', comments: Buffer.from([3, ...Buffer.from('vorbis'), ...NO_COMMENTS, 1]) },
  { start: 'OpusHead', comments: Buffer.from([...Buffer.from('OpusTags'), ...NO_COMMENTS]) },
  { start: '\x7fFLAC', comments: Buffer.from([LAST_BLOCK | 4, 0, 0, 8, ...NO_COMMENTS]), isFlac: true },
]

interface OggPage {
  header: Buffer
  segments: Buffer[]
}

/** An audio stream, as far as it has been read. */
interface Stream {
  codec: (typeof CODECS)[number]
  pagesWritten: number
  packetsBegun: number
  /** The packet that the last segment left unfinished. */
  open: 'kept' | 'dropped' | null
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1
  return crc
})

/** Whatever lies between or after the pages is skipped, and so is a last page that is cut short. */
function* pagesOf(bytes: Buffer): Generator<OggPage> {
  for (let at = 0; at >= 0 && at + HEADER_BYTES <= bytes.length; at = bytes.indexOf('OggS\0', at)) {
    const header = Buffer.from(bytes.subarray(at, at + HEADER_BYTES))
    const lengths = bytes.subarray(at + HEADER_BYTES, at + HEADER_BYTES + header[26])
    const segments: Buffer[] = []
    at += HEADER_BYTES + header[26]
    for (const length of lengths) {
      segments.push(bytes.subarray(at, at + length))
      at += length
    }
    if (at <= bytes.length) yield { header, segments }
  }
}

function writePage({ header, segments }: OggPage, sequence: number): Buffer {
  const page = Buffer.concat([header, Buffer.from(segments.map(({ length }) => length)), ...segments])
  page.writeUInt32LE(sequence, 18)
  page.writeUInt32LE(0, 22)
  page[26] = segments.length
  let crc = 0
  for (let i = 0; i < page.length; i++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ page[i]]
  page.writeInt32LE(crc, 22)
  return page
}

function keptSegments(stream: Stream, segments: readonly Buffer[]): Buffer[] {
  const { comments, isFlac } = stream.codec
  const kept: Buffer[] = []
  for (const segment of segments) {
    if (!stream.open) {
      stream.packetsBegun++
      // FLAC has a packet for each further block, such as a picture. Only its frames begin with 0xff.
      const isTag = stream.packetsBegun === 2 || (isFlac && stream.packetsBegun > 2 && segment[0] < 0xff)
      stream.open = isTag ? 'dropped' : 'kept'
    }
    const endsPacket = segment.length < FULL_SEGMENT
    if (stream.open === 'kept') kept.push(segment)
    else if (endsPacket && stream.packetsBegun === 2) kept.push(comments)
    if (endsPacket) stream.open = null
  }
  return kept
}

function beginStream(page: OggPage): Stream | undefined {
  const first = Buffer.from(page.segments[0] ?? [])
  const codec = CODECS.find(({ start }) => first.toString('latin1').startsWith(start))
  if (!codec) return undefined
  // The number of packets that follow before the frames.
  if (codec.isFlac) first.writeUInt16BE(1, 7)
  page.segments[0] = first
  return { codec, pagesWritten: 0, packetsBegun: 0, open: null }
}

/** Keeps the audio streams, with empty comments. Each page keeps its position, which says where the sound ends. */
export function stripOgg(bytes: Buffer): Buffer {
  // No tag fits into a part of a page's header.
  if (bytes.length < HEADER_BYTES) return bytes
  const streams = new Map<number, Stream | undefined>()
  const pages: Buffer[] = []
  for (const page of pagesOf(bytes)) {
    const { header } = page
    const serial = header.readUInt32LE(14)
    if (header[5] & FIRST_PAGE) streams.set(serial, beginStream(page))
    const stream = streams.get(serial)
    if (!stream) continue
    if (stream.open === 'dropped') header[5] &= ~CONTINUED
    const segments = keptSegments(stream, page.segments)
    const hadOnlyTags = segments.length === 0 && page.segments.length > 0
    if (!hadOnlyTags) pages.push(writePage({ header, segments }, stream.pagesWritten++))
  }
  if (pages.length === 0) throw new Error('it has no sound in Vorbis, Opus or FLAC')
  return Buffer.concat(pages)
}
