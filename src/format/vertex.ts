/**
 * The attribute in which each vertex of a merged mesh has its object's id, or -1 where the object has
 * no name. In a blockout it names the material instead. The worker turns it into runs, and it never reaches the GPU.
 */
export const OBJECT_ID_ATTRIBUTE = '_MARKER'

type NarrowArray = Int8ArrayConstructor | Uint8ArrayConstructor | Uint16ArrayConstructor

/**
 * Draco gives floats. On the GPU, these attributes are normalised integers instead. The names are glTF's or three's.
 * The bake leaves Draco out for a colour that is not between 0 and 1.
 */
export function narrowArrayOf(name: string): NarrowArray | null {
  if (/^(normal|tangent)$/i.test(name)) return Int8Array
  if (/^color/i.test(name)) return Uint16Array
  return /^_surface$/i.test(name) ? Uint8Array : null
}

/** The bytes of one vertex's attribute on the GPU, where each is padded to four. */
export const paddedBytes = (itemSize: number, componentBytes: number): number =>
  Math.ceil((itemSize * componentBytes) / 4) * 4
