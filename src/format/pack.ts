/** Several baked files in one, so that one request brings them all: a zlib stream of their bytes, end to end. */
export interface Pack {
  file: string
  /** The download. */
  bytes: number
  /** The name and the size of each file in it, in order. */
  contents: [file: string, bytes: number][]
}

export const PACK_EXTENSION = 'pack'

/** The files in a pack's decompressed `buffer`, as views of it. */
export function filesInPack({ contents }: Pack, buffer: ArrayBuffer): Map<string, Uint8Array<ArrayBuffer>> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>()
  let offset = 0
  for (const [file, bytes] of contents) {
    files.set(file, new Uint8Array(buffer, offset, bytes))
    offset += bytes
  }
  return files
}
