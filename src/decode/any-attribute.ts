import type { BufferAttribute, InterleavedBufferAttribute } from 'three'

export type AnyAttribute = BufferAttribute | InterleavedBufferAttribute
