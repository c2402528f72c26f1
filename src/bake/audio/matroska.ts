import { LAST_BLOCK } from './flac.ts'

/** The elements whose children are looked at. A recorder leaves the sizes of the segment and its clusters open. */
const OPENED = {
  segment: 0x18538067,
  seekHead: 0x114d9b74,
  info: 0x1549a966,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  cluster: 0x1f43b675,
}

/** The elements that are kept whole. */
const KEPT = {
  header: 0x1a45dfa3,
  seek: 0x4dbb,
  timestampScale: 0x2ad7b1,
  duration: 0x4489,
  trackNumber: 0xd7,
  trackUid: 0x73c5,
  trackType: 0x83,
  flagLacing: 0x9c,
  defaultDuration: 0x23e383,
  codecId: 0x86,
  codecPrivate: 0x63a2,
  codecDelay: 0x56aa,
  seekPreRoll: 0x56bb,
  audio: 0xe1,
  contentEncodings: 0x6d80,
  timestamp: 0xe7,
  simpleBlock: 0xa3,
  blockGroup: 0xa0,
  cues: 0x1c53bb6b,
}

/** The format requires these, so they are kept with no text. */
const EMPTIED = { muxingApp: 0x4d80, writingApp: 0x5741 }

const [SEEK_ID, BLOCK, VOID] = [0x53ab, 0xa1, 0xec]
const AUDIO_TRACK = 2
const OPENED_IDS = new Set(Object.values(OPENED))
const EMPTIED_IDS = new Set(Object.values(EMPTIED))
const ALLOWED_IDS = new Set([...OPENED_IDS, ...EMPTIED_IDS, ...Object.values(KEPT)])

interface EbmlElement {
  id: number
  content: Buffer
  headerBytes: number
}

const numberOf = (bytes: Buffer | undefined): number => bytes?.reduce((sum, byte) => sum * 256 + byte, 0) ?? 0

/** A number whose leading zero bits say how many more bytes it has. With all other bits set, a size is left open. */
function readVariable(bytes: Buffer, at: number): { value: number; length: number } {
  const length = Math.clz32(bytes[at]) - 23
  const digits = Buffer.from(bytes.subarray(at, at + length))
  digits[0] &= 0xff >> length
  const isOpen = digits.every((byte, i) => byte === (i === 0 ? 0xff >> length : 0xff))
  return { value: isOpen ? Infinity : numberOf(digits), length }
}

function elementAt(bytes: Buffer, at: number): EbmlElement {
  const idBytes = readVariable(bytes, at).length
  const size = readVariable(bytes, at + idBytes)
  const start = at + idBytes + size.length
  const content = bytes.subarray(start, start + size.value)
  return { id: numberOf(bytes.subarray(at, at + idBytes)), content, headerBytes: start - at }
}

function childOf(parent: Buffer, id: number): Buffer | undefined {
  for (let at = 0; at < parent.length; ) {
    const child = elementAt(parent, at)
    if (child.id === id) return child.content
    at += child.headerBytes + child.content.length
  }
}

function makeVoid(element: Buffer): void {
  element.fill(0)
  if (element.length < 2) return
  element[0] = VOID
  if (element.length < 9) {
    element[1] = 0x80 | (element.length - 2)
  } else {
    element[1] = 1
    element.writeUInt32BE(element.length - 9, 5)
  }
}

/** Vorbis and FLAC bring their own comments, among the headers that set up the decoder. */
function emptyComments(headers: Buffer): void {
  const comments = headers.indexOf('\x03vorbis', 0, 'latin1')
  const afterStreamInfo = 42
  if (comments >= 0) {
    const list = headers.subarray(comments + 7, headers.lastIndexOf('\x05vorbis', undefined, 'latin1'))
    // One vendor's name of spaces fills the room, before a count of no entries and the framing bit.
    list.fill(' ').writeUInt32LE(list.length - 9)
    list.set([0, 0, 0, 0, 1], list.length - 5)
  } else if (headers.toString('latin1', 0, 4) === 'fLaC' && headers.length > afterStreamInfo) {
    const padding = headers.subarray(afterStreamInfo).fill(0)
    padding.writeUIntBE(padding.length - 4, 1, 3)
    padding[0] = LAST_BLOCK | 1
  }
}

function isKept({ id, content }: EbmlElement, audioTracks: ReadonlySet<number>): boolean {
  if (id === OPENED.trackEntry) return numberOf(childOf(content, KEPT.trackType)) === AUDIO_TRACK
  if (id === KEPT.seek) return ALLOWED_IDS.has(numberOf(childOf(content, SEEK_ID)))
  const block = id === KEPT.blockGroup ? childOf(content, BLOCK) : id === KEPT.simpleBlock && content
  return block ? audioTracks.has(readVariable(block, 0).value) : ALLOWED_IDS.has(id)
}

/** WebM. Its index gives positions in the file, so each element stays where it is, and what is left out becomes zeros. */
export function stripMatroska(file: Buffer): Buffer {
  let bytes = Buffer.from(file)
  const audioTracks = new Set<number>()
  for (let at = 0; at < bytes.length; ) {
    const element = elementAt(bytes, at)
    const { id, content, headerBytes } = element
    const end = at + headerBytes + content.length
    const keeps = isKept(element, audioTracks)
    if (!keeps) makeVoid(bytes.subarray(at, end))
    else if (id === OPENED.segment) bytes = bytes.subarray(0, end)
    else if (id === OPENED.trackEntry) audioTracks.add(numberOf(childOf(content, KEPT.trackNumber)))
    else if (id === KEPT.codecPrivate) emptyComments(content)
    else if (EMPTIED_IDS.has(id)) content.fill(0)
    at = keeps && OPENED_IDS.has(id) ? at + headerBytes : end
  }
  if (audioTracks.size === 0) throw new Error('it has no sound')
  return bytes
}
