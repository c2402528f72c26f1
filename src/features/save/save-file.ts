import { asError } from '../../streaming/retry.ts'
import type { StoredZoneValues, ValueStorage } from '../../streaming/zone-values.ts'
import { itemLayout } from './item-layout.ts'
import { applyChanges, type Changes, type Entries, type SaveLayout, type SaveOptions } from './save-format.ts'
import { textLayout } from './text-layout.ts'

/** A save in a storage that other tabs may write too. */
export interface SaveFile extends ValueStorage {
  /** Takes in another tab's write to an item of the storage, or with null to any of them. */
  refresh(item: string | null): void
  /** Writes now all that is waiting to be written. */
  flush(): void
  /** While the page is closing, no write waits. */
  setClosing(isClosing: boolean): void
}

export interface SaveListener extends Pick<StoredZoneValues, 'receive' | 'receiveAll'> {
  /** Told after each use of the storage what went wrong, or null. */
  onError(error: Error | null): void
}

/** Where each write is slow, the changes of this long are written as one. */
const WRITE_DELAY_MS = 1000

const canListItems = (storage: object): storage is Storage =>
  ['length', 'key', 'removeItem'].every((member) => member in storage)

export function openSaveFile(options: SaveOptions, { receive, receiveAll, onError }: SaveListener): SaveFile {
  /** What the storage lacks so far. */
  const unsaved: Changes = new Map()
  let opened: SaveLayout | null = null
  let timer: ReturnType<typeof setTimeout> | undefined
  let isClosing = false

  // Asked for at each use, since a browser that denies storage throws as soon as `localStorage` is named.
  const storage = (): NonNullable<SaveOptions['storage']> => options.storage ?? localStorage

  function layout(): SaveLayout {
    const given = storage()
    opened ??= canListItems(given) ? itemLayout(given, options) : textLayout(given, options)
    return opened
  }

  function attempt<Result>(use: () => Result): Result | undefined {
    try {
      const result = use()
      if (unsaved.size === 0) onError(null)
      return result
    } catch (error) {
      onError(asError(error))
    }
  }

  const withUnsaved = (stored: Entries): Entries => applyChanges(new Map(stored), unsaved)

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    if (unsaved.size === 0) return
    const all = attempt(() => {
      const read = layout().write(unsaved)
      unsaved.clear()
      return read
    })
    if (all) receiveAll(all)
  }

  function refresh(item: string | null): void {
    const changes = item === null ? 'all' : layout().changesBy(item)
    if (changes === 'all') receiveAll(withUnsaved(layout().read()))
    else for (const [id, entry] of changes) if (!unsaved.has(id)) receive(id, entry)
  }

  function keepIfUnreadable(): void {
    try {
      layout().read()
    } catch {
      let copy = 1
      while (storage().getItem(`${options.key}.kept-${copy}`) !== null) copy++
      layout().copyTo(`${options.key}.kept-${copy}`)
    }
  }

  return {
    read: () => [...(attempt(() => layout().read())?.values() ?? [])],
    write(id, entry) {
      unsaved.set(id, entry)
      if (opened?.isSlow && !isClosing) timer ??= setTimeout(flush, WRITE_DELAY_MS)
      else flush()
    },
    clear() {
      unsaved.clear()
      attempt(() => {
        keepIfUnreadable()
        layout().clear()
      })
    },
    refresh(item) {
      try {
        refresh(item)
      } catch (error) {
        onError(asError(error))
      }
    },
    flush,
    setClosing(next) {
      isClosing = next
      flush()
    },
  }
}
