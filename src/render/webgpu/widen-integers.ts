import { BufferAttribute, type BufferGeometry } from 'three'

/**
 * WGSL has no small integers, so three widens those that are not normalised, such as a skin's joints, as it uploads them.
 * Done beforehand, they are counted at their true size, and a pipeline that is made before the upload fits them.
 */
export function widenIntegers({ attributes }: BufferGeometry): void {
  for (const attribute of Object.values(attributes)) {
    const { array, normalized } = attribute
    if (!(attribute instanceof BufferAttribute) || normalized) continue
    if (array instanceof Uint8Array || array instanceof Uint16Array) attribute.array = new Uint32Array(array)
    if (array instanceof Int8Array || array instanceof Int16Array) attribute.array = new Int32Array(array)
  }
}
