import { withoutTrailingTags } from './id3.ts'

const STREAM_INFO = 0
const SEEK_TABLE = 3
/** In the first byte of a block, beside its type. */
export const LAST_BLOCK = 0x80

/** Keeps the stream's description, the seek table, whose offsets count from the first frame, and the frames. */
export function stripFlac(bytes: Buffer): Buffer {
  const kept: Buffer[] = []
  let at = 4
  for (let isLast = false; !isLast; ) {
    const end = at + 4 + bytes.readUIntBE(at + 1, 3)
    const type = bytes[at] & ~LAST_BLOCK
    isLast = bytes[at] >= LAST_BLOCK
    if (type === STREAM_INFO || type === SEEK_TABLE) kept.push(Buffer.from(bytes.subarray(at, end)))
    at = end
  }
  const frames = withoutTrailingTags(bytes.subarray(at))
  if (kept.length === 0 || frames.length === 0) throw new Error('it has no sound')
  kept[kept.length - 1][0] |= LAST_BLOCK
  return Buffer.concat([bytes.subarray(0, 4), ...kept, frames])
}
