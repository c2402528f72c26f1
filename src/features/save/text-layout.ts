import {
  applyChanges,
  byId,
  type Entries,
  migrated,
  parseHeader,
  type SaveHeader,
  type SaveLayout,
  type SaveOptions,
} from './save-format.ts'

/** A save of up to this many characters is written in well under a millisecond. */
const LONGEST_QUICK_TEXT = 20_000

/** Format 1: the whole save as one text, for a storage of the app's own that cannot list its items. */
export function textLayout(storage: NonNullable<SaveOptions['storage']>, options: SaveOptions): SaveLayout {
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

  function writeAll(entries: Entries): void {
    const text = JSON.stringify({ seamwalk: 1, version, entries: [...entries.values()] } satisfies SaveHeader)
    storage.setItem(key, text)
    // Not `text`: a storage that writes later would seem to have been changed back by another tab.
    last = { text: storage.getItem(key), entries }
  }

  return {
    read,
    write(changes) {
      const known = last?.entries
      // Read again before each write: another tab may have saved since, perhaps with a newer app.
      const stored = read()
      const entries = applyChanges(new Map(stored), changes)
      writeAll(entries)
      return stored === known ? null : entries
    },
    // The app's storage may keep the save in `localStorage` under any name.
    changesBy: () => (storage.getItem(key) === last?.text ? new Map() : 'all'),
    get isSlow() {
      return (last?.text?.length ?? 0) > LONGEST_QUICK_TEXT
    },
    copyTo: (other) => storage.setItem(other, storage.getItem(key) ?? ''),
    clear: () => writeAll(new Map()),
  }
}
