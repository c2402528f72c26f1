import { deflate } from 'pako'
import { INDEX_EXTENSION } from '../../format/manifest.ts'
import type { FileStore } from '../file-store.ts'
import { writeOnce } from './write-once.ts'

/** Stores a file of the index. It shrinks to a sixth, and not every host would compress it. */
export function writeJson(store: FileStore, json: unknown): string {
  const text = JSON.stringify(json)
  return writeOnce(text, store, () => [store.put(deflate(text), INDEX_EXTENSION)])[0]
}
