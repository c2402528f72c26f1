import { afterId3, EMPTY_ID3V1, gaplessId3, gaplessInfoIn, withoutTrailingTags } from './id3.ts'

/** In kbit/s, by the index in a frame's header. */
const BIT_RATES = {
  mpeg1Layer2: [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  mpeg1Layer3: [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  mpeg2: [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
}
const SAMPLE_RATES = [44_100, 48_000, 32_000]
/** What the sample rate is divided by, for each value of the header's version. */
const DIVISORS = [4, Number.NaN, 2, 1]
const ADTS_HEADER_BYTES = 7
/** A picture has bytes that look like a frame's header, but not so many in a row. */
const FRAMES_TO_SYNC = 4
/** Firefox loses a shorter last frame unless something follows it. So if a tag did, an empty one does. */
const SHORTEST_LAST_FRAME = 64

/** AAC's frames have a header like MP3's, with no layer. */
const isAdts = (bytes: Buffer, at: number): boolean => (bytes[at + 1] & 6) === 0

/** The length of the MP2, MP3 or AAC frame that begins at `at`, or 0. */
function frameLength(bytes: Buffer, at: number): number {
  if (bytes[at] !== 0xff || !(bytes[at + 1] >= 0xe0) || at + ADTS_HEADER_BYTES > bytes.length) return 0
  const version = (bytes[at + 1] >> 3) & 3
  const layer = 4 - ((bytes[at + 1] >> 1) & 3)
  if (isAdts(bytes, at)) {
    const length = (bytes.readUIntBE(at + 3, 3) >> 5) & 0x1fff
    return version >= 2 && length >= ADTS_HEADER_BYTES ? length : 0
  }
  if (layer === 1) return 0
  const isMpeg1 = version === 3
  const bitRates = isMpeg1 ? BIT_RATES[layer === 2 ? 'mpeg1Layer2' : 'mpeg1Layer3'] : BIT_RATES.mpeg2
  const samples = layer === 3 && !isMpeg1 ? 576 : 1152
  const sampleRate = SAMPLE_RATES[(bytes[at + 2] >> 2) & 3] / DIVISORS[version]
  const length = Math.floor((samples * bitRates[bytes[at + 2] >> 4] * 125) / sampleRate)
  return length > 0 ? length + ((bytes[at + 2] >> 1) & 1) : 0
}

/** Frames of one kind follow one another from `start`. Fewer will do if they end exactly where the file does. */
function beginsFrames(bytes: Buffer, start: number): boolean {
  let at = start
  for (let count = 0; count < FRAMES_TO_SYNC && at !== bytes.length; count++) {
    const length = frameLength(bytes, at)
    if (length === 0 || bytes[at + 1] >> 1 !== bytes[start + 1] >> 1) return false
    at += length
  }
  return true
}

/** MP3, and AAC in ADTS: keeps the frames. LAME's figures for gapless playing are in the first one. */
export function stripMpeg(file: Buffer): Buffer {
  const bytes = withoutTrailingTags(file)
  const frames: Buffer[] = []
  let at = afterId3(bytes, 0)
  const gaplessInfo = gaplessInfoIn(bytes.subarray(0, at))
  while (at < bytes.length) {
    if (!beginsFrames(bytes, at)) {
      at = Math.max(afterId3(bytes, at), at + 1)
      continue
    }
    for (let length = frameLength(bytes, at); length > 0; length = frameLength(bytes, at)) {
      frames.push(bytes.subarray(at, at + length))
      at += length
    }
  }
  const last = frames.at(-1)
  if (!last) throw new Error('it is not AAC, FLAC, MP3, MP4, Ogg, WAV or WebM')
  const needsEnding = bytes.length < file.length && last.length < SHORTEST_LAST_FRAME && !isAdts(last, 0)
  return Buffer.concat([
    ...(gaplessInfo ? [gaplessId3(gaplessInfo)] : []),
    ...frames,
    ...(needsEnding ? [EMPTY_ID3V1] : []),
  ])
}
