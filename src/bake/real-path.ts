import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/** A path with its links followed and in the disk's own letter case, as far as it exists. */
export function realPathOf(path: string): string {
  const full = resolve(path)
  if (existsSync(full)) return realpathSync.native(full)
  return dirname(full) === full ? full : join(realPathOf(dirname(full)), basename(full))
}
