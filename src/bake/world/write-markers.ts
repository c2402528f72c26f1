import { type Marker, type MarkerDirectory, markerSlot } from '../../format/markers.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { storedFileUse } from '../pack/file-uses.ts'
import { packIndexOf, writePacks } from '../pack/write-packs.ts'

const SLOT_MARKERS = 128

export interface WrittenMarkers {
  /** The file that lists the others. Unset with no markers. */
  directory?: string
  files: string[]
  published: string[]
}

/** Writes markers into files that are chosen by a hash of the name. */
export function writeMarkers(markers: readonly Marker[], store: FileStore): WrittenMarkers {
  if (markers.length === 0) return { files: [], published: [] }
  const count = Math.ceil(markers.length / SLOT_MARKERS)
  const bySlot = groupBy(markers, ({ name }) => markerSlot(name, count))
  const lists = Array.from({ length: count }, (_, slot) => bySlot.get(slot) ?? [])
  const slotsByProperty = new Map<string, Set<number>>()
  for (const [slot, list] of lists.entries()) {
    for (const name of list.flatMap(({ properties }) => Object.keys(properties))) {
      slotsByProperty.set(name, (slotsByProperty.get(name) ?? new Set<number>()).add(slot))
    }
  }
  const cameras = markers.filter(({ kind }) => kind === 'camera')
  const slots = lists.map((list) => store.put(JSON.stringify(list), 'json'))
  const packed = writePacks(
    slots.map((file) => storedFileUse(file, store, 'markers')),
    store,
  )
  const content: MarkerDirectory = {
    slots,
    properties: [...slotsByProperty].map(([name, slots]) => [name, [...slots]]),
    cameras: cameras.length > 0 ? store.put(JSON.stringify(cameras), 'json') : undefined,
    packs: packIndexOf(slots, packed),
  }
  const directory = store.put(JSON.stringify(content), 'json')
  const others = [directory].concat(content.cameras ?? [])
  return { directory, files: others.concat(slots), published: others.concat(packed.published) }
}
