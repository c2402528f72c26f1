// A site may not publish a baked file as it is. A small one may be in a pack with others, and a large one in parts.
import { decompress } from './compression.ts'

/** A zlib stream of one line of JSON, its `PackContents`, and then the bytes of those files, end to end. */
export const PACK_EXTENSION = 'pack'
/** JSON: the names of the parts of one file, in order. */
export const PARTS_EXTENSION = 'parts'

/** The name and the size of each file in a pack, in order. */
export type PackContents = [file: string, bytes: number][]

/** A pack whose contents are known before it has come. */
export interface Pack {
  file: string
  /** The download. */
  bytes: number
  contents: PackContents
}

/** By the name of a pack, or of a list of parts: the `shortNameOf` some files that it brings. */
export type PackIndex = Record<string, string[]>

/** Enough of a file's hash to tell it from the others. */
export const shortNameOf = (file: string): string => file.slice(0, 12)

const LINE_FEED = 10

/** The files in a pack, as views of one buffer. */
export async function filesInPack(pack: Uint8Array<ArrayBuffer>): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  const all = new Uint8Array(await decompress(pack, 'deflate'))
  let offset = all.indexOf(LINE_FEED) + 1
  const contents: PackContents = JSON.parse(new TextDecoder().decode(all.subarray(0, offset)))
  const files = new Map<string, Uint8Array<ArrayBuffer>>()
  for (const [file, bytes] of contents) {
    files.set(file, all.subarray(offset, offset + bytes))
    offset += bytes
  }
  return files
}

/** Reads a file from a folder of published files. `pack` is the one that it is in, if any. */
export async function readPublished(
  read: (file: string) => Promise<Uint8Array>,
  file: string,
  pack?: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(await read(pack ?? file))
  return pack ? ((await filesInPack(bytes)).get(file) as typeof bytes).slice() : bytes
}
