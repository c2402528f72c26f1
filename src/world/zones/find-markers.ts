import { isOn } from '../../format/layers.ts'
import type { Marker } from '../../format/markers.ts'
import { readMarkers } from '../../streaming/zones/whole-index.ts'
import type { ZoneId } from '../api/zones.ts'
import type { LoadedWorld } from '../load/loaded-world.ts'
import { matchesSelector, type Selector } from '../objects/selector.ts'

export async function findMarkers(
  world: Pick<LoadedWorld, 'readIndex' | 'streamer'>,
  selector: Selector = {},
): Promise<Marker<ZoneId>[]> {
  if (typeof selector !== 'object' || selector === null || selector instanceof RegExp) {
    throw new Error(`findMarkers needs a selector, such as { name: 'Door' }, and got ${selector}.`)
  }
  const name = typeof selector.name === 'string' ? selector.name : undefined
  const candidates = (await world.readIndex((index) => readMarkers(index, name, selector.property))) ?? []
  const layers = world.streamer?.graph.layers ?? []
  return candidates.filter((marker) => isOn(marker, layers) && matchesSelector(selector, marker)) as Marker<ZoneId>[]
}
