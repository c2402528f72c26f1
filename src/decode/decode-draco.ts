import type { Decoder, DecoderModule, Mesh } from 'draco3d'
import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three'
import { narrowArrayOf, paddedBytes } from '../format/vertex.ts'

export type DracoModule = DecoderModule

/** Has Draco write `bytes` into its own memory, and returns a copy of them. */
function readFrom(draco: DracoModule, bytes: number, write: (pointer: number) => void): ArrayBuffer {
  const pointer = draco._malloc(bytes)
  write(pointer)
  const copy = draco.HEAPU8.buffer.slice(pointer, pointer + bytes) as ArrayBuffer
  draco._free(pointer)
  return copy
}

function attributeOf(name: string, values: Float32Array, size: number): BufferAttribute | InterleavedBufferAttribute {
  const Narrow = narrowArrayOf(name)
  if (!Narrow) return new BufferAttribute(values, size)
  const stride = paddedBytes(size, Narrow.BYTES_PER_ELEMENT) / Narrow.BYTES_PER_ELEMENT
  const top = Narrow === Int8Array ? 127 : 256 ** Narrow.BYTES_PER_ELEMENT - 1
  const array = new Narrow((values.length / size) * stride)
  for (let from = 0, to = 0; from < values.length; from += size, to += stride) {
    for (let c = 0; c < size; c++) array[to + c] = Math.round(values[from + c] * top)
  }
  return new InterleavedBufferAttribute(new InterleavedBuffer(array, stride), size, 0, true)
}

function geometryOf(draco: DracoModule, decoder: Decoder, mesh: Mesh, ids: Record<string, number>): BufferGeometry {
  const geometry = new BufferGeometry()
  for (const [name, id] of Object.entries(ids)) {
    const attribute = decoder.GetAttributeByUniqueId(mesh, id)
    const size = attribute.num_components()
    const bytes = mesh.num_points() * size * 4
    const values = readFrom(draco, bytes, (pointer) =>
      decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco.DT_FLOAT32, bytes, pointer),
    )
    geometry.setAttribute(name, attributeOf(name, new Float32Array(values), size))
  }
  const bytes = mesh.num_faces() * 12
  const indices = new Uint32Array(
    readFrom(draco, bytes, (pointer) => decoder.GetTrianglesUInt32Array(mesh, bytes, pointer)),
  )
  return geometry.setIndex(new BufferAttribute(mesh.num_points() < 65535 ? new Uint16Array(indices) : indices, 1))
}

/** Decodes one primitive that the bake compressed. `ids` are Draco's for each attribute, by three's name for it. */
export function decodeDraco(draco: DracoModule, data: ArrayBuffer, ids: Record<string, number>): BufferGeometry {
  const decoder = new draco.Decoder()
  const buffer = new draco.DecoderBuffer()
  const mesh = new draco.Mesh()
  try {
    buffer.Init(new Int8Array(data), data.byteLength)
    const status = decoder.DecodeBufferToMesh(buffer, mesh)
    if (!status.ok()) throw new Error(`A mesh could not be decoded: ${status.error_msg()}`)
    return geometryOf(draco, decoder, mesh, ids)
  } finally {
    for (const each of [mesh, buffer, decoder]) draco.destroy(each)
  }
}
