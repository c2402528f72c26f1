import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { deflate } from 'pako'
import {
  PACK_EXTENSION,
  PARTS_EXTENSION,
  type Pack,
  type PackContents,
  type PackIndex,
  shortNameOf,
} from '../../format/pack.ts'
import { BakeError } from '../bake-error.ts'
import { digest, type FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { writeOnce } from '../write/write-once.ts'
import { type BakedFileUse, groupFiles, mergeUses } from './group-files.ts'

/** Cloudflare Pages takes no larger file. */
export const MOST_FILE_BYTES = 25 * 2 ** 20
const PART_BYTES = 16 * 2 ** 20
const PART_EXTENSION = 'part'

/** How some files are published. */
export interface PackedFiles {
  /** Each of them once. */
  files: string[]
  /** By file: its pack, or the list of its parts. One that is published as it is has none. */
  packOf: ReadonlyMap<string, string>
  /** The packs, the parts with their lists, and the files that are in neither. */
  published: string[]
}

export const sizeOf = (file: string, store: FileStore): number => statSync(join(store.folder, file)).size

/** A browser checks only the pack's hash, so damage must not get into one. */
function readSound(file: string, store: FileStore): Buffer {
  const content = store.get(file)
  if (file.startsWith(digest(content))) return content
  throw new BakeError(
    `${join(store.folder, file)} is damaged. Delete ${dirname(store.folder)}, a cache, and run this again.`,
  )
}

/** Packs stored files, in order. */
export function writePack(files: readonly string[], store: FileStore): Pack {
  const buffers = files.map((file) => readSound(file, store))
  const contents: PackContents = files.map((file, i) => [file, buffers[i].length])
  const stream = deflate(Buffer.concat([Buffer.from(`${JSON.stringify(contents)}\n`), ...buffers]))
  return { file: store.put(stream, PACK_EXTENSION), bytes: stream.length, contents }
}

/** Returns the list of a file's parts, and then those. */
function writeParts(file: string, store: FileStore): string[] {
  const content = readSound(file, store)
  const parts: string[] = []
  for (let start = 0; start < content.length; ) {
    let end = start + PART_BYTES
    // Some hosts unpack whatever begins as gzip.
    if (content[end] === 0x1f && content[end + 1] === 0x8b) end++
    parts.push(store.put(content.subarray(start, end), PART_EXTENSION))
    start = end
  }
  return [store.put(JSON.stringify(parts), PARTS_EXTENSION), ...parts]
}

/** Packs the small files that are needed together, and splits those that are too large for a host. */
export function writePacks(allUses: Iterable<BakedFileUse>, store: FileStore): PackedFiles {
  const uses = mergeUses(allUses)
  const packOf = new Map<string, string>()
  const written: string[] = []
  function add(files: string[], write: () => string[]): void {
    const results = writeOnce(files.join(), store, write)
    for (const file of files) packOf.set(file, results[0])
    written.push(...results)
  }
  for (const group of groupFiles(uses)) add(group, () => [writePack(group, store).file])
  for (const { file, bytes } of uses) if (bytes > MOST_FILE_BYTES) add([file], () => writeParts(file, store))
  const files = uses.map(({ file }) => file)
  return { files, packOf, published: [...files.filter((file) => !packOf.has(file)), ...written] }
}

/** Says where those of `files` are that are not published as they are. */
export function packIndexOf(files: Iterable<string>, { packOf }: PackedFiles): PackIndex {
  const packed = [...new Set(files)].filter((file) => packOf.has(file))
  const byPack = groupBy(packed, (file) => packOf.get(file) as string)
  return Object.fromEntries([...byPack].map(([pack, inside]) => [pack, inside.map(shortNameOf)]))
}
