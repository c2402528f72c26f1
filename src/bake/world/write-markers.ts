import { type Marker, type MarkerDirectory, markerSlot } from '../../format/markers.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'

const SLOT_MARKERS = 128

/** Writes markers into files that are chosen by a hash of the name. `directory` lists those, and is unset with none. */
export function writeMarkers(markers: readonly Marker[], store: FileStore): { directory?: string; files: string[] } {
  if (markers.length === 0) return { files: [] }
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
  const content: MarkerDirectory = {
    slots: lists.map((list) => store.put(JSON.stringify(list), 'json')),
    properties: [...slotsByProperty].map(([name, slots]) => [name, [...slots]]),
    cameras: cameras.length > 0 ? store.put(JSON.stringify(cameras), 'json') : undefined,
  }
  const directory = store.put(JSON.stringify(content), 'json')
  return { directory, files: [directory, ...content.slots, ...(content.cameras ? [content.cameras] : [])] }
}
