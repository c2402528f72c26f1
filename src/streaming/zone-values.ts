import type { Json } from '../format/json.ts'
import { asError } from './retry.ts'

/** One value that a zone remembers. `world` is the `name` in its world.json, or empty. */
export interface StateEntry {
  world: string
  zone: string
  key: string
  value: Json
}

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

/** Values by zone and key, which outlive the zone's objects. */
export interface ZoneValues<Id extends string = string> {
  get(zone: Id, key: string): Json | undefined
  /** `undefined` removes the value. */
  set(zone: Id, key: string, value: Json | undefined): void
  /** All values of the open world. The list is the same one until something changes. */
  entries(): readonly StateEntry[]
  /** Starts afresh. A save that could not be read is first copied to a key of its own. */
  clear(): void
  subscribe(listener: () => void): () => void
}

export interface ZoneValuesOptions {
  world(): string
  save?: Omit<SaveOptions, 'storage'> & { storage(): NonNullable<SaveOptions['storage']> }
  onError(error: Error | null): void
}

/** The version of the save's own layout. */
const SAVE_FORMAT = 1

type Entries = Map<string, StateEntry>

const idOf = ({ world, zone, key }: Omit<StateEntry, 'value'>): string => JSON.stringify([world, zone, key])

const isEntry = (each: Partial<StateEntry> | null): boolean =>
  [each?.world, each?.zone, each?.key].every((part) => typeof part === 'string') && each?.value !== undefined

function parse(text: string | null, { key, version, migrate }: Omit<SaveOptions, 'storage'>): Entries {
  if (text === null) return new Map()
  const refuse = (why: string, cause?: unknown): never => {
    throw new Error(`The save "${key}" ${why}. It is kept as it is, and nothing new is saved.`, { cause })
  }
  let json: { seamwalk?: unknown; version?: unknown; entries?: unknown } | null = null
  try {
    json = JSON.parse(text)
  } catch {
    // Refused below, with all else that is no save.
  }
  const { seamwalk: format, version: from, entries } = json ?? {}
  if (typeof format !== 'number' || typeof from !== 'number') return refuse('is damaged')
  if (format > SAVE_FORMAT || from > version) return refuse('is from a newer version')
  const checked = (list: unknown): StateEntry[] =>
    Array.isArray(list) && list.every(isEntry) ? list : refuse('is damaged')
  let current = checked(entries)
  if (from < version) {
    try {
      current = checked(migrate?.(current, from))
    } catch (cause) {
      refuse(`is of version ${from}, and could not be migrated to ${version}`, cause)
    }
  }
  return new Map(current.map((entry) => [idOf(entry), entry]))
}

export function createZoneValues({ world, save, onError }: ZoneValuesOptions): ZoneValues {
  const listeners = new Set<() => void>()
  /** What the storage lacks so far. */
  const unsaved = new Map<string, StateEntry | undefined>()
  let entries: Entries = new Map()
  let listed: { world: string; list: StateEntry[] } | null = null

  function attempt(use: (options: NonNullable<typeof save>) => void): void {
    try {
      if (save) use(save)
      onError(null)
    } catch (error) {
      onError(asError(error))
    }
  }
  const read = (options: NonNullable<typeof save>): Entries => parse(options.storage().getItem(options.key), options)
  const write = ({ storage, key, version }: NonNullable<typeof save>, all: Entries): void =>
    storage().setItem(key, JSON.stringify({ seamwalk: SAVE_FORMAT, version, entries: [...all.values()] }))

  // Read again before each write: another tab may have saved since, perhaps with a newer app.
  const flush = (): void =>
    attempt((options) => {
      const stored = read(options)
      for (const [id, entry] of unsaved) entry ? stored.set(id, entry) : stored.delete(id)
      write(options, stored)
      unsaved.clear()
    })

  function changed(): void {
    listed = null
    for (const listener of [...listeners]) listener()
  }

  attempt((options) => {
    entries = read(options)
  })
  return {
    get: (zone, key) => entries.get(idOf({ world: world(), zone, key }))?.value,
    set(zone, key, value) {
      const id = idOf({ world: world(), zone, key })
      const text = JSON.stringify(value)
      if (text === JSON.stringify(entries.get(id)?.value)) return
      // Through JSON at once, so that a value is the same before and after a reload.
      const entry = text === undefined ? undefined : { world: world(), zone, key, value: JSON.parse(text) }
      if (entry) entries.set(id, entry)
      else entries.delete(id)
      if (save) unsaved.set(id, entry)
      flush()
      changed()
    },
    entries() {
      if (listed?.world !== world())
        listed = { world: world(), list: [...entries.values()].filter((each) => each.world === world()) }
      return listed.list
    },
    clear() {
      entries.clear()
      unsaved.clear()
      attempt((options) => {
        const text = options.storage().getItem(options.key)
        try {
          parse(text, options)
        } catch {
          let copy = 1
          while (options.storage().getItem(`${options.key}.kept-${copy}`) !== null) copy++
          options.storage().setItem(`${options.key}.kept-${copy}`, text ?? '')
        }
        write(options, entries)
      })
      changed()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
