import { isOn, listOfLayers } from '../../format/layers.ts'
import type { Start, WorldLayers } from '../../format/manifest.ts'
import { CELL_SUFFIX } from '../../format/names.ts'
import { distance } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import type { BakedFile } from '../bake-file.ts'
import { groupBy } from '../group-by.ts'
import type { WorldSettings } from '../settings.ts'
import type { SourceFile } from '../sources.ts'

export function layersOf({ zones, layers }: WorldSettings): Pick<WorldLayers, 'known' | 'start'> {
  const known = new Set([...zones.values()].flatMap(({ layer }) => layer ?? []))
  return { known: [...known].sort(), start: [...new Set(layers)].sort() }
}

/** Refuses starting layers that no file belongs to, or that leave nowhere to start. `label` names world.json. */
export function checkLayers(settings: WorldSettings, files: readonly SourceFile[], label: string | undefined): void {
  const { known, start } = layersOf(settings)
  const refuse = (cause: string): never => {
    throw new BakeError(`${label}: ${cause} ${listOfLayers(known)}`)
  }
  const unknown = start.find((name) => !known.includes(name))
  if (unknown !== undefined) refuse(`"layers" names "${unknown}", and no file has that layer.`)
  const off = files.filter(({ id }) => !isOn(settings.zones.get(id) ?? {}, start))
  if (off.some(({ id }) => id === settings.start?.replace(CELL_SUFFIX, ''))) {
    refuse(`"start" names "${settings.start}", whose layer is off at the start. Add that to "layers".`)
  }
  if (off.length > 0 && off.length === files.length) refuse('no file is on at the start. Name a layer in "layers".')
}

/** A file's layer is added after its bake, so that a change of layer does not bake it again. */
export function inLayer(baked: BakedFile, layer: string | undefined): BakedFile {
  if (layer === undefined) return baked
  return {
    ...baked,
    zones: baked.zones.map((zone) => ({ ...zone, layer, start: { ...zone.start, layer } })),
    start: baked.start && { ...baked.start, layer },
    markers: baked.markers.map((marker) => ({ ...marker, layer })),
    backdrop: baked.backdrop && { ...baked.backdrop, layer },
  }
}

/** One start for each layer, and one for none, the best first: a spawn before other ground, and then the nearest to `own`. */
export function otherStartsOf(own: Start | null, files: readonly BakedFile[]): Start[] {
  if (own?.layer === undefined) return []
  const candidates = files.flatMap(({ start, zones }) => {
    if (!start || start.layer === own.layer) return []
    const hasSpawn = zones.some(({ spawns }) => spawns.length > 0)
    const rank = start.flyTowards ? 2 : Number(!hasSpawn)
    return { start, rank, metres: distance(start.position, own.position) }
  })
  candidates.sort((a, b) => a.rank - b.rank || a.metres - b.metres)
  return [...groupBy(candidates, ({ start }) => start.layer).values()].map(([best]) => best.start)
}
