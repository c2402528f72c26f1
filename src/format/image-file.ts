// The parts of JPEG, PNG, WebP and AVIF files. The bake picks those that it publishes, and the worker reads them.

export type ImageFormat = 'jpg' | 'png' | 'webp' | 'avif'

/** A segment of a JPEG, a chunk of a PNG or a WebP, or a box of an AVIF. */
export interface ImageSegment<Type = string> {
  type: Type
  /** With its header. */
  whole: Uint8Array
  body: Uint8Array
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)

export const textAt = (bytes: Uint8Array, at: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(at, at + length))

export function formatOf(bytes: Uint8Array): ImageFormat | null {
  if (bytes[0] === 0xff && bytes[1] === 0xd8) return 'jpg'
  if (textAt(bytes, 1, 3) === 'PNG') return 'png'
  if (textAt(bytes, 8, 4) === 'WEBP') return 'webp'
  return textAt(bytes, 4, 4) === 'ftyp' ? 'avif' : null
}

export const JPEG = { startOfScan: 0xda, endOfImage: 0xd9, jfif: 0xe0, exif: 0xe1, adobe: 0xee }

/** Where the next marker is. It skips padding, and the stuffed zeros and restart markers of a scan. */
function nextMarker(bytes: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const code = bytes[at + 1]
    if (code >= 0xc0 && code < 0xff && (code < 0xd0 || code > 0xd8)) return at
  }
  return bytes.length
}

/** The segments between a JPEG's start and its end. A scan's `whole` includes its coded data. */
export function* jpegSegments(bytes: Uint8Array): Generator<ImageSegment<number>> {
  const view = viewOf(bytes)
  for (let at = nextMarker(bytes, 2); at + 4 <= bytes.length && bytes[at + 1] !== JPEG.endOfImage; ) {
    const type = bytes[at + 1]
    const end = at + 2 + view.getUint16(at + 2)
    const next = nextMarker(bytes, end)
    yield { type, whole: bytes.subarray(at, type === JPEG.startOfScan ? next : end), body: bytes.subarray(at + 4, end) }
    at = next
  }
}

/** The chunks before IEND. */
export function* pngChunks(bytes: Uint8Array): Generator<ImageSegment> {
  const view = viewOf(bytes)
  for (let at = 8; at + 12 <= bytes.length && textAt(bytes, at + 4, 4) !== 'IEND'; ) {
    const end = at + 12 + view.getUint32(at)
    yield { type: textAt(bytes, at + 4, 4), whole: bytes.subarray(at, end), body: bytes.subarray(at + 8, end - 4) }
    at = end
  }
}

export function* webpChunks(bytes: Uint8Array): Generator<ImageSegment> {
  const view = viewOf(bytes)
  const fileEnd = Math.min(bytes.length, 8 + view.getUint32(4, true))
  for (let at = 12; at + 8 <= fileEnd; ) {
    const end = at + 8 + view.getUint32(at + 4, true)
    yield { type: textAt(bytes, at, 4), whole: bytes.subarray(at, end), body: bytes.subarray(at + 8, end) }
    at = end + (end % 2)
  }
}

/** Boxes that lie side by side. It stops at one whose size is not given in 32 bits, which only the media data's is. */
export function* avifBoxes(bytes: Uint8Array): Generator<ImageSegment> {
  const view = viewOf(bytes)
  for (let at = 0; at + 8 <= bytes.length && view.getUint32(at) >= 8; ) {
    const end = at + view.getUint32(at)
    yield { type: textAt(bytes, at + 4, 4), whole: bytes.subarray(at, end), body: bytes.subarray(at + 8, end) }
    at = end
  }
}

/** The body of the first part of a type. It is empty if there is none. */
export function bodyOf<Type>(parts: Iterable<ImageSegment<Type>>, type: Type): Uint8Array {
  for (const part of parts) if (part.type === type) return part.body
  return new Uint8Array()
}

/** Returns a function that reads the next big-endian number, of so many bytes. */
export function numberReader(bytes: Uint8Array): (length: number) => number {
  let at = 0
  return (length) => {
    at += length
    return bytes.subarray(at - length, at).reduce((value, byte) => value * 256 + byte, 0)
  }
}

/** An AVIF's `meta` boxes, and the id and the properties of its primary item, which is the picture. */
export function avifPicture(bytes: Uint8Array): { meta: ImageSegment[]; id: number; properties: ImageSegment[] } {
  const meta = [...avifBoxes(bodyOf(avifBoxes(bytes), 'meta').subarray(4))]
  const primary = bodyOf(meta, 'pitm').subarray(4)
  const id = numberReader(primary)(primary.length)
  const itemProperties = [...avifBoxes(bodyOf(meta, 'iprp'))]
  const all = [...avifBoxes(bodyOf(itemProperties, 'ipco'))]
  const next = numberReader(bodyOf(itemProperties, 'ipma'))
  const idBytes = next(1) === 0 ? 2 : 4
  const indexBytes = next(3) & 1 ? 2 : 1
  for (let items = next(4); items > 0; items--) {
    const item = next(idBytes)
    // An index counts from 1. Its top bit says whether the property is essential.
    const indices = Array.from({ length: next(1) }, () => next(indexBytes) % (256 ** indexBytes / 2))
    if (item === id) return { meta, id, properties: indices.flatMap((index) => all[index - 1] ?? []) }
  }
  return { meta, id, properties: [] }
}
