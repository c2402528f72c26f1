import { avifBoxes, avifPicture, bodyOf, type ImageSegment, numberReader, textAt } from '../../format/image-file.ts'

/** The size, the depth, the AV1 settings and the turning. `colr` is kept unless it is a profile. */
const KEPT_PROPERTIES = ['ispe', 'pixi', 'av1C', 'irot', 'imir']
const ESSENTIAL_PROPERTIES = ['av1C', 'irot', 'imir']
const ESSENTIAL = 0x80
/** The version and the flags with which most boxes begin. */
const VERSION_0 = Buffer.alloc(4)
const ITEM_ID = Buffer.of(0, 1)
const ONE_ENTRY = Buffer.of(0, 1)

export function bigEndian(value: number, length: number): Buffer {
  const bytes = Buffer.alloc(length)
  bytes.writeUIntBE(value, 0, length)
  return bytes
}

function box(type: string, ...parts: (Uint8Array | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)))
  return Buffer.concat([bigEndian(body.length + 8, 4), Buffer.from(type), body])
}

/** An item's type: `av01` for a coded picture, or `grid` for one that is made of tiles. */
function typeOfItem(meta: ImageSegment[], id: number): string | undefined {
  const list = bodyOf(meta, 'iinf')
  for (const { body } of avifBoxes(list.subarray(list[0] === 0 ? 6 : 8))) {
    const idBytes = body[0] === 2 ? 2 : 4
    if (numberReader(body.subarray(4))(idBytes) === id) return textAt(body, 4 + idBytes + 2, 4)
  }
}

/** An item's bytes, by the table of item locations in ISO/IEC 14496-12. */
function dataOfItem(file: Uint8Array, meta: ImageSegment[], id: number): Buffer | null {
  const next = numberReader(bodyOf(meta, 'iloc'))
  const version = next(4) >>> 24
  const sizes = next(2)
  const [offsetBytes, lengthBytes, baseBytes, indexBytes] = [12, 8, 4, 0].map((shift) => (sizes >> shift) & 15)
  const idBytes = version < 2 ? 2 : 4
  for (let items = next(idBytes); items > 0; items--) {
    const item = next(idBytes)
    const source = version > 0 && next(2) === 1 ? bodyOf(meta, 'idat') : file
    // The index of a data reference, which is 0 for this file.
    next(2)
    const base = next(baseBytes)
    const extents = Array.from({ length: next(2) }, () => {
      if (version > 0) next(indexBytes)
      const start = base + next(offsetBytes)
      return source.subarray(start, start + next(lengthBytes))
    })
    if (item === id) return Buffer.concat(extents)
  }
  return null
}

/** The boxes that describe a file of one item, whose `length` bytes lie at `offset`. */
function headerOf(properties: ImageSegment[], offset: number, length: number): Buffer {
  const indices = properties.map(({ type }, i) => (i + 1) | (ESSENTIAL_PROPERTIES.includes(type) ? ESSENTIAL : 0))
  const location = [ITEM_ID, bigEndian(0, 2), ONE_ENTRY, bigEndian(offset, 4), bigEndian(length, 4)]
  const meta = [
    box('hdlr', VERSION_0, Buffer.alloc(4), 'pict', Buffer.alloc(13)),
    box('pitm', VERSION_0, ITEM_ID),
    box('iloc', VERSION_0, Buffer.of(0x44, 0), ONE_ENTRY, ...location),
    box('iinf', VERSION_0, ONE_ENTRY, box('infe', Buffer.of(2, 0, 0, 0), ITEM_ID, Buffer.alloc(2), 'av01\0')),
    box(
      'iprp',
      box('ipco', ...properties.map(({ whole }) => whole)),
      box('ipma', VERSION_0, bigEndian(1, 4), ITEM_ID, Buffer.of(indices.length, ...indices)),
    ),
  ]
  return Buffer.concat([box('ftyp', 'avif', Buffer.alloc(4), 'avifmif1miaf'), box('meta', VERSION_0, ...meta)])
}

/** A new file around the picture's own coded data. It has no alpha or crop, and is null for a picture of tiles. */
export function stripAvif(bytes: Uint8Array): Buffer | null {
  const { meta, id, properties } = avifPicture(bytes)
  const data = typeOfItem(meta, id) === 'av01' && dataOfItem(bytes, meta, id)
  if (!data) return null
  const kept = properties.filter(
    ({ type, body }) => KEPT_PROPERTIES.includes(type) || (type === 'colr' && textAt(body, 0, 4) === 'nclx'),
  )
  const offset = headerOf(kept, 0, 0).length + box('mdat').length
  return Buffer.concat([headerOf(kept, offset, data.length), box('mdat', data)])
}
