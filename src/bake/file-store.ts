import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HASH_LENGTH } from '../format/manifest.ts'
import { writeAtomically } from './write-file.ts'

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
