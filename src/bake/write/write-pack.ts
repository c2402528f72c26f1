import { deflate } from 'pako'
import { PACK_EXTENSION, type Pack } from '../../format/pack.ts'
import type { FileStore } from '../file-store.ts'

/** Packs stored files, in order. One that would take the pack past `mostBytes` is left out. */
export function writePack(files: Iterable<string>, mostBytes: number, store: FileStore): Pack {
  const packed = new Map<string, Buffer>()
  let total = 0
  for (const file of new Set(files)) {
    const content = store.get(file)
    if (total + content.length > mostBytes) continue
    packed.set(file, content)
    total += content.length
  }
  const stream = deflate(Buffer.concat([...packed.values()]))
  return {
    file: store.put(stream, PACK_EXTENSION),
    bytes: stream.length,
    contents: [...packed].map(([file, content]) => [file, content.length]),
  }
}
