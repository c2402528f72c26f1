import { Accessor, type Document, type Primitive, type TypedArray } from '@gltf-transform/core'
import { MeshoptEncoder } from 'meshoptimizer'
import { BAKED_KEY, type BakedPrimitive } from '../../format/extras.ts'
import { type Attribute, type Geometry, gathered, mapAttributes, vertexCount } from '../mesh/geometry.ts'
import { type DracoPrimitive, encodeDraco, type Precision } from './draco.ts'

/** Snapping to a power of two zeroes the low bits of a float, which is what lets meshopt shrink it. */
const snapped = (values: Float32Array, step: number): Float32Array =>
  values.map((value) => Math.round(value / step) * step || 0)

/** A direction of no length becomes +Y. */
function normalised({ values, size }: Attribute): Float32Array {
  const out = values.slice()
  for (let i = 0; i < values.length; i += size) {
    const length = Math.sqrt(values[i] ** 2 + values[i + 1] ** 2 + values[i + 2] ** 2)
    for (let c = 0; c < 3; c++) out[i + c] = length > 0 ? values[i + c] / length : c % 2
    if (size === 4) out[i + 3] = values[i + 3] < 0 ? -1 : 1
  }
  return out
}

function quantised(geometry: Geometry, precision: Precision): Geometry {
  const attributes = mapAttributes(geometry, (attribute, name) => {
    if (name === 'POSITION') return snapped(attribute.values, precision.position)
    if (name.startsWith('TEXCOORD')) return snapped(attribute.values, precision.uv(name))
    return name === 'NORMAL' || name === 'TANGENT' ? normalised(attribute) : attribute.values
  })
  return { ...geometry, attributes }
}

function narrowed(name: string, { values }: Attribute): { array: TypedArray; normalized: boolean } {
  if (name === 'NORMAL' || name === 'TANGENT') {
    return { array: Int8Array.from(values, (value) => Math.round(value * 127)), normalized: true }
  }
  if (name === '_SURFACE') {
    return { array: Uint8Array.from(values, (value) => Math.round(value * 255)), normalized: true }
  }
  if (name.startsWith('COLOR') && values.every((value) => value >= 0 && value <= 1)) {
    return { array: Uint16Array.from(values, (value) => Math.round(value * 65535)), normalized: true }
  }
  return { array: values as TypedArray, normalized: false }
}

const TYPES = [Accessor.Type.SCALAR, Accessor.Type.VEC2, Accessor.Type.VEC3, Accessor.Type.VEC4]

export const createAccessor = (document: Document, array: TypedArray, size: number): Accessor =>
  document
    .createAccessor()
    .setArray(array)
    .setType(TYPES[size - 1])

/**
 * Reorders triangles for the vertex cache, and vertices by first use. Nothing is welded, and the optimiser finishes
 * what is connected before it takes the next triangle in line, so the objects of a merged mesh stay together.
 */
function orderedForGpu(geometry: Geometry): Geometry {
  const indices = geometry.indices.slice()
  const [remap, count] = MeshoptEncoder.reorderMesh(indices, true, true)
  const order = new Uint32Array(count)
  remap.forEach((newIndex, vertex) => {
    // An unused vertex has an index past the end.
    if (newIndex < count) order[newIndex] = vertex
  })
  return { attributes: gathered(geometry, order), indices }
}

/** A primitive with no accessors, whose geometry `storeModel` adds. glTF-Transform's own Draco cannot snap to a grid. */
export const dracoOf = new WeakMap<Primitive, DracoPrimitive>()

/** Writes a geometry, snapped to `precision`, as Draco if that suits it. */
export function createPrimitive(document: Document, exact: Geometry, precision: Precision): Primitive {
  const geometry = quantised(exact, precision)
  const primitive = document.createPrimitive()
  const compressed = encodeDraco(geometry, precision)
  if (compressed) {
    dracoOf.set(primitive, compressed)
    return primitive.setExtras({ [BAKED_KEY]: { step: precision.position } satisfies BakedPrimitive })
  }
  const ordered = orderedForGpu(geometry)
  const indices = vertexCount(ordered) < 65535 ? Uint16Array.from(ordered.indices) : (ordered.indices as TypedArray)
  primitive.setIndices(createAccessor(document, indices, 1))
  for (const [name, attribute] of Object.entries(ordered.attributes)) {
    const { array, normalized } = narrowed(name, attribute)
    primitive.setAttribute(name, createAccessor(document, array, attribute.size).setNormalized(normalized))
  }
  return primitive
}
