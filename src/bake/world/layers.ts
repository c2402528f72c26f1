import { listOfLayers, type WorldLayers } from '../../format/layers.ts'
import { BakeError } from '../bake-error.ts'
import type { BakedFile } from '../bake-file.ts'
import type { WorldSettings } from '../settings.ts'

export function layersOf({ zones, layers }: WorldSettings): WorldLayers {
  const known = new Set([...zones.values()].flatMap(({ layer }) => layer ?? []))
  return { known: [...known].sort(), start: [...new Set(layers)].sort() }
}

/** Refuses starting layers that no file belongs to. `label` names world.json. */
export function checkLayers(settings: WorldSettings, label: string | undefined): void {
  const { known, start } = layersOf(settings)
  const unknown = start.find((name) => !known.includes(name))
  if (unknown === undefined) return
  throw new BakeError(`${label}: "layers" names "${unknown}", and no file has that layer. ${listOfLayers(known)}`)
}

/** A file's layer is added after its bake, so that a change of layer does not bake it again. */
export function inLayer(baked: BakedFile, layer: string | undefined): BakedFile {
  if (layer === undefined) return baked
  return {
    ...baked,
    zones: baked.zones.map((zone) => ({ ...zone, layer })),
    markers: baked.markers.map((marker) => ({ ...marker, layer })),
    backdrop: baked.backdrop && { ...baked.backdrop, layer },
  }
}
