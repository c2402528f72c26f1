import { Quaternion } from 'three'
import type { Json } from '../../format/json.ts'
import { buildOf } from '../../format/manifest-file.ts'
import type { Vec3 } from '../../format/space.ts'
import type { WorldState } from '../../streaming/state/store.ts'
import type { StateEntry } from '../../streaming/state/zone-values.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import type { LoadedZone } from '../../world/api/zones.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { catalogueOf } from '../../world/objects/catalogue.ts'
import { type FoundObject, matchesSelector, type Selector } from '../../world/objects/selector.ts'

/** What is remembered of a loose thing, in the state of the zone that it was authored in. */
export type LooseRecord = {
  name: string
  properties: Record<string, Json>
  /** Where it was authored. It returns there if it falls out of the world. */
  home: Vec3
  /** The zone that it belongs to now. */
  zone: string
  position: Vec3
  quaternion: number[]
  /** A bake of the world in which it is known to be authored so. */
  build?: string
}

/** A record, with the zone that it was authored in and its key there. */
export interface LooseEntry {
  origin: string
  key: string
  id: string
  record: LooseRecord
}

/** In a zone's saved state, this and a loose thing's id are the key of its record. */
const PREFIX = 'seamwalk loose '

export function looseEntriesOf(entries: readonly StateEntry[], selector: Selector): LooseEntry[] {
  return entries
    .filter(({ key, value }) => key.startsWith(PREFIX) && matchesSelector(selector, value as LooseRecord))
    .map(({ zone, key, value }) => ({ origin: zone, key, id: key.slice(PREFIX.length), record: value as LooseRecord }))
}

export const isLoaded = (zones: WorldState['zones'], id: string): boolean =>
  zones.get(id) === 'attached' || zones.get(id) === 'ready'

const isAuthoredAs = ({ id, record }: LooseEntry, found: FoundObject): boolean =>
  found.id === id &&
  JSON.stringify([record.home, record.properties]) === JSON.stringify([found.position, found.properties])

/**
 * Keeps the records of the selected things true to the export. A thing with no record begins at home, and the record of
 * one that its artist has deleted, moved or changed is dropped. Returns the cancel.
 */
export function keepLooseRecords(
  { world, values, travel, store }: Pick<AssembledWorld, 'world' | 'values' | 'travel' | 'store'>,
  selector: Selector,
): () => void {
  const attached = new Map<LoadedZone, FoundObject[]>()
  /** The zones that are being loaded only to see whether they still have a thing, with the cancel of that. */
  const visits = new Map<string, () => void>()
  let isAdding = false
  const recordsFrom = (origin: string): LooseEntry[] =>
    looseEntriesOf(values.entries(), selector).filter((entry) => entry.origin === origin)

  function addMissing(): void {
    const manifest = travel.current.streamer?.graph.manifest
    // Each record that is added is a change, which would lead here again.
    if (!manifest || isAdding) return
    isAdding = true
    for (const [zone, things] of attached) {
      for (const { object, id, name, properties, position } of things) {
        if (values.get(zone.id, PREFIX + id) !== undefined) continue
        const quaternion = object.getWorldQuaternion(new Quaternion()).toArray()
        const record = { name, properties, home: position, zone: zone.id, position, quaternion }
        values.set(zone.id, PREFIX + id, { ...record, build: buildOf(manifest) } satisfies LooseRecord)
      }
    }
    isAdding = false
  }

  function dropStale(origin: string, authored: readonly FoundObject[]): void {
    for (const entry of recordsFrom(origin)) {
      if (!authored.some((found) => isAuthoredAs(entry, found))) values.set(origin, entry.key, undefined)
    }
  }

  function endVisit(origin: string): void {
    visits.get(origin)?.()
    visits.delete(origin)
  }

  async function visit(streamer: Streamer, origin: string): Promise<void> {
    const asking = (): void => {}
    visits.set(origin, asking)
    const entry = await streamer.graph.locate(origin)
    if (visits.get(origin) !== asking || travel.current.streamer !== streamer) return
    if (entry?.zones.includes(origin)) {
      visits.set(origin, streamer.pin(entry))
    } else {
      visits.delete(origin)
      dropStale(origin, [])
    }
  }

  /** A thing may be shown while the zone that it came from is not attached. After a new bake, that zone is asked once. */
  function checkUnattached({ zones }: WorldState): void {
    const { streamer, zones: closeups } = travel.current
    if (!streamer || streamer.graph.manifest.partial) return
    const shown = looseEntriesOf(values.entries(), selector).filter(({ record }) => isLoaded(zones, record.zone))
    const doubtful = shown.filter(({ origin }) => zones.get(origin) !== 'attached')
    const build = doubtful.length > 0 ? buildOf(streamer.graph.manifest) : ''
    const unchecked = doubtful.filter(({ record }) => record.build !== build)
    const origins = new Set(unchecked.map(({ origin }) => origin))
    for (const origin of visits.keys()) if (!origins.has(origin)) endVisit(origin)
    for (const origin of origins) {
      const zone = isLoaded(zones, origin) && closeups.warmCloseupOf(origin)
      if (zone) {
        dropStale(origin, catalogueOf(zone.object))
        for (const { key, record } of recordsFrom(origin)) values.set(origin, key, { ...record, build })
        endVisit(origin)
      } else if (!visits.has(origin)) {
        // If the index cannot be fetched, the thing stays, and the next change of zones asks again.
        visit(streamer, origin).catch(() => endVisit(origin))
      }
    }
  }

  const cancels = [
    world.addPlugin({
      attach(zone) {
        const authored = catalogueOf(zone.object)
        dropStale(zone.id, authored)
        attached.set(
          zone,
          authored.filter((found) => matchesSelector(selector, found)),
        )
        addMissing()
      },
      detach: (zone) => void attached.delete(zone),
    }),
    values.subscribe(addMissing),
    store.subscribe((state, before) => {
      if (state.zones !== before.zones) checkUnattached(state)
    }),
  ]
  checkUnattached(store.getState())
  return () => {
    for (const cancel of cancels) cancel()
    for (const origin of visits.keys()) endVisit(origin)
  }
}
