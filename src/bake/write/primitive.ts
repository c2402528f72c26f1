import { Accessor, type Document, type Primitive, type TypedArray } from '@gltf-transform/core'
import { MeshoptEncoder } from 'meshoptimizer'
import { boxOfPoints, extentOf } from '../../format/space.ts'
import { type Attribute, type Geometry, gathered, vertexCount } from '../mesh/geometry.ts'

/** World positions snap to this many metres at most, so that the borders of two zones snap alike. */
const COARSEST_STEP = 2 ** -10

export const stepFor = (extent: number): number => 2 ** Math.floor(Math.log2(Math.max(extent, 1e-9) / 2 ** 16))
export const worldStepFor = (extent: number): number => Math.min(COARSEST_STEP, stepFor(extent))

/** Snapping to a power of two zeroes the low bits of a float, which is what lets meshopt shrink it. */
const snapped = (values: Float32Array, step: number): Float32Array =>
  values.map((value) => Math.round(value / step) * step || 0)

function encode(name: string, { values, size }: Attribute, step: number): { array: TypedArray; normalized: boolean } {
  if (name === 'POSITION') return { array: snapped(values, step) as TypedArray, normalized: false }
  if (name.startsWith('TEXCOORD')) return { array: snapped(values, 2 ** -16) as TypedArray, normalized: false }
  if (name === 'NORMAL' || name === 'TANGENT') {
    const array = new Int8Array(values.length)
    for (let i = 0; i < values.length; i += size) {
      const length = Math.sqrt(values[i] ** 2 + values[i + 1] ** 2 + values[i + 2] ** 2)
      // A direction of no length becomes +Y.
      for (let c = 0; c < 3; c++) array[i + c] = Math.round(127 * (length > 0 ? values[i + c] / length : c % 2))
      if (size === 4) array[i + 3] = values[i + 3] < 0 ? -127 : 127
    }
    return { array, normalized: true }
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
export function orderedForGpu(geometry: Geometry): Geometry {
  const indices = geometry.indices.slice()
  const [remap, count] = MeshoptEncoder.reorderMesh(indices, true, true)
  const order = new Uint32Array(count)
  remap.forEach((newIndex, vertex) => {
    // An unused vertex has an index past the end.
    if (newIndex < count) order[newIndex] = vertex
  })
  return { attributes: gathered(geometry, order), indices }
}

/** Writes a geometry, quantised and in the order that it has. Positions snap to `step`, or to the geometry's size. */
export function createPrimitive(document: Document, geometry: Geometry, step?: number): Primitive {
  const { attributes, indices } = geometry
  const indexArray = vertexCount(geometry) < 65535 ? Uint16Array.from(indices) : (indices as TypedArray)
  const primitive = document.createPrimitive().setIndices(createAccessor(document, indexArray, 1))
  const positionStep = step ?? stepFor(extentOf(boxOfPoints(attributes.POSITION.values)))
  for (const [name, attribute] of Object.entries(attributes)) {
    const { array, normalized } = encode(name, attribute, positionStep)
    primitive.setAttribute(name, createAccessor(document, array, attribute.size).setNormalized(normalized))
  }
  return primitive
}
