import { isOn } from '../../format/layers.ts'
import type { Marker } from '../../format/markers.ts'
import { type IndexSource, readCameras, readMarkers } from '../../streaming/zones/whole-index.ts'
import type { MarkerSelector, ZoneId } from '../api/zones.ts'
import type { LoadedWorld } from '../load/loaded-world.ts'
import { matchesSelector } from '../objects/selector.ts'

export async function findMarkers(
  world: Pick<LoadedWorld, 'readIndex' | 'streamer'>,
  selector: MarkerSelector = {},
): Promise<Marker<ZoneId>[]> {
  if (typeof selector !== 'object' || selector === null || selector instanceof RegExp) {
    throw new Error(`findMarkers needs a selector, such as { name: 'Door' }, and got ${selector}.`)
  }
  const name = typeof selector.name === 'string' ? selector.name : undefined
  const { kind, property } = selector
  const read = (index: IndexSource): Promise<Marker[]> =>
    kind === 'camera' ? readCameras(index) : readMarkers(index, name, property)
  const candidates = ((await world.readIndex(read)) ?? []).filter((marker) => !kind || marker.kind === kind)
  const layers = world.streamer?.graph.layers ?? []
  return candidates.filter((marker) => isOn(marker, layers) && matchesSelector(selector, marker)) as Marker<ZoneId>[]
}
