import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { HASH_LENGTH } from '../format/manifest.ts'

/** A folder of files named by their content. Several threads and processes may share it. */
export interface FileStore {
  readonly folder: string
  /** Stores bytes, and returns their file's name. */
  put(bytes: Uint8Array | string, extension: string): string
  get(file: string): Buffer
  has(file: string): boolean
}

export const digest = (data: Uint8Array | string): string =>
  createHash('sha256').update(data).digest('hex').slice(0, HASH_LENGTH)

/** Writes through a rename, so that a reader never sees half a file. */
export function writeAtomically(path: string, data: Uint8Array | string): void {
  const draft = `${path}.${randomUUID()}.tmp`
  writeFileSync(draft, data)
  renameSync(draft, path)
}

export function openFileStore(folder: string): FileStore {
  mkdirSync(folder, { recursive: true })
  const has = (file: string): boolean => existsSync(join(folder, file))
  return {
    folder,
    has,
    get: (file) => readFileSync(join(folder, file)),
    put(bytes, extension) {
      const file = `${digest(bytes)}.${extension}`
      if (!has(file)) writeAtomically(join(folder, file), bytes)
      return file
    },
  }
}
