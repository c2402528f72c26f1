import { deserialize, serialize } from 'node:v8'
import { type Box, union } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { OutlinePart } from './outline.ts'
import { isPlane } from './seas.ts'

/** What stays in memory of a file's outline. Its parts are read only near something that may be a sky or a sea. */
export interface StoredOutline {
  file: string
  bounds: Box
  hasShell: boolean
  hasPlane: boolean
}

/** This many outlines are kept once they are read, since neighbours ask for the same ones. */
const MOST_KEPT = 2048

export const storeOutline = (parts: readonly OutlinePart[], store: FileStore): StoredOutline => ({
  file: store.put(serialize(parts), 'outline'),
  bounds: union(parts.map(({ bounds }) => bounds)),
  hasShell: parts.some(({ shell }) => shell),
  hasPlane: parts.some(isPlane),
})

export function createOutlineReader(store: FileStore): (outline: StoredOutline) => OutlinePart[] {
  const kept = new Map<string, OutlinePart[]>()
  return ({ file }) => {
    const parts: OutlinePart[] = kept.get(file) ?? deserialize(store.get(file))
    kept.delete(file)
    kept.set(file, parts)
    if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string)
    return parts
  }
}
