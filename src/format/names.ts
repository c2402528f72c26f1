/** FNV-1a. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193)
  return hash >>> 0
}

/** What a cell's id has after that of its file. */
export const CELL_SUFFIX = /@-?\d+_-?\d+$/

/** A name without the `.001` that Blender gives a duplicate. */
export const withoutDuplicateSuffix = (name: string): string => name.replace(/\.\d{3,}$/, '')

/** What a blockout has in `OBJECT_ID_ATTRIBUTE` where it stands for a material. It has 20 bits, which Draco stores exactly. */
export const idOfMaterial = (name: string): number => hashOf(withoutDuplicateSuffix(name).normalize()) >>> 12
