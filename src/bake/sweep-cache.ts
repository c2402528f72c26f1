import { opendirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { writeAtomically } from './write-file.ts'

/** A file that is no longer named is kept this long, since a page or another bake may still be using it. */
const GRACE_MS = 24 * 3600 * 1000

const isYoung = (path: string): boolean =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= GRACE_MS

/**
 * Deletes the old files of a store that are not `named`, and the records of other releases, which lie beside `records`.
 * It visits every file, so it runs once a day.
 */
export function sweepCache(store: string, records: string, named: () => ReadonlySet<string>): void {
  const marker = join(store, '..', 'swept')
  if (isYoung(marker)) return
  const kept = named()
  const folder = opendirSync(store)
  try {
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
      const path = join(store, entry.name)
      if (!kept.has(entry.name) && !entry.name.endsWith('.memo') && !isYoung(path)) rmSync(path, { force: true })
    }
  } finally {
    folder.closeSync()
  }
  for (const name of readdirSync(dirname(records))) {
    const path = join(dirname(records), name)
    const isOfOther = name.startsWith('records') && name !== basename(records)
    if (isOfOther && !isYoung(path)) rmSync(path, { recursive: true, force: true })
  }
  writeAtomically(marker, '')
}
