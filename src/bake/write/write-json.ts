import { deflate } from 'pako'
import { INDEX_EXTENSION } from '../../format/manifest.ts'
import type { FileStore } from '../file-store.ts'

/** Stores a file of the index. It shrinks to a sixth, and not every host would compress it. */
export const writeJson = (store: FileStore, json: unknown): string =>
  store.put(deflate(JSON.stringify(json)), INDEX_EXTENSION)
