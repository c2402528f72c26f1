import type { Marker } from '../../format/markers.ts'
import { readMarkers } from '../../streaming/zones/whole-index.ts'
import type { ZoneId } from '../api/zones.ts'
import type { IndexReader } from '../load/read-index.ts'
import { matchesSelector, type Selector } from '../objects/selector.ts'

export async function findMarkers(readIndex: IndexReader, selector: Selector = {}): Promise<Marker<ZoneId>[]> {
  if (typeof selector !== 'object' || selector === null || selector instanceof RegExp) {
    throw new Error(`findMarkers needs a selector, such as { name: 'Door' }, and got ${selector}.`)
  }
  const name = typeof selector.name === 'string' ? selector.name : undefined
  const candidates = (await readIndex((index) => readMarkers(index, name, selector.property))) ?? []
  return candidates.filter((marker) => matchesSelector(selector, marker)) as Marker<ZoneId>[]
}
