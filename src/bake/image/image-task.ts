// Many source files may hold the same image, so its sizes are remembered by its content, as soon as they are written.
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { BAKER_VERSION } from '../baker-version.ts'
import { digest, type FileStore, openFileStore } from '../file-store.ts'
import { writeAtomically } from '../write-file.ts'
import { type ImageSizes, type SizeOptions, writeSizes } from './sizes.ts'

/** An image that is encoded apart from the files that use it, since that takes long. */
export interface ImageTask {
  /** The file in the store that holds it as it came. It never ships. */
  source: string
  options: SizeOptions
  texels: number
  /** The file that will hold its sizes. Equal tasks have the same. */
  record: string
}

export const recordOf = (bytes: Uint8Array, options: SizeOptions): string =>
  `${digest(JSON.stringify([digest(bytes), options, BAKER_VERSION]))}.sizes`

/** Null unless the record, and all that it names, is in the store. */
export function knownSizes(record: string, store: FileStore): ImageSizes | null {
  if (!store.has(record)) return null
  const sizes: ImageSizes = deserialize(store.get(record))
  return [sizes.thumbnail, ...sizes.levels].every(({ file }) => store.has(file)) ? sizes : null
}

export async function sizesOf(bytes: Uint8Array, options: SizeOptions, store: FileStore): Promise<ImageSizes> {
  const record = recordOf(bytes, options)
  const known = knownSizes(record, store)
  if (known) return known
  const sizes = await writeSizes(bytes, options, store)
  writeAtomically(join(store.folder, record), serialize(sizes))
  return sizes
}

/** `store` is the folder of the file store. */
export async function encodeImage({ image, store: folder }: { image: ImageTask; store: string }): Promise<void> {
  const store = openFileStore(folder)
  await sizesOf(store.get(image.source), image.options, store)
}
