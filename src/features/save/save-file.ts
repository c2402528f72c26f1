import type { SavedValues, ValueStorage } from '../../world/api/index.ts'
import { asError } from '../../world/api/index.ts'
import { ItemLayout } from './item-layout.ts'
import {
  applyChanges,
  type Changes,
  type Entries,
  refuse,
  type SaveLayout,
  type SaveOptions,
  type SaveStorage,
} from './save-format.ts'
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

export interface SaveListener extends Pick<SavedValues, 'receive' | 'receiveAll'> {
  /** Told after each use of the storage what went wrong, or null. */
  onError(error: Error | null): void
}

/** Where each write is slow, the changes of this long are written as one. */
const WRITE_DELAY_MS = 1000

const canListItems = (storage: object): storage is Storage =>
  ['length', 'key', 'removeItem'].every((member) => member in storage)

function noRoomError({ key }: SaveOptions, unsaved: Changes, cause: unknown): Error {
  const [entry] = unsaved.values()
  const what = entry && unsaved.size === 1 ? `"${entry.key}" of zone "${entry.zone}"` : `${unsaved.size} of its values`
  return new Error(`The save "${key}" has no room for ${what}: ${asError(cause).message}`, { cause })
}

function isReadable(layout: SaveLayout): boolean {
  try {
    layout.read()
    return true
  } catch {
    return false
  }
}

/** Moves a save to the first free key for a kept one. */
function putAside(layout: SaveLayout, storage: SaveStorage, options: SaveOptions): void {
  let number = 1
  while (storage.getItem(`${options.key}.kept-${number}`) !== null) number++
  try {
    layout.moveTo(`${options.key}.kept-${number}`)
  } catch (cause) {
    refuse(options, 'cannot be read, and there is no room to put it aside', cause)
  }
}

export function openSaveFile(options: SaveOptions, { receive, receiveAll, onError }: SaveListener): SaveFile {
  /** What the storage lacks so far. */
  const unsaved: Changes = new Map()
  let opened: SaveLayout | null = null
  let timer: ReturnType<typeof setTimeout> | undefined
  let isClosing = false
  /** The storage still has what the app has cleared. */
  let needsClearing = false

  // Asked for at each use, since a browser that denies storage throws as soon as `localStorage` is named.
  const storage = (): SaveStorage => options.storage ?? localStorage

  function layout(): SaveLayout {
    const given = storage()
    opened ??= canListItems(given) ? new ItemLayout(given, options) : textLayout(given, options)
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

  function write(): void {
    if (needsClearing) {
      if (isReadable(layout())) layout().clear()
      else putAside(layout(), storage(), options)
      needsClearing = false
    }
    if (unsaved.size === 0) return
    const { entries, refusal } = layout().write(unsaved)
    if (entries) receiveAll(withUnsaved(entries))
    if (refusal && unsaved.size > 0) throw noRoomError(options, unsaved, refusal)
  }

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    if (needsClearing || unsaved.size > 0) attempt(write)
  }

  function refresh(item: string | null): void {
    if (needsClearing) return
    const changes = item === null ? 'all' : layout().changesBy(item)
    if (changes === 'all') receiveAll(withUnsaved(layout().read()))
    else for (const [id, entry] of changes) if (!unsaved.has(id)) receive(id, entry)
  }

  return {
    read: () => [...(attempt(() => layout().read())?.values() ?? [])],
    write(id, entry) {
      unsaved.set(id, entry)
      if ((opened?.isSlow || needsClearing) && !isClosing) timer ??= setTimeout(flush, WRITE_DELAY_MS)
      else flush()
    },
    clear() {
      unsaved.clear()
      needsClearing = true
      flush()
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
