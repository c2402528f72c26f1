import { statSync } from 'node:fs'
import { join } from 'node:path'
import { areaOf, zonesNear } from '../../format/distant-view.ts'
import { skiesOf } from '../../format/layers.ts'
import { type AssetRef, memoryOf, type Region } from '../../format/manifest.ts'
import { union, widthOf } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { filesOf } from './asset-files.ts'
import type { LinkedZone } from './neighbours.ts'

/** As many as are drawn from the air. */
const MOST_BLOCKOUTS = 96
/** A skybox is drawn beyond the camera's far plane, and a blockout is not. This is react-three-fiber's, in metres. */
const FAR_PLANE = 1000
/** Skies are worth dropping if they have over this many bytes, and over this share of those that the zones have. */
const HEAVY = { bytes: 1_000_000, share: 0.25 }
/** A face of a skybox is drawn whichever way the camera looks, and about one in so many blockouts is. */
const BLOCKOUTS_A_FACE = 4

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0)
const blockoutsOf = (zones: readonly LinkedZone[]): AssetRef[] => zones.flatMap(({ blockout }) => blockout ?? [])

/** Whether drawing every blockout takes no more draws, and no more memory, than some view with a skybox does anyway. */
function isLight(regions: readonly Region[], zones: readonly LinkedZone[], horizon: number): boolean {
  const views = regions.map((region) => {
    const near = zonesNear(areaOf(region), horizon, zones)
    const blockouts = blockoutsOf(zones.filter(({ id }) => near.has(id)))
    const skies = skiesOf(region).map(({ asset }) => asset)
    const faces = sumOf(skies.map(({ shared }) => Object.keys(shared).length))
    return { draws: blockouts.length + faces * BLOCKOUTS_A_FACE, memory: sumOf([...blockouts, ...skies].map(memoryOf)) }
  })
  const all = blockoutsOf(zones)
  const allMemory = sumOf(all.map(memoryOf))
  return views.some(({ draws }) => draws >= all.length) && views.some(({ memory }) => memory >= allMemory)
}

/** Whether a world's skyboxes are much of its size, and spare a page nothing over the blockouts that they stand for. */
export function areSkiesNeedless(
  regions: readonly Region[],
  zones: readonly LinkedZone[],
  horizon: number,
  store: FileStore,
): boolean {
  if (blockoutsOf(zones).length > MOST_BLOCKOUTS) return false
  const bytesOf = (files: string[]): number =>
    sumOf([...new Set(files)].map((file) => statSync(join(store.folder, file)).size))
  const skyBytes = bytesOf(regions.flatMap(skiesOf).flatMap(({ asset }) => filesOf(asset)))
  if (skyBytes <= HEAVY.bytes || widthOf(union(zones.map(({ bounds }) => bounds))) > FAR_PLANE) return false
  const zoneFiles = zones.flatMap((zone) => [...filesOf(zone.closeup), ...filesOf(zone.blockout), ...zone.detailFiles])
  return skyBytes > bytesOf(zoneFiles) * HEAVY.share && isLight(regions, zones, horizon)
}
