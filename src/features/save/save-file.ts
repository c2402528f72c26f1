import { asError } from '../../streaming/retry.ts'
import { idOfEntry, type StateEntry, type ValueStorage } from '../../streaming/zone-values.ts'

/** Where and how zone state is saved. */
export interface SaveOptions {
  /** The name of the save in `storage`. */
  key: string
  /** The version of the app's own values. Raise it when their meaning changes. */
  version: number
  /** Brings a save of an earlier version up to date. Without it, such a save is kept as it is, and not used. */
  migrate?(entries: StateEntry[], from: number): StateEntry[]
  /** Default: `localStorage`. */
  storage?: { getItem(key: string): string | null; setItem(key: string, text: string): void }
}

/** The version of the save's own layout. */
const SAVE_FORMAT = 1

const isEntry = (entry: Partial<StateEntry> | null): boolean =>
  [entry?.world, entry?.zone, entry?.key].every((part) => typeof part === 'string') && entry?.value !== undefined

function parseSave(text: string | null, { key, version, migrate }: SaveOptions): StateEntry[] {
  if (text === null) return []
  function refuse(why: string, cause?: unknown): never {
    throw new Error(`The save "${key}" ${why}. It is kept as it is, and nothing new is saved.`, { cause })
  }
  function checked(list: unknown): StateEntry[] {
    return Array.isArray(list) && list.every(isEntry) ? list : refuse('is damaged')
  }
  let json: { seamwalk?: unknown; version?: unknown; entries?: unknown } | null
  try {
    json = JSON.parse(text)
  } catch (cause) {
    refuse('is damaged', cause)
  }
  const { seamwalk: format, version: savedVersion } = json ?? {}
  if (typeof format !== 'number' || typeof savedVersion !== 'number') refuse('is damaged')
  if (format > SAVE_FORMAT || savedVersion > version) refuse('is from a newer version')
  const entries = checked(json?.entries)
  if (savedVersion === version) return entries
  try {
    return checked(migrate?.(entries, savedVersion))
  } catch (cause) {
    refuse(`is of version ${savedVersion}, and could not be migrated to ${version}`, cause)
  }
}

/** A save as one text in a storage. After each use, `onError` is told what went wrong, or null. */
export function openSaveFile(options: SaveOptions, onError: (error: Error | null) => void): ValueStorage {
  const { key, version } = options
  /** What the storage lacks so far. */
  const unsaved = new Map<string, StateEntry | undefined>()
  // Asked for at each use, since a browser that denies storage throws as soon as `localStorage` is named.
  const storage = (): NonNullable<SaveOptions['storage']> => options.storage ?? localStorage
  const readEntries = (): StateEntry[] => parseSave(storage().getItem(key), options)
  const writeEntries = (entries: StateEntry[]): void =>
    storage().setItem(key, JSON.stringify({ seamwalk: SAVE_FORMAT, version, entries }))

  function attempt<Result>(use: () => Result): Result | undefined {
    try {
      const result = use()
      onError(null)
      return result
    } catch (error) {
      onError(asError(error))
    }
  }

  function flush(): void {
    // Read again before each write: another tab may have saved since, perhaps with a newer app.
    const stored = new Map(readEntries().map((entry) => [idOfEntry(entry), entry]))
    for (const [id, entry] of unsaved) {
      if (entry) stored.set(id, entry)
      else stored.delete(id)
    }
    writeEntries([...stored.values()])
    unsaved.clear()
  }

  function keepIfUnreadable(): void {
    const text = storage().getItem(key)
    try {
      parseSave(text, options)
    } catch {
      let copy = 1
      while (storage().getItem(`${key}.kept-${copy}`) !== null) copy++
      storage().setItem(`${key}.kept-${copy}`, text ?? '')
    }
  }

  return {
    read: () => attempt(readEntries) ?? [],
    write(id, entry) {
      unsaved.set(id, entry)
      attempt(flush)
    },
    clear() {
      unsaved.clear()
      attempt(() => {
        keepIfUnreadable()
        writeEntries([])
      })
    },
  }
}
