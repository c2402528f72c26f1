import { Quaternion } from 'three'
import {
  type FoundObject,
  type Json,
  type LoadedZone,
  matchesSelector,
  type Selector,
  type StateEntry,
  type Vec3,
  type WorldApi,
  type WorldState,
  type ZoneId,
} from '../../world/api/index.ts'

/** What is remembered of a loose thing, in the state of the zone that it was authored in. */
export type LooseRecord = {
  name: string
  properties: Record<string, Json>
  /** Where it was authored. It returns there if it falls out of the world. */
  home: Vec3
  /** The zone that it belongs to now. */
  zone: ZoneId
  position: Vec3
  quaternion: number[]
  /** A bake of the world in which it is known to be authored so. */
  build?: string
}

/** A record, with the zone that it was authored in and its key there. */
export interface LooseEntry {
  origin: ZoneId
  key: string
  id: string
  record: LooseRecord
}

/** In a zone's saved state, this and a loose thing's id are the key of its record. */
const PREFIX = 'seamwalk loose '

export function looseEntriesOf(entries: readonly StateEntry[], selector: Selector): LooseEntry[] {
  return entries
    .filter(({ key, value }) => key.startsWith(PREFIX) && matchesSelector(selector, value as LooseRecord))
    .map(({ zone, key, value }) => ({
      origin: zone as ZoneId,
      key,
      id: key.slice(PREFIX.length),
      record: value as LooseRecord,
    }))
}

export const isLoaded = (zones: WorldState['zones'], id: string): boolean =>
  zones.get(id) === 'attached' || zones.get(id) === 'ready'

const isAuthoredAs = ({ id, record }: LooseEntry, found: FoundObject): boolean =>
  found.id === id &&
  JSON.stringify([record.home, record.properties]) === JSON.stringify([found.position, found.properties])

class RecordKeeper {
  readonly #world: WorldApi
  readonly #selector: Selector
  /** Each with its things, or with null until its world is the open one. */
  readonly #attached = new Map<LoadedZone, FoundObject[] | null>()
  /** The zones that are being loaded only to see whether they still have a thing, with the cancel of that. */
  readonly #visits = new Map<ZoneId, () => void>()
  #isAdding = false

  constructor(world: WorldApi, selector: Selector) {
    this.#world = world
    this.#selector = selector
  }

  attach(zone: LoadedZone): void {
    this.#attached.set(zone, null)
    this.update()
  }

  detach(zone: LoadedZone): void {
    this.#attached.delete(zone)
  }

  /** During a change of world, the next one's zones attach while the state is still that of the last. */
  update(): void {
    for (const [zone, things] of this.#attached) {
      if (things || this.#world.zones.contentOf(zone.id) !== zone) continue
      this.#dropStale(zone.id as ZoneId, zone.findObjects())
      this.#attached.set(zone, zone.findObjects(this.#selector))
      this.addMissing()
    }
  }

  addMissing(): void {
    const { state } = this.#world
    const build = this.#world.info()?.build
    // Each record that is added is a change, which would lead here again.
    if (build === undefined || this.#isAdding) return
    this.#isAdding = true
    for (const [loaded, things] of this.#attached) {
      const zone = loaded.id as ZoneId
      for (const { object, id, name, properties, position } of things ?? []) {
        if (state.get(zone, PREFIX + id) !== undefined) continue
        const quaternion = object.getWorldQuaternion(new Quaternion()).toArray()
        const record: LooseRecord = { name, properties, home: position, zone, position, quaternion, build }
        state.set(zone, PREFIX + id, record)
      }
    }
    this.#isAdding = false
  }

  /** A thing may be shown while the zone that it came from is not attached. After a new bake, that zone is asked once. */
  checkUnattached(): void {
    const world = this.#world
    const info = world.info()
    if (!info || info.isPartial) return
    const { zones } = world.store.getState()
    const { build } = info
    const unchecked = looseEntriesOf(world.state.entries(), this.#selector).filter(
      ({ origin, record }) =>
        isLoaded(zones, record.zone) && zones.get(origin) !== 'attached' && record.build !== build,
    )
    const origins = new Set(unchecked.map(({ origin }) => origin))
    for (const origin of this.#visits.keys()) if (!origins.has(origin)) this.#endVisit(origin)
    for (const origin of origins) {
      const zone = isLoaded(zones, origin) && world.zones.contentOf(origin)
      if (zone) {
        this.#dropStale(origin, zone.findObjects())
        for (const { key, record } of this.#recordsFrom(origin)) world.state.set(origin, key, { ...record, build })
        this.#endVisit(origin)
      } else if (!this.#visits.has(origin)) {
        // If the index cannot be fetched, the thing stays, and the next change of zones asks again.
        this.#visit(origin).catch(() => this.#endVisit(origin))
      }
    }
  }

  dispose(): void {
    for (const origin of this.#visits.keys()) this.#endVisit(origin)
  }

  #recordsFrom(origin: ZoneId): LooseEntry[] {
    return looseEntriesOf(this.#world.state.entries(), this.#selector).filter((entry) => entry.origin === origin)
  }

  #dropStale(origin: ZoneId, authored: readonly FoundObject[]): void {
    for (const entry of this.#recordsFrom(origin)) {
      if (!authored.some((found) => isAuthoredAs(entry, found))) this.#world.state.set(origin, entry.key, undefined)
    }
  }

  async #visit(origin: ZoneId): Promise<void> {
    const world = this.#world
    const url = world.info()?.url
    const asking = (): void => {}
    this.#visits.set(origin, asking)
    const zone = await world.zones.find(origin)
    if (this.#visits.get(origin) !== asking || world.info()?.url !== url) return
    if (zone) {
      this.#visits.set(origin, world.pin(origin))
    } else {
      this.#visits.delete(origin)
      this.#dropStale(origin, [])
    }
  }

  #endVisit(origin: ZoneId): void {
    this.#visits.get(origin)?.()
    this.#visits.delete(origin)
  }
}

/**
 * Keeps the records of the selected things true to the export. A thing with no record begins at home, and the record of
 * one that its artist has deleted, moved or changed is dropped. Returns the cancel.
 */
export function keepLooseRecords(world: WorldApi, selector: Selector): () => void {
  const keeper = new RecordKeeper(world, selector)
  const cancels = [
    world.addPlugin(keeper),
    world.state.subscribe(() => keeper.addMissing()),
    world.store.subscribe((state, before) => {
      if (state.zones !== before.zones) keeper.checkUnattached()
    }),
  ]
  keeper.checkUnattached()
  return () => {
    for (const cancel of cancels) cancel()
  }
}
