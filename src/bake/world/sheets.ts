import { setImmediate as nextTask } from 'node:timers/promises'
import { FACES } from '../../format/cube.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { BakeContext } from '../bake-files.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { Cache } from '../cache.ts'
import { digest } from '../file-store.ts'
import { forEachLimited } from '../for-each-limited.ts'
import { beginStage } from '../progress.ts'
import type { SkyJob } from '../sky/bake-sky.ts'
import type { SkyScene } from '../sky/capture.ts'
import { type GroupTree, isNear, type Outlook, writeParts } from '../sky/distant-parts.ts'
import { showsChange } from '../sky/face-depth.ts'
import type { BakedGroups } from './groups.ts'
import { writeZoneList, type ZoneList } from './sky-changes.ts'
import { clustersOf } from './spatial-groups.ts'

export interface SheetsInput {
  /** By the id of their regions. */
  outlooks: ReadonlyMap<string, Outlook>
  zones: readonly BakedZone[]
  trees: BakedGroups['trees']
}

export interface Sheets {
  /** By the id of their regions. */
  assets: Map<string, AssetRef | null>
  facesCaptured: number
}

/** `key` is its sheet's in the cache. */
type Capture = SkyJob & { key: string }

const JOBS_A_TASK = 16
/** With fewer faces to capture, starting threads takes longer than they do. */
const WORTH_THREADS = 250
/** A dev server answers requests after each so many regions. */
const REGIONS_A_TURN = 64

export const sheetKey = (region: string, layer: string | undefined): string => JSON.stringify([region, layer])

const hashOf = (outlook: Outlook): string => digest(JSON.stringify(outlook))

/** The faces of a sheet's last capture in which no change can be seen. */
function facesToKeep(key: string, outlook: Outlook, list: ZoneList, { skies, store }: Cache): SkyJob['kept'] {
  const last = skies.get(key)
  const changes = last?.outlook === hashOf(outlook) ? list.changesSince(last.zones) : null
  if (!last || !changes) return []
  const distant = changes.filter((zone) => !isNear(outlook, zone))
  return last.faces.map((captured, i) =>
    showsChange({ ...outlook, store, face: FACES[i] }, captured.depth, distant) ? undefined : captured,
  )
}

const facesToCapture = ({ kept }: SkyJob): number => FACES.length - kept.filter(Boolean).length

/** Brings up to date the cached sheets in which nothing has changed, and returns all others. */
async function findCaptures(
  layer: string | undefined,
  outlooks: SheetsInput['outlooks'],
  list: ZoneList,
  cache: Cache,
): Promise<Capture[]> {
  const captures: Capture[] = []
  for (const [i, [region, outlook]] of [...outlooks].entries()) {
    if (i % REGIONS_A_TURN === REGIONS_A_TURN - 1) await nextTask()
    const key = sheetKey(region, layer)
    const capture = { key, outlook, kept: facesToKeep(key, outlook, list, cache) }
    const last = cache.skies.get(key)
    if (!last || facesToCapture(capture) > 0) captures.push(capture)
    else if (last.zones !== list.file) cache.skies.set(key, { ...last, zones: list.file })
  }
  return captures
}

function writeScene(layer: string | undefined, trees: SheetsInput['trees'], { store }: Cache): SkyScene {
  const occluders = layer === undefined ? undefined : trees.get(undefined)
  return {
    shown: writeParts(trees.get(layer) as GroupTree, store),
    occluders: occluders && writeParts(occluders, store),
  }
}

/** Bakes one layer's sheet for each region, keeping each face in which no change can be seen. */
export async function bakeSheets(
  layer: string | undefined,
  { outlooks, zones, trees }: SheetsInput,
  { cache, run, onProgress }: BakeContext,
): Promise<Sheets> {
  const list = writeZoneList(zones, layer, cache.store)
  const captures = await findCaptures(layer, outlooks, list, cache)
  const facesCaptured = captures.reduce((sum, capture) => sum + facesToCapture(capture), 0)
  if (captures.length > 0) {
    const task = { store: cache.store.folder, scene: writeScene(layer, trees, cache), isOfLayer: layer !== undefined }
    const advance = beginStage('skybox', captures.length, onProgress)
    // Regions that lie together see the same groups.
    const batches = clustersOf(captures, ({ outlook }) => outlook.area, JOBS_A_TASK)
    await forEachLimited(batches, async ({ members: jobs }) => {
      const skies = await run('bakeSkies', { ...task, jobs }, facesCaptured >= WORTH_THREADS)
      for (const [i, { key, outlook }] of jobs.entries()) {
        cache.skies.set(key, { ...skies[i], outlook: hashOf(outlook), zones: list.file })
      }
      advance(jobs.length)
    })
  }
  const assetOf = (region: string): AssetRef | null => cache.skies.get(sheetKey(region, layer))?.asset ?? null
  return { assets: new Map([...outlooks.keys()].map((region) => [region, assetOf(region)])), facesCaptured }
}
