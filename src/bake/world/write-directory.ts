import type { DirectoryEntry, DirectoryFile } from '../../format/manifest.ts'
import { directorySlot } from '../../format/manifest-file.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { writeJson } from '../write/write-json.ts'

/** A file has about this many entries at most. One that would have twice as many is divided in its turn. */
const ENTRIES = 256
const MOST_SLOTS = 32
const HASHES = 2 ** 32

type DirectoryEntries = [string, DirectoryEntry][]

/** Writes where each id leads into files that are chosen by a hash of the id. `slots` are those that the manifest lists. */
export function writeDirectory(all: DirectoryEntries, store: FileStore): { slots: string[]; files: string[] } {
  const files: string[] = []

  function writeSlots(entries: DirectoryEntries, slotsAbove: number): string[] {
    // A power of two, so that a new id seldom moves the others.
    const count = Math.min(MOST_SLOTS, 2 ** Math.ceil(Math.log2(Math.max(1, entries.length / ENTRIES))))
    const bySlot = groupBy(entries, ([id]) => directorySlot(id, count, slotsAbove))
    return Array.from({ length: count }, (_, slot) => writeFile(bySlot.get(slot) ?? [], slotsAbove * count))
  }

  function writeFile(entries: DirectoryEntries, slotsAbove: number): string {
    const isDivided = entries.length > ENTRIES * 2 && slotsAbove < HASHES
    const content: DirectoryFile = isDivided ? { slots: writeSlots(entries, slotsAbove) } : entries
    const file = writeJson(store, content)
    files.push(file)
    return file
  }

  return { slots: writeSlots(all, 1), files }
}
