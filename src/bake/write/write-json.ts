import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflate } from 'pako'
import { INDEX_EXTENSION } from '../../format/manifest.ts'
import { BAKER_VERSION } from '../baker-version.ts'
import { digest, type FileStore } from '../file-store.ts'
import { writeAtomically } from '../write-file.ts'

/**
 * Stores a file of the index. It shrinks to a sixth, and not every host would compress it. That takes far longer than
 * all else that a bake does for a zone which has not changed, so the store notes what each text became.
 */
export function writeJson(store: FileStore, json: unknown): string {
  const text = JSON.stringify(json)
  const note = join(store.folder, `${digest(BAKER_VERSION + text)}.deflated`)
  const known = existsSync(note) ? readFileSync(note, 'utf8') : ''
  if (known.endsWith(INDEX_EXTENSION) && store.has(known)) return known
  const file = store.put(deflate(text), INDEX_EXTENSION)
  writeAtomically(note, file)
  return file
}
