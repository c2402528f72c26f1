const HEADER_BYTES = 10
const HAS_FOOTER = 0x10
const ID3V1_BYTES = 128
const APE_FOOTER_BYTES = 32

/** Its last byte says that it has no genre. */
export const EMPTY_ID3V1: Buffer = Buffer.from(`${'TAG'.padEnd(ID3V1_BYTES - 1, '\0')}\xff`, 'latin1')

/** The position after the ID3v2 tags that begin at `start`, if any do. */
export function afterId3(bytes: Buffer, start: number): number {
  let at = start
  while (at + HEADER_BYTES <= bytes.length && bytes[at] === 0x49 && bytes.toString('latin1', at, at + 3) === 'ID3') {
    const size = bytes.subarray(at + 6, at + 10).reduce((sum, byte) => sum * 128 + byte)
    at += HEADER_BYTES + size + (bytes[at + 5] & HAS_FOOTER ? HEADER_BYTES : 0)
  }
  return at
}

/** The length of the tag that ends `bytes`, or 0: ID3v1, APE, Lyrics3 or ID3v2 with a footer. */
function lastTagLength(bytes: Buffer): number {
  const has = (text: string, fromEnd: number): boolean =>
    bytes.length >= fromEnd && bytes.toString('latin1', bytes.length - fromEnd).startsWith(text)
  if (has('APETAGEX', APE_FOOTER_BYTES)) {
    const footer = bytes.subarray(-APE_FOOTER_BYTES)
    const hasHeader = footer.readInt32LE(20) < 0
    return footer.readUInt32LE(12) + (hasHeader ? APE_FOOTER_BYTES : 0)
  }
  if (has('LYRICS200', 9)) return 15 + Number(bytes.subarray(-15, -9).toString())
  if (has('3DI', HEADER_BYTES)) return 2 * HEADER_BYTES + bytes.subarray(-4).reduce((sum, byte) => sum * 128 + byte)
  return has('TAG', ID3V1_BYTES) ? ID3V1_BYTES : 0
}

export function withoutTrailingTags(bytes: Buffer): Buffer {
  let rest = bytes
  for (let length = lastTagLength(rest); length > 0 && length <= rest.length; length = lastTagLength(rest)) {
    rest = rest.subarray(0, -length)
  }
  return rest
}

/** Apple's encoders say in a tag called iTunSMPB how much silence they added. Returns its numbers, in any text encoding. */
export const gaplessInfoIn = (tags: Buffer): string | undefined =>
  tags
    .toString('latin1')
    .replace(/[^ -~]/g, '')
    .match(/iTunSMPB.{0,8}?((?: ?[0-9A-F]{8}){3} [0-9A-F]{16}(?: [0-9A-F]{8}){0,8})/i)?.[1]

/** An ID3v2.3 tag with nothing but that comment. */
export function gaplessId3(info: string): Buffer {
  const comment = Buffer.from(`\0engiTunSMPB\0${info}\0`, 'latin1')
  const size = HEADER_BYTES + comment.length
  const header = [...Buffer.from('ID3'), 3, 0, 0, 0, 0, size >> 7, size & 127]
  const frameHeader = [...Buffer.from('COMM'), 0, 0, 0, comment.length, 0, 0]
  return Buffer.from([...header, ...frameHeader, ...comment])
}
