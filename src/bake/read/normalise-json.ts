import type { GLTF } from '@gltf-transform/core'
import { BakeError } from '../bake-error.ts'

/** Extras are the user's own data. In the size of a physics shape, null stands for NaN, and a default would hide that. */
const KEEP_NULLS = new Set(['extras', 'OMI_collider', 'OMI_physics_shape', 'KHR_implicit_shapes'])

/** In an array too, null stands for NaN, which is refused later. */
function dropNulls(root: object): void {
  const pending = [root]
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    for (const [key, value] of Object.entries(parent)) {
      if (value === null && !Array.isArray(parent)) Reflect.deleteProperty(parent, key)
      else if (value && typeof value === 'object' && !KEEP_NULLS.has(key)) pending.push(value)
    }
  }
}

function normaliseNames(json: GLTF.IGLTF, label: string): void {
  for (const [kind, list] of Object.entries(json)) {
    if (kind === 'extras' || !Array.isArray(list)) continue
    for (const [index, item] of list.entries()) {
      if (typeof item?.name === 'number') item.name = String(item.name)
      if (item?.name === undefined || typeof item.name === 'string') continue
      throw new BakeError(`${label}: the name of ${kind}[${index}] is not text. Rename it, and export again.`)
    }
  }
}

/** Scripts that write glTF put null for what they leave out, and numbers for names. Both are read as they were meant. */
export function normaliseJson(json: GLTF.IGLTF, label: string): void {
  dropNulls(json)
  normaliseNames(json, label)
}
