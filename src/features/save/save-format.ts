import { idOfEntry, normalised, type Pose, type StateEntry } from '../../world/api/index.ts'

export interface SaveStorage {
  getItem(key: string): string | null
  setItem(key: string, text: string): void
}

/** Where and how zone state is saved. */
export interface SaveOptions {
  /** The name of the save in `storage`. */
  key: string
  /** The version of the app's own values. Raise it when their meaning changes. */
  version: number
  /** Brings a save of an earlier version up to date. Without it, such a save is kept as it is, and not used. */
  migrate?(entries: StateEntry[], from: number): StateEntry[]
  /** Also keeps where the player last stood on fixed ground, and starts them there. A function may refuse a pose. */
  pose?: boolean | ((pose: Pose) => boolean)
  /** Default: `localStorage`. */
  storage?: SaveStorage
}

/** What is stored under a save's key. Format 1 is the whole save. In format 2, later changes are items of their own. */
export interface SaveHeader {
  seamwalk: number
  version: number
  /** In format 2: only the items with this number count, so one write of the header discards them all. */
  generation?: number
  entries: StateEntry[]
}

/** Entries by `idOfEntry`. */
export type Entries = Map<string, StateEntry>
/** The same, where no entry means that the value was removed. */
export type Changes = Map<string, StateEntry | undefined>

export interface WriteResult {
  /** The whole save, if it had to be read, since it was not as this page last saw it. */
  entries: Entries | null
  /** The storage's error, if it had no room for some of the changes. */
  refusal: unknown
}

/** How a save lies in its storage. Each method throws if the storage fails or the save cannot be used. */
export interface SaveLayout {
  read(): Entries
  /** Stores those of `changes` that the storage has room for, and deletes them from `changes`. */
  write(changes: Changes): WriteResult
  /** What another tab's write to an item has changed: some values, or perhaps all. */
  changesBy(item: string): Changes | 'all'
  /** Whether a write takes so long that several should be made as one. */
  readonly isSlow: boolean
  /** Moves the save, as it is, to another key, and leaves an empty one. If it throws, nothing has changed. */
  moveTo(key: string): void
  clear(): void
}

const NEWEST_FORMAT = 2

export function refuse({ key }: SaveOptions, why: string, cause?: unknown): never {
  throw new Error(`The save "${key}" ${why}. It is kept as it is, and nothing new is saved.`, { cause })
}

const isEntry = (entry: Partial<StateEntry> | null): boolean =>
  [entry?.world, entry?.zone, entry?.key].every((part) => typeof part === 'string') && entry?.value !== undefined

const areEntries = (list: unknown): list is StateEntry[] => Array.isArray(list) && list.every(isEntry)

export const byId = (list: readonly StateEntry[]): Entries => new Map(list.map((entry) => [idOfEntry(entry), entry]))

export function applyChanges(entries: Entries, changes: Changes): Entries {
  for (const [id, entry] of changes) {
    if (entry) entries.set(id, entry)
    else entries.delete(id)
  }
  return entries
}

export function parseJson(text: string, options: SaveOptions): unknown {
  try {
    return JSON.parse(text)
  } catch (cause) {
    refuse(options, 'is damaged', cause)
  }
}

/** With no text, that of an empty save. */
export function parseHeader(text: string | null, options: SaveOptions): SaveHeader {
  if (text === null) return { seamwalk: 1, version: options.version, entries: [] }
  const { seamwalk, version, generation, entries } = (parseJson(text, options) ?? {}) as Partial<SaveHeader>
  if (typeof seamwalk !== 'number' || typeof version !== 'number') refuse(options, 'is damaged')
  if (seamwalk > NEWEST_FORMAT || version > options.version) refuse(options, 'is from a newer version')
  if (!areEntries(entries) || (seamwalk === 2 && !Number.isInteger(generation))) refuse(options, 'is damaged')
  return { seamwalk, version, generation, entries }
}

/** Where a value is there under two spellings of its world or zone, the one that was first set later counts. */
const inNormalForm = (entries: Iterable<StateEntry>): Entries => byId(Array.from(entries, normalised))

/** Brings stored entries, of version `from`, to the app's version and to the normal form of their names. */
export function migrated(stored: Entries, from: number, options: SaveOptions): Entries {
  const entries = inNormalForm(stored.values())
  if (from === options.version) return entries
  const why = `is of version ${from}, and could not be migrated to ${options.version}`
  let result: unknown
  try {
    result = options.migrate?.([...entries.values()], from)
  } catch (cause) {
    refuse(options, why, cause)
  }
  return areEntries(result) ? inNormalForm(result) : refuse(options, why)
}
