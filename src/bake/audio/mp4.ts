import { gaplessInfoIn } from './id3.ts'

interface Mp4Box {
  type: string
  content: Buffer
  /** With its header. */
  whole: Buffer
}

/** The children that are kept of each box that is opened. `edts` and the sample groups say where the sound begins. */
const KEPT: Record<string, string[]> = {
  moov: ['mvhd', 'trak', 'mvex'],
  trak: ['tkhd', 'edts', 'mdia'],
  mdia: ['mdhd', 'hdlr', 'minf'],
  minf: ['smhd', 'dinf', 'stbl'],
  stbl: ['stsd', 'stts', 'ctts', 'stss', 'stsc', 'stsz', 'stco', 'co64', 'sgpd', 'sbgp'],
}
const KEPT_OF_FRAGMENTED = ['ftyp', 'styp', 'sidx', 'moof', 'mdat', 'mfra']
const DATED = ['mvhd', 'tkhd', 'mdhd']

function boxesIn(bytes: Buffer): Mp4Box[] {
  const boxes: Mp4Box[] = []
  for (let at = 0; at + 8 <= bytes.length; ) {
    const isLarge = bytes.readUInt32BE(at) === 1
    const size = isLarge ? Number(bytes.readBigUInt64BE(at + 8)) : bytes.readUInt32BE(at) || bytes.length - at
    if (size < 8) break
    const whole = bytes.subarray(at, at + size)
    boxes.push({ type: whole.toString('latin1', 4, 8), content: whole.subarray(isLarge ? 16 : 8), whole })
    at += size
  }
  return boxes
}

/** The content of the box at a path, or no bytes. */
const find = (bytes: Buffer, ...path: string[]): Buffer =>
  path.reduce((parent, type) => boxesIn(parent).find((each) => each.type === type)?.content ?? Buffer.alloc(0), bytes)

function numbers(values: readonly number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4)
  for (const [i, value] of values.entries()) bytes.writeUInt32BE(value, i * 4)
  return bytes
}

function box(type: string, ...parts: (Buffer | string)[]): Buffer {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)))
  return Buffer.concat([numbers([content.length + 8]), Buffer.from(type), content])
}

const handler = (type: string, maker = '\0\0\0\0'): Buffer => box('hdlr', Buffer.alloc(8), type, maker, Buffer.alloc(9))
const blank = (size: number): Buffer => box('free', Buffer.alloc(size - 8))

/** User data with nothing but Apple's figures for gapless playing. */
function gaplessBox(info: string): Buffer {
  const mean = box('mean', numbers([0]), 'com.apple.iTunes')
  const item = box('----', mean, box('name', numbers([0]), 'iTunSMPB'), box('data', numbers([1, 0]), info))
  return box('udta', box('meta', numbers([0]), handler('mdir', 'appl'), box('ilst', item)))
}

/** The chunks of samples that a sample table lists. The rest of the media data is other tracks, or left over. */
function chunksOf(table: Buffer, file: Buffer): Buffer[] {
  const [runs, sizes, long] = ['stsc', 'stsz', 'co64'].map((type) => find(table, type))
  const offsets = long.length > 0 ? long : find(table, 'stco')
  const commonSize = sizes.readUInt32BE(4)
  if (commonSize === 1) throw new Error("its sound is in one of QuickTime's old formats")
  const chunks: Buffer[] = []
  let run = 0
  let sample = 0
  let total = 0
  for (let i = 0; i < offsets.readUInt32BE(4); i++) {
    while (run + 1 < runs.readUInt32BE(4) && runs.readUInt32BE(8 + (run + 1) * 12) <= i + 1) run++
    const count = runs.readUInt32BE(12 + run * 12)
    const start = offsets.readUInt32BE(offsets === long ? 12 + i * 8 : 8 + i * 4)
    let end = start + count * commonSize
    if (commonSize === 0) for (let k = 0; k < count; k++) end += sizes.readUInt32BE(12 + 4 * sample++)
    total += end - start
    if (Math.max(end, total) > file.length) throw new RangeError()
    chunks.push(file.subarray(start, end))
  }
  return chunks
}

/** A box with what `KEPT` allows of it, only `track` of its tracks, and its chunks at `offsets`. */
function rewrite({ type, content }: Mp4Box, track: Mp4Box, offsets: readonly number[]): Buffer {
  if (type === 'hdlr') return handler('soun')
  if (type === 'stco' || type === 'co64') return box('stco', numbers([0, offsets.length, ...offsets]))
  if (DATED.includes(type)) return box(type, Buffer.from(content).fill(0, 4, content[0] === 1 ? 20 : 12))
  if (!KEPT[type]) return box(type, content)
  const isKept = (child: Mp4Box): boolean =>
    KEPT[type].includes(child.type) && (child.type !== 'trak' || child.whole.byteOffset === track.whole.byteOffset)
  const children = boxesIn(content).filter(isKept)
  return box(type, ...children.map((child) => rewrite(child, track, offsets)))
}

/** Fragments may give positions in the file, so each part stays where it is, and what is left out becomes zeros. */
function keepingPositions(boxes: readonly Mp4Box[], movie: Buffer): Buffer {
  const parts = boxes.map(({ type, whole }) => {
    if (type !== 'moov') return KEPT_OF_FRAGMENTED.includes(type) ? whole : blank(whole.length)
    // Fewer than 8 spare bytes make no box, and a parser skips them.
    const spare = whole.length - movie.length
    return box('moov', movie.subarray(8), spare >= 8 ? blank(spare) : Buffer.alloc(spare))
  })
  return Buffer.concat(parts)
}

/** Keeps the first sound track and its samples. */
export function stripMp4(file: Buffer): Buffer {
  const boxes = boxesIn(file)
  const movie = boxes.find(({ type }) => type === 'moov')
  const tracks = boxesIn(find(file, 'moov')).filter(({ type }) => type === 'trak')
  const track = tracks.find(({ content }) => find(content, 'mdia', 'hdlr').toString('latin1', 8, 12) === 'soun')
  if (!movie || !track) throw new Error('it has no sound')
  const gaplessInfo = gaplessInfoIn(find(movie.content, 'udta'))
  const table = find(track.content, 'mdia', 'minf', 'stbl')
  const chunks = chunksOf(table, file)
  const movieWith = (offsets: readonly number[]): Buffer =>
    box('moov', rewrite(movie, track, offsets).subarray(8), gaplessInfo ? gaplessBox(gaplessInfo) : '')

  if (boxes.some(({ type }) => type === 'moof')) {
    if (tracks.length > 1) throw new Error('it has other tracks than its sound')
    return keepingPositions(boxes, movieWith(chunks.map(({ byteOffset }) => byteOffset - file.byteOffset)))
  }
  const fileType = boxes[0].whole
  const offsets = chunks.map(() => 0)
  let at = fileType.length + movieWith(offsets).length + 8
  for (const [i, { length }] of chunks.entries()) {
    offsets[i] = at
    at += length
  }
  return Buffer.concat([fileType, movieWith(offsets), box('mdat', Buffer.concat(chunks))])
}
