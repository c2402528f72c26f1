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

export interface StoredZoneValues extends ZoneValues, SavedValues {
  /** Call whenever the name of the open world may have changed, or become known. */
  checkWorld(): void
}

/** Tells a value from all others. Its names must have been `normalised`. */
export const idOfEntry = ({ world, zone, key }: Omit<StateEntry, 'value'>): string => JSON.stringify([world, zone, key])

/** Operating systems and editors spell an accented name in NFC or in NFD. Both are one name, which is kept in NFC. */
export const normalised = <Entry extends Pick<StateEntry, 'world' | 'zone'>>(entry: Entry): Entry => ({
  ...entry,
  world: entry.world.normalize(),
  zone: entry.zone.normalize(),
})

const idOf = (world: string, zone: string, key: string): string => idOfEntry(normalised({ world, zone, key }))

/** What `set` was given. */
interface Change {
  zone: string
  key: string
  value: Json | undefined
}

/**
 * `worldName` is null until the first manifest has come. Until then, changes wait in memory, and reads assume the world
 * that the save is of.
 */
export function createZoneValues(worldName: () => string | null): StoredZoneValues {
  const listeners = new Set<() => void>()
  const entries = new Map<string, StateEntry>()
  /** Both by the id that the value would have in a world with no name. `earlyReads` holds the world that was assumed. */
  const earlyChanges = new Map<string, Change>()
  const earlyReads = new Map<string, string>()
  let storage: ValueStorage | null = null
  let listed: StateEntry[] | null = null
  let world: string | null = null
  let assumedWorld = ''

  function notify(): void {
    listed = null
    for (const listener of [...listeners]) listener()
  }

  /** Says whether that changed it. An equal value stays the same object, so that React does not render for it. */
  function put(id: string, entry: StateEntry | undefined): boolean {
    if (JSON.stringify(entry?.value) === JSON.stringify(entries.get(id)?.value)) return false
    if (entry) entries.set(id, entry)
    else entries.delete(id)
    return true
  }

  function change(world: string, { zone, key, value }: Change): boolean {
    const id = idOf(world, zone, key)
    const entry = value === undefined ? undefined : normalised({ world, zone, key, value })
    if (!put(id, entry)) return false
    storage?.write(id, entry)
    return true
  }

  function checkWorld(): void {
    const name = worldName()?.normalize() ?? null
    if (name === null || name === world) return
    world = name
    const waiting = [...earlyChanges]
    earlyChanges.clear()
    for (const [id, early] of waiting) {
      // An app that was shown the wrong world's value would replace the saved one with a default.
      const wasMisled = (earlyReads.get(id) ?? name) !== name && entries.has(idOf(name, early.zone, early.key))
      if (!wasMisled) change(name, early)
    }
    earlyReads.clear()
    notify()
  }

  function list(): StateEntry[] {
    const name = world ?? assumedWorld
    const all = earlyChanges.size > 0 ? new Map(entries) : entries
    for (const { zone, key, value } of earlyChanges.values()) {
      if (value === undefined) all.delete(idOf(name, zone, key))
      else all.set(idOf(name, zone, key), normalised({ world: name, zone, key, value }))
    }
    return [...all.values()].filter((entry) => entry.world === name)
  }

  checkWorld()
  return {
    checkWorld,
    get(zone, key) {
      if (world !== null) return entries.get(idOf(world, zone, key))?.value
      const id = idOf('', zone, key)
      if (earlyChanges.has(id)) return earlyChanges.get(id)?.value
      earlyReads.set(id, assumedWorld)
      return entries.get(idOf(assumedWorld, zone, key))?.value
    },
    set(zone, key, given) {
      const text = JSON.stringify(given)
      // Through JSON at once, so that a value is the same before and after a reload.
      const value = text === undefined ? undefined : JSON.parse(text)
      if (world === null) {
        const early = earlyChanges.get(idOf('', zone, key))
        if (early && JSON.stringify(early.value) === text) return
        earlyChanges.set(idOf('', zone, key), { zone, key, value })
      } else if (!change(world, { zone, key, value })) return
      notify()
    },
    entries() {
      listed ??= list()
      return listed
    },
    clear() {
      entries.clear()
      earlyChanges.clear()
      storage?.clear()
      notify()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => {
        listeners.delete(listener)
      }
    },
    receive(id, entry) {
      if (put(id, entry)) notify()
    },
    receiveAll(all) {
      for (const id of new Set([...entries.keys(), ...all.keys()])) put(id, all.get(id))
      notify()
    },
    setStorage(next) {
      storage = next
      const unsaved = new Map(entries)
      const stored = next.read()
      for (const entry of stored) {
        entries.set(idOfEntry(entry), entry)
        unsaved.delete(idOfEntry(entry))
      }
      assumedWorld = stored.every((entry) => entry.world === stored[0].world) ? (stored[0]?.world ?? '') : ''
      for (const [id, entry] of unsaved) {
        entries.set(id, entry)
        next.write(id, entry)
      }
      notify()
    },
  }
}
