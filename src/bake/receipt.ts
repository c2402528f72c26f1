import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomically } from './file-store.ts'

/**
 * What Seamwalk wrote into a folder, which is all that it will ever replace or delete there. A file that the user may
 * edit has the hashes of what was written. Release 0.1 noted none.
 */
export type Receipt = Map<string, string[]>

const RECEIPT_FILE = '.seamwalk-files'

export function readReceipt(out: string): Receipt {
  const path = join(out, RECEIPT_FILE)
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean) : []
  return new Map(lines.map((line) => line.split('\t')).map(([name, ...hashes]) => [name, hashes]))
}

export function writeReceipt(out: string, receipt: Receipt): void {
  const lines = [...receipt].map(([name, hashes]) => [name, ...hashes].join('\t'))
  writeAtomically(join(out, RECEIPT_FILE), lines.join('\n'))
}

export function mergeReceipts(a: Receipt, b: Receipt): Receipt {
  const merged = new Map(a)
  for (const [name, hashes] of b) merged.set(name, [...new Set([...(a.get(name) ?? []), ...hashes])])
  return merged
}
