import { createHash } from 'node:crypto'
import { type Accessor, Primitive } from '@gltf-transform/core'
import { MeshoptSimplifier } from 'meshoptimizer'
import { Matrix3, type Matrix4, Vector3, type Vector3Like } from 'three'

export interface Attribute {
  values: Float32Array
  size: number
}

/** Indexed triangles with float attributes, by glTF semantic. It is never changed once made. */
export interface Geometry {
  attributes: { POSITION: Attribute } & Record<string, Attribute>
  indices: Uint32Array
}

export const triangleCount = (geometry: Geometry): number => geometry.indices.length / 3
export const vertexCount = (geometry: Geometry): number => geometry.attributes.POSITION.values.length / 3
export const range = (length: number): Uint32Array => new Uint32Array(length).map((_, i) => i)

/** Geometries with the same layout can be joined. */
export const layoutOf = ({ attributes }: Geometry): string =>
  Object.entries(attributes)
    .map(([name, { size }]) => `${name}${size}`)
    .sort()
    .join()

export function mapAttributes(
  { attributes }: Geometry,
  make: (attribute: Attribute, name: string) => Float32Array,
): Geometry['attributes'] {
  const entries = Object.entries(attributes).map(([name, each]) => [
    name,
    { values: make(each, name), size: each.size },
  ])
  return Object.fromEntries(entries)
}

export function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? []
  if (array instanceof Float32Array) return array
  const values = Float32Array.from(array)
  if (!accessor.getNormalized()) return values
  const signed = array instanceof Int8Array || array instanceof Int16Array
  const top = 2 ** (accessor.getComponentSize() * 8 - (signed ? 1 : 0)) - 1
  return values.map((value) => Math.max(value / top, -1))
}

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode

export const isSurface = (primitive: Primitive): boolean =>
  [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode())

function cornersInStripOrFan(mode: number, triangle: number): number[] {
  if (mode === TRIANGLE_FAN) return [0, triangle + 1, triangle + 2]
  // Every second triangle of a strip is wound the other way.
  return triangle % 2 ? [triangle + 2, triangle + 1, triangle] : [triangle, triangle + 1, triangle + 2]
}

/** The triangles of a primitive. Points and lines give vertices and no triangles. */
export function geometryOf(primitive: Primitive): Geometry {
  const entries = primitive
    .listSemantics()
    .sort()
    .filter((name) => !/^(JOINTS|WEIGHTS)_/.test(name))
    .map((name) => [name, primitive.getAttribute(name) as Accessor] as const)
    .map(([name, accessor]) => [name, { values: floatsOf(accessor), size: accessor.getElementSize() }])
  const attributes: Geometry['attributes'] = Object.fromEntries(entries)
  if (!isSurface(primitive)) return { attributes, indices: new Uint32Array() }

  const stored = primitive.getIndices()?.getArray()
  const order = stored ? Uint32Array.from(stored) : range(attributes.POSITION.values.length / 3)
  const mode = primitive.getMode()
  if (mode === TRIANGLES) return { attributes, indices: order.subarray(0, order.length - (order.length % 3)) }
  const indices = new Uint32Array(Math.max(0, order.length - 2) * 3)
  for (let i = 0; i + 2 < order.length; i++) {
    const corners = cornersInStripOrFan(mode, i).map((corner) => order[corner])
    indices.set(corners, i * 3)
  }
  return { attributes, indices }
}

export function hashOf(geometry: Geometry): string {
  const hash = createHash('sha1').update(layoutOf(geometry)).update(geometry.indices)
  for (const { values } of Object.values(geometry.attributes)) hash.update(values)
  return hash.digest('base64').slice(0, 16)
}

// three's own `fromArray` and `toArray` see so many kinds of array that the engine cannot optimise them.
export const readVector = (values: Float32Array, at: number, out: Vector3): Vector3 =>
  out.set(values[at], values[at + 1], values[at + 2])

export function writeVector({ x, y, z }: Vector3Like, values: Float32Array, at: number): void {
  values[at] = x
  values[at + 1] = y
  values[at + 2] = z
}

export function transformPoints(
  points: Float32Array,
  { elements: m }: Matrix4,
  out = new Float32Array(points.length),
  at = 0,
): Float32Array {
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i]
    const y = points[i + 1]
    const z = points[i + 2]
    out[at + i] = m[0] * x + m[4] * y + m[8] * z + m[12]
    out[at + i + 1] = m[1] * x + m[5] * y + m[9] * z + m[13]
    out[at + i + 2] = m[2] * x + m[6] * y + m[10] * z + m[14]
  }
  return out
}

/** The geometry as `matrix` places it. A mirror reverses the winding and the tangents' sign, so that it looks the same. */
export function transformed(geometry: Geometry, matrix: Matrix4): Geometry {
  const direction = new Vector3()
  const isMirrored = matrix.determinant() < 0
  const attributes = mapAttributes(geometry, ({ values, size }, name) => {
    if (name === 'POSITION') return transformPoints(values, matrix)
    if (name !== 'NORMAL' && name !== 'TANGENT') return values
    const turn = name === 'NORMAL' ? new Matrix3().getNormalMatrix(matrix) : new Matrix3().setFromMatrix4(matrix)
    const out = values.slice()
    for (let i = 0; i < out.length; i += size) {
      writeVector(readVector(values, i, direction).applyMatrix3(turn).normalize(), out, i)
      if (size === 4 && isMirrored) out[i + 3] = -values[i + 3]
    }
    return out
  })
  const { indices } = geometry
  return {
    attributes,
    indices: isMirrored ? indices.map((_, i) => indices[i + 2 - 2 * (i % 3)]) : indices,
  }
}

/** Joins one or more geometries of the same layout. */
export function joined(geometries: readonly Geometry[]): Geometry {
  if (geometries.length === 1) return geometries[0]
  const vertices = geometries.reduce((sum, each) => sum + vertexCount(each), 0)
  const attributes = mapAttributes(geometries[0], ({ size }) => new Float32Array(vertices * size))
  const indices = new Uint32Array(geometries.reduce((sum, each) => sum + each.indices.length, 0))
  let vertex = 0
  let index = 0
  for (const each of geometries) {
    const count = vertexCount(each)
    for (const [name, { values, size }] of Object.entries(attributes)) {
      values.set(each.attributes[name].values.subarray(0, count * size), vertex * size)
    }
    for (const corner of each.indices) indices[index++] = corner + vertex
    vertex += count
  }
  return { attributes, indices }
}

/** The attributes of the given vertices, in that order. */
export function gathered(geometry: Geometry, vertices: ArrayLike<number>): Geometry['attributes'] {
  return mapAttributes(geometry, ({ values, size }) => {
    const out = new Float32Array(vertices.length * size)
    for (let i = 0; i < vertices.length; i++) {
      for (let c = 0; c < size; c++) out[i * size + c] = values[vertices[i] * size + c]
    }
    return out
  })
}

/** Scratch for `withIndices`: each vertex's new number plus one. It is all zeros between calls. */
let newNumbers = new Uint32Array()

/** The triangles that `corners` lists, with only the vertices that they use. */
export function withIndices(geometry: Geometry, corners: ArrayLike<number>): Geometry {
  if (newNumbers.length < vertexCount(geometry)) newNumbers = new Uint32Array(vertexCount(geometry))
  const used: number[] = []
  const indices = new Uint32Array(corners.length)
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i]
    if (newNumbers[vertex] === 0) {
      used.push(vertex)
      newNumbers[vertex] = used.length
    }
    indices[i] = newNumbers[vertex] - 1
  }
  for (const vertex of used) newNumbers[vertex] = 0
  return { attributes: gathered(geometry, used), indices }
}

export function withTriangles(geometry: Geometry, triangles: ArrayLike<number>): Geometry {
  const corners = new Uint32Array(triangles.length * 3).map(
    (_, i) => geometry.indices[triangles[Math.floor(i / 3)] * 3 + (i % 3)],
  )
  return withIndices(geometry, corners)
}

/** For each vertex, the first vertex at the same place. */
export const positionRemapOf = (geometry: Geometry): Uint32Array =>
  MeshoptSimplifier.generatePositionRemap(geometry.attributes.POSITION.values, 3)

export const positionsOnly = ({ attributes, indices }: Geometry): Geometry => ({
  attributes: { POSITION: attributes.POSITION },
  indices,
})

/** Positions alone, with one vertex for each place, and no triangle that has collapsed. */
export function weldedPositions(geometry: Geometry): Geometry {
  const remap = positionRemapOf(geometry)
  const corners: number[] = []
  for (let i = 0; i < geometry.indices.length; i += 3) {
    const a = remap[geometry.indices[i]]
    const b = remap[geometry.indices[i + 1]]
    const c = remap[geometry.indices[i + 2]]
    if (a !== b && b !== c && a !== c) corners.push(a, b, c)
  }
  return withIndices(positionsOnly(geometry), corners)
}

/** The centre of each triangle, as packed xyz triples. */
export function centroidsOf({ attributes, indices }: Geometry): Float32Array {
  const { values } = attributes.POSITION
  const centroids = new Float32Array(indices.length)
  for (let i = 0; i < indices.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      centroids[i + axis] =
        (values[indices[i] * 3 + axis] + values[indices[i + 1] * 3 + axis] + values[indices[i + 2] * 3 + axis]) / 3
    }
  }
  return centroids
}

/** The geometry with one more attribute, or without one if `values` is null. */
export function withAttribute(geometry: Geometry, name: string, values: Float32Array | null, size = 1): Geometry {
  const { [name]: _old, ...others } = geometry.attributes
  const attributes = values ? { ...others, [name]: { values, size } } : others
  return { ...geometry, attributes: attributes as Geometry['attributes'] }
}

/** The area of a triangle in the space of an attribute: of positions, or of texture coordinates. */
export function areaIn({ values, size }: Attribute, indices: Uint32Array, triangle: number): number {
  const a = indices[triangle * 3] * size
  const b = indices[triangle * 3 + 1] * size
  const c = indices[triangle * 3 + 2] * size
  const ux = values[b] - values[a]
  const uy = values[b + 1] - values[a + 1]
  const vx = values[c] - values[a]
  const vy = values[c + 1] - values[a + 1]
  const uz = size > 2 ? values[b + 2] - values[a + 2] : 0
  const vz = size > 2 ? values[c + 2] - values[a + 2] : 0
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2
}

/** The area of all triangles in the space of an attribute. */
export function totalAreaOf({ attributes, indices }: Geometry, semantic = 'POSITION'): number {
  let area = 0
  for (let triangle = 0; triangle < indices.length / 3; triangle++)
    area += areaIn(attributes[semantic], indices, triangle)
  return area
}
