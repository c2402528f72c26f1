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

/** Numbers things in the order in which they are first seen, and packs each once. */
export function createTable<Thing, Packed>(
  pack: (thing: Thing) => Packed,
): { list: Packed[]; numberOf(thing: Thing): number } {
  const numbers = new Map<Thing, number>()
  const list: Packed[] = []
  return {
    list,
    numberOf(thing) {
      if (!numbers.has(thing)) numbers.set(thing, list.push(pack(thing)) - 1)
      return numbers.get(thing) as number
    },
  }
}
