import { writeAllOrNone, writeWhatFits } from './full-storage.ts'
import {
  byId,
  type Entries,
  migrated,
  parseHeader,
  type SaveHeader,
  type SaveLayout,
  type SaveOptions,
  type SaveStorage,
} from './save-format.ts'

/** A save of up to this many characters is written in well under a millisecond. */
const LONGEST_QUICK_TEXT = 20_000

/** Format 1: the whole save as one text, for a storage of the app's own that cannot list its items. */
export function textLayout(storage: SaveStorage, options: SaveOptions): SaveLayout {
  const { key, version } = options
  let last: { text: string | null; entries: Entries } | null = null

  function read(): Entries {
    const text = storage.getItem(key)
    if (text !== last?.text) {
      const header = parseHeader(text, options)
      last = { text, entries: migrated(byId(header.entries), header.version, options) }
    }
    return last.entries
  }

  const textOf = (entries: Entries): string =>
    JSON.stringify({ seamwalk: 1, version, entries: [...entries.values()] } satisfies SaveHeader)

  function writeAll(entries: Entries): void {
    storage.setItem(key, textOf(entries))
    // Not the text that was written: a storage that writes later would seem to have been changed back by another tab.
    last = { text: storage.getItem(key), entries }
  }

  return {
    read,
    write(changes) {
      const known = last?.entries
      // Read again before each write: another tab may have saved since, perhaps with a newer app.
      const stored = read()
      const refusal = writeWhatFits(stored, changes, writeAll)
      return { entries: stored === known ? null : read(), refusal }
    },
    // The app's storage may keep the save in `localStorage` under any name.
    changesBy: () => (storage.getItem(key) === last?.text ? new Map() : 'all'),
    get isSlow() {
      return (last?.text?.length ?? 0) > LONGEST_QUICK_TEXT
    },
    moveTo(other) {
      writeAllOrNone(storage, key, new Map().set(other, storage.getItem(key)).set(key, textOf(new Map())))
      last = { text: storage.getItem(key), entries: new Map() }
    },
    clear: () => writeAll(new Map()),
  }
}
