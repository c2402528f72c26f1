import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InstancedBufferAttribute,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  Vector3,
} from 'three'
import type { AnyAttribute } from '../../decode/any-attribute.ts'
import { arrayAt, type ModelPayload, type NumberArray, type PackedAttribute, unbatch } from '../../decode/payload.ts'
import type { Task } from '../../tasks/scheduler.ts'

/** For each merged geometry, which object each run of its vertices belongs to. See `BakedNode.objectRuns`. */
export const objectRunsByVertex = new WeakMap<BufferGeometry, NumberArray>()

/** Some triangles of a geometry, which shares its vertices. */
export function withCorners(source: BufferGeometry, corners: number[]): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(corners)
  geometry.attributes = { ...source.attributes }
  geometry.boundingBox = source.boundingBox
  geometry.boundingSphere = source.boundingSphere
  const runs = objectRunsByVertex.get(source)
  if (runs) objectRunsByVertex.set(geometry, runs)
  return geometry
}

export const sphereOf = (numbers: number[]): Sphere => new Sphere(new Vector3().fromArray(numbers), numbers[3])

function attributeOf(
  { span, itemSize, stride, normalized, instanced }: PackedAttribute,
  buffer: ArrayBuffer,
): AnyAttribute {
  const array = arrayAt(buffer, span)
  if (stride > itemSize)
    return new InterleavedBufferAttribute(new InterleavedBuffer(array, stride), itemSize, 0, normalized)
  if (instanced) return new InstancedBufferAttribute(array, itemSize, normalized)
  return new BufferAttribute(array, itemSize, normalized)
}

/** A payload's geometries, as views of its buffer. Placeholders are replaced by their `sharedGeometries`. */
export function* buildGeometries(
  payload: ModelPayload,
  sharedGeometries: ReadonlyMap<string, BufferGeometry>,
): Task<{ attributes: AnyAttribute[]; geometries: BufferGeometry[]; own: BufferGeometry[] }> {
  const attributes: AnyAttribute[] = []
  for (const packed of unbatch(payload.attributes)) {
    attributes.push(attributeOf(packed, payload.buffer))
    if (attributes.length % 16 === 0) yield
  }
  const geometries: BufferGeometry[] = []
  const own: BufferGeometry[] = []
  for (const packed of unbatch(payload.geometries)) {
    if ('sharedGeometry' in packed) {
      geometries.push(sharedGeometries.get(packed.sharedGeometry) as BufferGeometry)
      continue
    }
    const geometry = new BufferGeometry()
    for (const [name, number] of Object.entries(packed.attributes)) geometry.setAttribute(name, attributes[number])
    for (const [name, numbers] of Object.entries(packed.morphAttributes)) {
      geometry.morphAttributes[name as 'position'] = numbers.map((number) => attributes[number])
      geometry.morphTargetsRelative = true
    }
    if (packed.index !== null) geometry.setIndex(attributes[packed.index] as BufferAttribute)
    geometry.boundingBox = new Box3().setFromArray(packed.box)
    geometry.boundingSphere = sphereOf(packed.sphere)
    geometry.userData = packed.userData
    if (packed.objectRuns) objectRunsByVertex.set(geometry, arrayAt(payload.buffer, packed.objectRuns))
    geometries.push(geometry)
    own.push(geometry)
    yield
  }
  return { attributes, geometries, own }
}

/** The bytes of a geometry on the GPU. three keeps morph targets there as a texture, of four floats for each vertex. */
export function bytesOf(geometry: BufferGeometry): number {
  const attributes = [geometry.index ?? [], Object.values(geometry.attributes)].flat()
  const targets = Object.values(geometry.morphAttributes).flat()
  const morphBytes = targets.reduce((sum, target) => sum + (target?.count ?? 0) * 16, 0)
  return attributes.reduce((sum, attribute) => sum + attribute.array.byteLength, morphBytes)
}
