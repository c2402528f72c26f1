import type { TypedArray } from 'three'
import type { Span } from './payload.ts'

/** Gathers typed arrays into one buffer, which can be transferred in one step. */
export interface BufferPacker {
  /** An array that is added twice is stored once. */
  add(array: TypedArray): Span
  finish(): ArrayBuffer
}

export function createBufferPacker(): BufferPacker {
  const spans = new Map<TypedArray, Span>()
  let size = 0
  return {
    add(array) {
      let span = spans.get(array)
      if (span) return span
      span = [array[Symbol.toStringTag] as Span[0], size, array.length]
      spans.set(array, span)
      size += Math.ceil(array.byteLength / 4) * 4
      return span
    },
    finish() {
      const bytes = new Uint8Array(size)
      for (const [array, [, offset]] of spans)
        bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset)
      return bytes.buffer
    },
  }
}

/** A list that others refer to by index. Each item is packed once, when it is first asked for. */
export interface Table<Item, Packed> {
  list: Packed[]
  indexOf(item: Item): number
}

export function createTable<Item, Packed>(pack: (item: Item) => Packed): Table<Item, Packed> {
  const indices = new Map<Item, number>()
  const list: Packed[] = []
  return {
    list,
    indexOf(item) {
      if (!indices.has(item)) {
        indices.set(item, list.length)
        list.push(pack(item))
      }
      return indices.get(item) as number
    },
  }
}
