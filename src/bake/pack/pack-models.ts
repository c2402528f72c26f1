import type { AssetRef, Region, ZoneEntry } from '../../format/manifest.ts'
import type { PackIndex } from '../../format/pack.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { FileStore } from '../file-store.ts'
import { filesOf } from '../world/asset-files.ts'
import { storedFileUse, usesOfRegion, usesOfZone } from './file-uses.ts'
import type { BakedFileUse } from './group-files.ts'
import { packIndexOf, writePacks } from './write-packs.ts'

const MANY_REGIONS = 128

export interface ModelsToPack {
  zones: readonly (ZoneEntry & Pick<BakedZone, 'detailUses'>)[]
  regions: readonly Region[]
  /** Backdrops and the scenes of modes. The manifest names them, and would grow with their packs, so they have none. */
  others: readonly { asset: AssetRef; detailFiles: readonly string[] }[]
}

export interface PackedModels {
  /** The models, with all their levels and images. */
  files: string[]
  /** What a site has in their place. */
  published: string[]
  /** For a page with these entries. */
  packsOf(entries: readonly (ZoneEntry | Region)[]): PackIndex
  /** For the manifest. */
  packsOfOthers: PackIndex
}

export function packModels({ zones, regions, others }: ModelsToPack, store: FileStore): PackedModels {
  const otherFiles = others.flatMap(({ asset, detailFiles }) => [...filesOf(asset), ...detailFiles])
  function* allUses(): Generator<BakedFileUse> {
    for (const zone of zones) yield* usesOfZone(zone)
    const kind = regions.length > MANY_REGIONS ? 'skyOfLargeWorld' : 'sky'
    for (const region of regions) yield* usesOfRegion(region).map((use): BakedFileUse => ({ ...use, kind }))
    for (const file of otherFiles) yield storedFileUse(file, store)
  }
  const packed = writePacks(allUses(), store)
  const zoneById = new Map(zones.map((zone) => [zone.id, zone]))
  const usesOf = (entry: ZoneEntry | Region): BakedFileUse[] =>
    'box' in entry ? usesOfRegion(entry) : usesOfZone(zoneById.get(entry.id) as (typeof zones)[number])
  return {
    files: packed.files,
    published: packed.published,
    packsOf: (entries) =>
      packIndexOf(
        entries.flatMap(usesOf).map(({ file }) => file),
        packed,
      ),
    packsOfOthers: packIndexOf(otherFiles, packed),
  }
}
