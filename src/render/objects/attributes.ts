// A baked attribute may be padded to four bytes. It is then interleaved, but alone in its buffer.

import {
  BufferAttribute,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Matrix3,
  type Matrix4,
  type TypedArray,
} from 'three'
import type { AnyAttribute } from '../../decode/any-attribute.ts'

export const bufferOf = (attribute: AnyAttribute): BufferAttribute | InterleavedBuffer =>
  attribute instanceof InterleavedBufferAttribute ? attribute.data : attribute

export const strideOf = (attribute: AnyAttribute): number =>
  attribute instanceof InterleavedBufferAttribute ? attribute.data.stride : attribute.itemSize

/** An attribute of the same format, with other values. */
export function withArray(attribute: AnyAttribute, array: TypedArray): AnyAttribute {
  const { itemSize, normalized } = attribute
  const stride = strideOf(attribute)
  if (stride === itemSize) return new BufferAttribute(array, itemSize, normalized)
  return new InterleavedBufferAttribute(new InterleavedBuffer(array, stride), itemSize, 0, normalized)
}

/** Has the items from `start` up to `end` uploaded. One range covers all, or those of an unseen mesh would pile up. */
export function markChanged(attribute: AnyAttribute, start: number, end: number): void {
  const buffer = bufferOf(attribute)
  const stride = strideOf(attribute)
  if (buffer.updateRanges.length === 0) buffer.addUpdateRange(start * stride, 0)
  const [range] = buffer.updateRanges
  const last = Math.max(range.start + range.count, end * stride)
  range.start = Math.min(range.start, start * stride)
  range.count = last - range.start
  buffer.needsUpdate = true
}

/** Writes the points of `from`, moved by `matrix`, into `to`, for the vertices from `start` up to `end`. */
export function movePoints(from: AnyAttribute, to: AnyAttribute, matrix: Matrix4, start: number, end: number): void {
  const [source, target, stride, e] = [from.array, to.array, strideOf(from), matrix.elements]
  for (let i = start * stride; i < end * stride; i += stride) {
    const x = source[i]
    const y = source[i + 1]
    const z = source[i + 2]
    target[i] = e[0] * x + e[4] * y + e[8] * z + e[12]
    target[i + 1] = e[1] * x + e[5] * y + e[9] * z + e[13]
    target[i + 2] = e[2] * x + e[6] * y + e[10] * z + e[14]
  }
  markChanged(to, start, end)
}

/** The same for directions, which stay one unit long. */
export function turnDirections(
  from: AnyAttribute,
  to: AnyAttribute,
  matrix: Matrix3,
  start: number,
  end: number,
): void {
  const [source, target, stride, e] = [from.array, to.array, strideOf(from), matrix.elements]
  const unit = from.normalized ? 2 ** (8 * source.BYTES_PER_ELEMENT - 1) - 1 : 1
  const round = from.normalized ? Math.round : Math.fround
  for (let i = start * stride; i < end * stride; i += stride) {
    const x = e[0] * source[i] + e[3] * source[i + 1] + e[6] * source[i + 2]
    const y = e[1] * source[i] + e[4] * source[i + 1] + e[7] * source[i + 2]
    const z = e[2] * source[i] + e[5] * source[i + 1] + e[8] * source[i + 2]
    const scale = unit / (Math.sqrt(x * x + y * y + z * z) || 1)
    target[i] = round(x * scale)
    target[i + 1] = round(y * scale)
    target[i + 2] = round(z * scale)
  }
  markChanged(to, start, end)
}
