import draco from 'draco3dgltf'
import { narrowArrayOf, OBJECT_ID_ATTRIBUTE, paddedBytes } from '../../format/vertex.ts'
import { type Attribute, type Geometry, triangleCount, vertexCount } from '../mesh/geometry.ts'

/** The steps that positions and texture coordinates snap to. Each is a power of two, so that meshes snap alike. */
export interface Precision {
  position: number
  uv(semantic: string): number
  normalBits: number
}

/** A primitive as KHR_draco_mesh_compression stores it. */
export interface DracoPrimitive {
  data: Uint8Array
  /** By semantic. */
  attributes: Record<string, { id: number; size: number; min: number[]; max: number[] }>
  vertices: number
  triangles: number
  /** Bytes on the GPU. */
  memory: number
}

/** An attribute is stored as whole numbers of `bits`, which span `range` from `origin`. */
interface Quantization {
  origin: number[]
  range: number
  bits: number
}

/** The part of Draco's encoder that its types leave out. */
interface Encoder {
  SetAttributeQuantization(id: number, bits: number): void
  SetAttributeExplicitQuantization(id: number, bits: number, size: number, origin: number[], range: number): void
  SetSpeedOptions(encode: number, decode: number): void
  SetTrackEncodedProperties(isOn: boolean): void
  EncodeToDracoBuffer(deduplicate: boolean, into: object): number
  GetNumberOfEncodedPoints(): number
  GetNumberOfEncodedFaces(): number
}

const codec = await draco.createEncoderModule()
const KINDS: Record<string, 'POSITION' | 'NORMAL' | 'COLOR' | 'TEX_COORD'> = {
  POSITION: 'POSITION',
  NORMAL: 'NORMAL',
  COLOR: 'COLOR',
  TEXCOORD: 'TEX_COORD',
}
/** A float holds whole numbers of up to 24 bits exactly, and Draco's predictions need a little room. */
const MOST_BITS = 23
/** Below this, Draco's own tables outweigh what it saves. */
const LEAST_TRIANGLES = 128

function extremesOf({ values, size }: Attribute): { min: number[]; max: number[] } {
  const min = new Array(size).fill(Infinity)
  const max = new Array(size).fill(-Infinity)
  for (let i = 0; i < values.length; i += size) {
    for (let c = 0; c < size; c++) {
      min[c] = Math.min(min[c], values[i + c])
      max[c] = Math.max(max[c], values[i + c])
    }
  }
  return { min, max }
}

function gridOfStep(attribute: Attribute, step: number): Quantization {
  const { min, max } = extremesOf(attribute)
  const origin = min.map((value) => Math.floor(value / step) * step)
  const steps = Math.max(2, ...max.map((value, c) => Math.ceil((value - origin[c]) / step)))
  const bits = Math.ceil(Math.log2(steps + 1))
  return { origin, bits, range: (2 ** bits - 1) * step }
}

/** Null for an attribute of which nothing is known, and which must therefore stay exact. */
function gridOf(semantic: string, attribute: Attribute, precision: Precision): Quantization | null {
  const from = (value: number): number[] => new Array(attribute.size).fill(value)
  if (semantic === 'POSITION') return gridOfStep(attribute, precision.position)
  if (semantic.startsWith('TEXCOORD')) return gridOfStep(attribute, precision.uv(semantic))
  if (semantic === OBJECT_ID_ATTRIBUTE) return gridOfStep(attribute, 1)
  if (semantic === '_PROJECTED' && attribute.values.every((value) => value === 0)) return gridOfStep(attribute, 1)
  if (semantic === 'NORMAL' || semantic === 'TANGENT') return { origin: from(-1), range: 255 / 127, bits: 8 }
  if (semantic === '_SURFACE') return { origin: from(0), range: 1, bits: 8 }
  const isColour = semantic.startsWith('COLOR') && attribute.values.every((value) => value >= 0 && value <= 1)
  return isColour ? { origin: from(0), range: 1, bits: 11 } : null
}

function gridsOf({ attributes }: Geometry, precision: Precision): Map<string, Quantization> | null {
  const grids = new Map<string, Quantization>()
  for (const [semantic, attribute] of Object.entries(attributes)) {
    const grid = gridOf(semantic, attribute, precision)
    if (!grid || !(grid.bits <= MOST_BITS)) return null
    grids.set(semantic, grid)
  }
  return grids
}

function memoryOf({ attributes }: Geometry, vertices: number, triangles: number): number {
  let bytes = triangles * 3 * (vertices < 65535 ? 2 : 4)
  for (const [semantic, { size }] of Object.entries(attributes)) {
    if (semantic === OBJECT_ID_ATTRIBUTE) continue
    bytes += vertices * paddedBytes(size, narrowArrayOf(semantic)?.BYTES_PER_ELEMENT ?? 4)
  }
  return bytes
}

/** Null for a geometry that is too small to gain, or that Draco would spoil. Vertices and triangles change order. */
export function encodeDraco(geometry: Geometry, precision: Precision): DracoPrimitive | null {
  const grids = triangleCount(geometry) >= LEAST_TRIANGLES && gridsOf(geometry, precision)
  if (!grids) return null
  const builder = new codec.MeshBuilder()
  const mesh = new codec.Mesh()
  const encoder = new codec.ExpertEncoder(mesh) as unknown as Encoder
  const buffer = new codec.DracoInt8Array()
  try {
    const attributes: DracoPrimitive['attributes'] = {}
    for (const [semantic, { origin, range, bits }] of grids) {
      const { values, size } = geometry.attributes[semantic]
      const kind = codec[KINDS[semantic.split('_')[0]] ?? 'GENERIC']
      const id = builder.AddFloatAttribute(mesh, kind, vertexCount(geometry), size, values)
      if (semantic === 'NORMAL') encoder.SetAttributeQuantization(id, precision.normalBits)
      else encoder.SetAttributeExplicitQuantization(id, bits, size, origin, range)
      attributes[semantic] = { id, size, ...extremesOf({ values, size }) }
    }
    builder.AddFacesToMesh(mesh, triangleCount(geometry), geometry.indices)
    encoder.SetSpeedOptions(3, 3)
    encoder.SetTrackEncodedProperties(true)
    const length = encoder.EncodeToDracoBuffer(true, buffer)
    const vertices = encoder.GetNumberOfEncodedPoints()
    const triangles = encoder.GetNumberOfEncodedFaces()
    if (length <= 0 || triangles === 0) return null
    const data = new Uint8Array(length).map((_, i) => buffer.GetValue(i))
    return { data, attributes, vertices, triangles, memory: memoryOf(geometry, vertices, triangles) }
  } finally {
    for (const each of [buffer, encoder, mesh, builder]) codec.destroy(each)
  }
}
