import type { Json } from '../format/json.ts'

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
  /** Starts afresh. A save that could not be read is first copied to a key of its own. */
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

export interface StoredZoneValues extends ZoneValues {
  /** Takes in the values of `storage`, and tells it of every change from now on. */
  setStorage(storage: ValueStorage): void
  /** Takes in a value that another tab has saved or removed. */
  receive(id: string, entry: StateEntry | undefined): void
  /** Takes in the whole save, by id, in place of all that it had. */
  receiveAll(entries: ReadonlyMap<string, StateEntry>): void
}

export const idOfEntry = ({ world, zone, key }: Omit<StateEntry, 'value'>): string => JSON.stringify([world, zone, key])

export function createZoneValues(worldName: () => string): StoredZoneValues {
  const listeners = new Set<() => void>()
  const entries = new Map<string, StateEntry>()
  let storage: ValueStorage | null = null
  let listed: { world: string; entries: StateEntry[] } | null = null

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

  return {
    get: (zone, key) => entries.get(idOfEntry({ world: worldName(), zone, key }))?.value,
    set(zone, key, value) {
      const world = worldName()
      const id = idOfEntry({ world, zone, key })
      const text = JSON.stringify(value)
      // Through JSON at once, so that a value is the same before and after a reload.
      const entry = text === undefined ? undefined : { world, zone, key, value: JSON.parse(text) }
      if (!put(id, entry)) return
      storage?.write(id, entry)
      notify()
    },
    entries() {
      const world = worldName()
      if (listed?.world !== world) {
        listed = { world, entries: [...entries.values()].filter((entry) => entry.world === world) }
      }
      return listed.entries
    },
    clear() {
      entries.clear()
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
      for (const entry of next.read()) entries.set(idOfEntry(entry), entry)
      notify()
    },
  }
}
