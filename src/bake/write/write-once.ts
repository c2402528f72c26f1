import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { BAKER_VERSION } from '../baker-version.ts'
import { digest, type FileStore } from '../file-store.ts'
import { writeAtomically } from '../write-file.ts'

/** The files that `write` stores, which must follow from `input` alone. It is not called if an earlier bake has done so. */
export function writeOnce(input: string, store: FileStore, write: () => string[]): string[] {
  const note = join(store.folder, `${digest(BAKER_VERSION + input)}.written`)
  const known = existsSync(note) ? readFileSync(note, 'utf8').split(' ') : null
  if (known?.every((file) => file !== '' && store.has(file))) return known
  const written = write()
  writeAtomically(note, written.join(' '))
  return written
}
