import type { Json } from '../../format/json.ts'

/** One value that a zone remembers. `world` is the `name` in its world.json, or empty. */
export interface StateEntry {
  world: string
  zone: string
  key: string
  value: Json
}

/** Values by zone and key, which outlive the zone's objects. */
export interface ZoneValues<Id extends string = string> {
  get(zone: Id, key: string): Json | undefined
  /** `undefined` removes the value. */
  set(zone: Id, key: string, value: Json | undefined): void
  /** All values of the open world. The list is the same one until something changes. */
  entries(): readonly StateEntry[]
  /** Starts afresh, in all worlds. A save that could not be read is moved to a key of its own. */
  clear(): void
  subscribe(listener: () => void): () => void
}

/** Keeps values beyond the page's life. */
export interface ValueStorage {
  read(): StateEntry[]
  /** `id` is that of `idOfEntry`. With no entry, the value was removed. */
  write(id: string, entry: StateEntry | undefined): void
  clear(): void
}

/** A world's zone state, as a save sees it. */
export interface SavedValues {
  /** Takes in the values of `storage`, and tells it of every change from now on. */
  setStorage(storage: ValueStorage): void
  /** Takes in a value that another tab has saved or removed. */
  receive(id: string, entry: StateEntry | undefined): void
  /** Takes in the whole save, by id, in place of all that it had. */
  receiveAll(entries: ReadonlyMap<string, StateEntry>): void
}

/** A value's unique id. Its names must have been `normalised`. */
export const idOfEntry = ({ world, zone, key }: Omit<StateEntry, 'value'>): string => JSON.stringify([world, zone, key])

/** Operating systems and editors spell an accented name in NFC or in NFD. Both are one name, which is kept in NFC. */
export const normalised = <Entry extends Pick<StateEntry, 'world' | 'zone'>>(entry: Entry): Entry => ({
  ...entry,
  world: entry.world.normalize(),
  zone: entry.zone.normalize(),
})

const idOf = (world: string, zone: string, key: string): string => idOfEntry(normalised({ world, zone, key }))

/** What `set` was given. */
interface ValueChange {
  zone: string
  key: string
  value: Json | undefined
}

/**
 * `worldName` is null until the first manifest has come. Until then, changes wait in memory, and reads assume the world
 * that the save is of.
 */
export class StoredZoneValues implements ZoneValues, SavedValues {
  readonly #worldName: () => string | null
  readonly #listeners = new Set<() => void>()
  readonly #entries = new Map<string, StateEntry>()
  /** Both by the id that the value would have in a world with no name. `earlyReads` holds the world that was assumed. */
  readonly #earlyChanges = new Map<string, ValueChange>()
  readonly #earlyReads = new Map<string, string>()
  #storage: ValueStorage | null = null
  #listed: StateEntry[] | null = null
  #world: string | null = null
  #assumedWorld = ''

  constructor(worldName: () => string | null) {
    this.#worldName = worldName
    this.checkWorld()
  }

  /** Call whenever the name of the open world may have changed, or become known. */
  readonly checkWorld = (): void => {
    const name = this.#worldName()?.normalize() ?? null
    if (name === null || name === this.#world) return
    this.#world = name
    const waiting = [...this.#earlyChanges]
    this.#earlyChanges.clear()
    for (const [id, early] of waiting) {
      // An app that was shown the wrong world's value would replace the saved one with a default.
      const wasMisled =
        (this.#earlyReads.get(id) ?? name) !== name && this.#entries.has(idOf(name, early.zone, early.key))
      if (!wasMisled) this.#change(name, early)
    }
    this.#earlyReads.clear()
    this.#notify()
  }

  readonly get = (zone: string, key: string): Json | undefined => {
    if (this.#world !== null) return this.#entries.get(idOf(this.#world, zone, key))?.value
    const id = idOf('', zone, key)
    if (this.#earlyChanges.has(id)) return this.#earlyChanges.get(id)?.value
    this.#earlyReads.set(id, this.#assumedWorld)
    return this.#entries.get(idOf(this.#assumedWorld, zone, key))?.value
  }

  readonly set = (zone: string, key: string, given: Json | undefined): void => {
    const text = JSON.stringify(given)
    // Through JSON at once, so that a value is the same before and after a reload.
    const value = text === undefined ? undefined : JSON.parse(text)
    if (this.#world === null) {
      const early = this.#earlyChanges.get(idOf('', zone, key))
      if (early && JSON.stringify(early.value) === text) return
      this.#earlyChanges.set(idOf('', zone, key), { zone, key, value })
    } else if (!this.#change(this.#world, { zone, key, value })) return
    this.#notify()
  }

  readonly entries = (): readonly StateEntry[] => {
    this.#listed ??= this.#list()
    return this.#listed
  }

  readonly clear = (): void => {
    this.#entries.clear()
    this.#earlyChanges.clear()
    this.#storage?.clear()
    this.#notify()
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => {
      this.#listeners.delete(listener)
    }
  }

  readonly receive = (id: string, entry: StateEntry | undefined): void => {
    if (this.#put(id, entry)) this.#notify()
  }

  readonly receiveAll = (all: ReadonlyMap<string, StateEntry>): void => {
    for (const id of new Set([...this.#entries.keys(), ...all.keys()])) this.#put(id, all.get(id))
    this.#notify()
  }

  readonly setStorage = (next: ValueStorage): void => {
    this.#storage = next
    const unsaved = new Map(this.#entries)
    const stored = next.read()
    for (const entry of stored) {
      this.#entries.set(idOfEntry(entry), entry)
      unsaved.delete(idOfEntry(entry))
    }
    this.#assumedWorld = stored.every((entry) => entry.world === stored[0].world) ? (stored[0]?.world ?? '') : ''
    for (const [id, entry] of unsaved) {
      this.#entries.set(id, entry)
      next.write(id, entry)
    }
    this.#notify()
  }

  #notify(): void {
    this.#listed = null
    for (const listener of [...this.#listeners]) listener()
  }

  /** Returns whether the value changed. An equal value stays the same object, so that React does not render for it. */
  #put(id: string, entry: StateEntry | undefined): boolean {
    if (JSON.stringify(entry?.value) === JSON.stringify(this.#entries.get(id)?.value)) return false
    if (entry) this.#entries.set(id, entry)
    else this.#entries.delete(id)
    return true
  }

  #change(world: string, { zone, key, value }: ValueChange): boolean {
    const id = idOf(world, zone, key)
    const entry = value === undefined ? undefined : normalised({ world, zone, key, value })
    if (!this.#put(id, entry)) return false
    this.#storage?.write(id, entry)
    return true
  }

  #list(): StateEntry[] {
    const name = this.#world ?? this.#assumedWorld
    const all = this.#earlyChanges.size > 0 ? new Map(this.#entries) : this.#entries
    for (const { zone, key, value } of this.#earlyChanges.values()) {
      if (value === undefined) all.delete(idOf(name, zone, key))
      else all.set(idOf(name, zone, key), normalised({ world: name, zone, key, value }))
    }
    return [...all.values()].filter((entry) => entry.world === name)
  }
}
