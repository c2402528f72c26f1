import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readBakedJson } from '../../bake/read/io.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import type { ModelDetail, Refinable } from '../../format/detail.ts'
import { BAKED_KEY, type BakedScene } from '../../format/extras.ts'
import { formatBytes } from '../../format/labels.ts'
import { type DetailItem, magnificationOf, planDetail, ROOM_SHARE } from '../../streaming/detail/detail-plan.ts'
import { DEFAULT_MEMORY_MB } from '../../streaming/detail/device-budget.ts'
import type { Viewpoint } from '../../streaming/view/viewpoint.ts'
import { MB } from '../../streaming/zones/plan.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { createPlanner, occupiedAt, SCREEN_HEIGHT, viewpointOver } from './planner.ts'

/** A texel of up to this many pixels is hardly seen. */
const TOLERATED = 1.5
const MOST_FINDINGS = 5

function readDetail(store: string, { closeup, detailFiles }: LinkedZone): ModelDetail {
  const json = detailFiles.length > 0 && readBakedJson(closeup.file, readFileSync(join(store, closeup.file)))
  const extras = json ? json.scenes?.[0].extras : undefined
  return (extras?.[BAKED_KEY] as BakedScene | undefined)?.detail ?? { clusters: [], images: [] }
}

/** An image that several zones show is one item, as it is in the page. */
function itemsOf(details: readonly ModelDetail[], viewpoints: readonly Viewpoint[]): DetailItem[] {
  const itemOf = ({ baseError, levels, patches }: Refinable, isImage: boolean): DetailItem => ({
    isImage,
    baseError,
    levels: levels.map((level) => ({ ...level, key: `${level.file} ${level.memory}` })),
    magnification: magnificationOf(patches, viewpoints),
  })
  const images = new Map<string, DetailItem>()
  for (const { file, streamed } of details.flatMap((detail) => detail.images)) {
    const item = streamed && itemOf(streamed, true)
    if (item && item.magnification >= (images.get(file)?.magnification ?? 0)) images.set(file, item)
  }
  return [...images.values(), ...details.flatMap(({ clusters }) => clusters.map((cluster) => itemOf(cluster, false)))]
}

/** The zones at whose starts the budget blurs the picture the most. With no budget set, it is that of a phone. */
export function reducedDetail(context: CheckContext): Finding[] {
  const { world, zones, neighboursOf } = context
  const { memoryMB = DEFAULT_MEMORY_MB.phone } = world.manifest.settings
  const budget = world.manifest.settings.memoryMB ? `"memoryMB" is ${memoryMB}` : `a phone gets ${memoryMB} MB`
  if (world.zones.every(({ detailFiles }) => detailFiles.length === 0)) return []
  const planAt = createPlanner(context)
  const details = new Map<string, ModelDetail>()
  function detailOf(id: string): ModelDetail {
    if (!details.has(id)) details.set(id, readDetail(world.store, zones.get(id) as LinkedZone))
    return details.get(id) as ModelDetail
  }

  const found = world.zones.flatMap((zone) => {
    const { position, flyTowards } = zone.start
    const viewpoints = [viewpointOver(position)]
    const occupied = [zone.id, ...occupiedAt(position, neighboursOf(zone))]
    const { requests, memory } = planAt(position, { occupied, memoryMB, viewpoints })
    const loaded = [...requests.values()].filter(({ kind }) => kind === 'closeup' || kind === 'visualOnly')
    const items = itemsOf(
      loaded.map(({ id }) => detailOf(id)),
      viewpoints,
    )
    const { coarseness } = planDetail(items, (memoryMB * MB - memory) * ROOM_SHARE)
    if (coarseness <= TOLERATED || (flyTowards && world.zones.length > 1) || memory > memoryMB * MB) return []
    const needed = memory + planDetail(items, Infinity).memory / ROOM_SHARE
    const message =
      `At ${placeOf(position)} in "${zone.id}", full detail on a screen ${SCREEN_HEIGHT} pixels high needs ${formatBytes(needed)}, and ${budget}. ` +
      `So a texel is up to ${coarseness.toFixed(1)} pixels wide there. Share textures, set "textures": "ktx2", or raise "memoryMB".`
    const finding: Finding = { code: 'reduced-detail', severity: 'warning', zone: zone.id, position, message }
    return [{ finding, coarseness }]
  })
  return found
    .sort((a, b) => b.coarseness - a.coarseness)
    .slice(0, MOST_FINDINGS)
    .map(({ finding }) => finding)
}
