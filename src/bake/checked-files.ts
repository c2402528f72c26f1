import { lstatSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { digest } from './file-store.ts'
import { realPathOf } from './real-path.ts'
import { CacheTable, keepOnly } from './table.ts'

/** Knows which files of a folder were found sound and have not been touched since, without reading them. */
export interface CheckedFiles {
  has(name: string): boolean
  /** Call it when the file has been checked or written. */
  add(name: string): void
  /** Forgets all files but `names`. */
  save(names: { has(name: string): boolean }): void
}

/** Some file systems count in steps this long. A younger file may change again and keep its times. */
const CLOCK_STEP_MS = 2000

export const NONE_CHECKED: CheckedFiles = { has: () => false, add() {}, save() {} }

/** No program can set the time of a change back, and a link or a copy has its own. */
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string =>
  [ino, size, Math.round(mtimeMs), Math.round(ctimeMs)].join()

/** They are noted in the cache, so that a site is the same whenever and wherever it is built. */
export function openCheckedFiles(records: string, out: string): CheckedFiles {
  const stamps = new CacheTable<string, string>(join(records, `published-${digest(realPathOf(out))}`))
  const added: { name: string; stamp: string; changed: number }[] = []
  function infoOf(name: string): Stats | undefined {
    try {
      return lstatSync(`${out}/${name}`)
    } catch {
      // Whatever is wrong there is reported when the file is written.
      return undefined
    }
  }
  return {
    has(name) {
      const info = stamps.has(name) && infoOf(name)
      return info ? stamps.get(name) === stampOf(info) : false
    },
    add(name) {
      const info = infoOf(name)
      if (info?.isFile()) added.push({ name, stamp: stampOf(info), changed: Math.max(info.mtimeMs, info.ctimeMs) })
    },
    save(names) {
      keepOnly(stamps, names)
      for (const { name, stamp, changed } of added) if (Date.now() - changed > CLOCK_STEP_MS) stamps.set(name, stamp)
      stamps.flush()
      stamps.compact()
    },
  }
}
