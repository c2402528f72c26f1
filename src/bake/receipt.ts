import { join } from 'node:path'
import { digest } from './file-store.ts'
import { checkTarget, isLink, type Target, textOf, writeOutput } from './write-file.ts'

/** What Seamwalk wrote into a folder. A file that the user may edit has the hashes of what was written. */
export type Receipt = Map<string, string[]>

export const MOVE_IT = 'Move it, or choose another --out.'

/** Release 0.1 noted names alone. These are the hashes of its files, without those in the names of the page's assets. */
const HASHES_OF_0_1 = new Map([
  ['index.html', ['889777ebf5f10490']],
  ['icon.svg', ['68cdd1e0c407cc25']],
])

export const hashOf = (bytes: Buffer): string => digest(textOf(bytes))

/** Whether an editable file is one of those that `hashes` stand for. */
export function hasHash(bytes: Buffer, hashes: readonly string[]): boolean {
  const withoutAssetHashes = textOf(bytes).replace(/(assets\/[\w-]+)-[\w-]{8}\./g, '$1.')
  return hashes.includes(hashOf(bytes)) || hashes.includes(digest(withoutAssetHashes))
}

export const RECEIPT_FILE = '.seamwalk-files'

function receiptIn(out: string): Target {
  const path = join(out, RECEIPT_FILE)
  return { path, mayReplace: () => !isLink(path), advice: MOVE_IT }
}

export function readReceipt(out: string): Receipt {
  const present = checkTarget(receiptIn(out))
  const lines = present ? textOf(present).split('\n').filter(Boolean) : []
  return new Map(
    lines
      .map((line) => line.split('\t'))
      .map(([name, ...hashes]) => [name, hashes.length > 0 ? hashes : (HASHES_OF_0_1.get(name) ?? [])]),
  )
}

export function writeReceipt(out: string, receipt: Receipt): void {
  const lines = [...receipt].map(([name, hashes]) => [name, ...hashes].join('\t'))
  writeOutput(receiptIn(out), lines.join('\n'))
}

export function mergeReceipts(a: Receipt, b: Receipt): Receipt {
  const merged = new Map(a)
  for (const [name, hashes] of b) {
    if (hashes.length > 0 || !a.has(name)) merged.set(name, [...new Set([...(a.get(name) ?? []), ...hashes])])
  }
  return merged
}
