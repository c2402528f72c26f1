import type { ModelDetail } from '../../format/detail.ts'
import { skiesOf } from '../../format/layers.ts'
import type { AssetRef, Region, ZoneEntry } from '../../format/manifest.ts'
import { type Box, pointBox, union, ZERO } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { BakedFileUse, PackKind } from './group-files.ts'
import { sizeOf } from './write-packs.ts'

/** A level is wanted once the error of the one before it shows. So it counts the doublings of that error, in metres. */
const stepOf = (coarserError: number): number => Math.max(0, 128 + Math.round(Math.log2(coarserError)))

/** The finer levels of a model's clusters and the sizes of its images. `bounds` are the model's. */
export function usesOfDetail({ clusters, images }: ModelDetail, bounds: Box): BakedFileUse[] {
  const refinables = [
    ...clusters.map((cluster) => ({ ...cluster, kind: 'level' as const })),
    ...images.flatMap(({ streamed }) => (streamed ? { ...streamed, kind: 'image' as const } : [])),
  ]
  return refinables.flatMap(({ kind, baseError, levels, patches }) => {
    const box = patches.length > 0 ? union(patches.map((patch) => patch.box)) : bounds
    const scale = Math.max(0, ...patches.map((patch) => patch.scale))
    return levels.map(({ file, bytes }, i) => {
      return { file, bytes, kind, box, step: stepOf((levels[i - 1]?.error ?? baseError) * scale) }
    })
  })
}

function kindOfShared(file: string, { colliders, shared }: AssetRef): PackKind {
  if (file === colliders) return 'colliders'
  return shared[file].physicsOnly ? 'sharedSolid' : 'shared'
}

/** `kind` is that of the model's own file. */
function usesOfAsset(asset: AssetRef, kind: PackKind | undefined, box: Box): BakedFileUse[] {
  const others = Object.entries(asset.shared).map(
    ([file, { bytes }]): BakedFileUse => ({
      file,
      bytes,
      kind: kind === 'sky' ? kind : kindOfShared(file, asset),
      box,
    }),
  )
  const bytes = others.reduce((own, other) => own - other.bytes, asset.bytes)
  return [{ file: asset.file, bytes, kind, box }, ...others]
}

/** A close-up is in no pack, so that each zone is fetched, and fails, by itself. */
export function usesOfZone(zone: ZoneEntry & { detailUses: readonly BakedFileUse[] }): BakedFileUse[] {
  const { closeup, blockout, bounds, layer, detailUses } = zone
  const ofBlockout = blockout ? usesOfAsset(blockout, 'blockout', bounds) : []
  return [...usesOfAsset(closeup, undefined, bounds), ...ofBlockout, ...detailUses].map((use) => ({ ...use, layer }))
}

export const usesOfRegion = (region: Region): BakedFileUse[] =>
  skiesOf(region).flatMap(({ asset, layer }) => usesOfAsset(asset, 'sky', region.box).map((use) => ({ ...use, layer })))

/** Of a file whose size only the store knows. */
export function storedFileUse(file: string, store: FileStore, kind?: PackKind, box = pointBox(ZERO)): BakedFileUse {
  return { file, bytes: sizeOf(file, store), kind, box }
}
