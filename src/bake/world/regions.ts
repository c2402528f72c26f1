import { createBoxTree } from '../../format/box-tree.ts'
import { areaOf, zonesNear } from '../../format/distant-view.ts'
import type { AssetRef, Region } from '../../format/manifest.ts'
import { type Box, centreOf, distanceXZ, union, type Vec3, widthOf } from '../../format/space.ts'
import type { BakeContext } from '../bake-files.ts'
import type { Sky, SkyJob, SkyTask } from '../sky/bake-sky.ts'
import type { DistantZone, FaceCapture } from '../sky/capture.ts'
import { FACES } from '../sky/cube.ts'
import { highestIn } from '../zone/height-grid.ts'
import type { LinkedZone } from './neighbours.ts'
import type { SkyCache } from './sky-cache.ts'

/** How one region gets its sky. */
interface SkyPlan {
  region: Omit<Region, 'sky'>
  job: SkyJob
  /** The last bake's sky, if all its faces are reusable. */
  previous?: Sky
  /** Unset until it is known. */
  sky?: Sky
}

/** A region's side, as a share of the horizon. Smaller regions mean less parallax and more skies. */
const REGION_SHARE = 1 / 3
/** The eye is this far above the ground: from a little higher up, less is hidden that the region's edge can see. */
const EYE_HEIGHT = 4
const JOBS_A_TASK = 16
/** The number of a zone that the last bake had, and this one has not. */
const GONE = -1
const NO_SKY: Sky = { asset: null, faces: [] }

/** Squares that cover every trigger. A large zone gets large ones, so there are a few for each zone at most. */
function coverWithRegions(zones: readonly LinkedZone[], horizon: number): Omit<Region, 'sky'>[] {
  const regions = new Map<string, Omit<Region, 'sky'>>()
  for (const { triggerBounds } of zones) {
    const level = Math.max(0, Math.floor(Math.log2(widthOf(triggerBounds) / (horizon * REGION_SHARE * 2))))
    const size = horizon * REGION_SHARE * 2 ** level
    // Centred on the origin, where so many worlds put their start or lay a row of zones.
    const { min, max } = triggerBounds
    for (let x = Math.round(min[0] / size); x <= Math.round(max[0] / size); x++) {
      for (let z = Math.round(min[2] / size); z <= Math.round(max[2] / size); z++) {
        const id = `${level}/${x}_${z}`
        regions.set(id, {
          id,
          box: { min: [(x - 0.5) * size, 0, (z - 0.5) * size], max: [(x + 0.5) * size, 0, (z + 0.5) * size] },
        })
      }
    }
  }
  return [...regions.values()]
}

/** A region, with what all its sheets have in common. */
interface Outlook {
  region: Omit<Region, 'sky'>
  eye: Vec3
  /** The zones that are drawn as geometry from it. */
  near: Set<string>
}

interface Sheets {
  /** One for each outlook. */
  assets: (AssetRef | null)[]
  facesCaptured: number
}

/** Lays regions over the world and bakes their skies: one sheet for the zones of no layer, and one for each layer. */
export async function bakeRegions(
  zones: readonly LinkedZone[],
  horizon: number,
  context: BakeContext,
): Promise<{ regions: Region[]; facesCaptured: number }> {
  const search = createBoxTree(zones, (zone) => union([zone.bounds, zone.triggerBounds])).near
  const outlooks = coverWithRegions(zones, horizon).map((region): Outlook => {
    const area = areaOf(region)
    const around = search(area, horizon)
    return { region, eye: eyeOf(region.box, around), near: zonesNear(area, horizon, around) }
  })
  const regions = outlooks.map(({ region, eye }): Region => ({ ...region, eye: eye[1], sky: null }))
  const drawn = zones.filter((zone) => zone.captureMesh)
  const layers = new Set(drawn.map(({ layer }) => layer))
  for (const layer of context.cache.skies.keys()) if (!layers.has(layer)) context.cache.skies.delete(layer)

  let facesCaptured = 0
  for (const layer of layers) {
    const sheets = await bakeSheets(layer, drawn, outlooks, context)
    facesCaptured += sheets.facesCaptured
    for (const [i, asset] of sheets.assets.entries()) {
      if (layer === undefined) regions[i].sky = asset
      else if (asset) regions[i].layerSkies = [...(regions[i].layerSkies ?? []), { layer, asset }]
    }
  }
  return { regions, facesCaptured }
}

/** Bakes one layer's sheet for each region, keeping each face in which nothing has changed. */
async function bakeSheets(
  layer: string | undefined,
  all: readonly LinkedZone[],
  outlooks: readonly Outlook[],
  context: BakeContext,
): Promise<Sheets> {
  const { cache } = context
  const earlier = cache.skies.get(layer) ?? { zones: [], skies: {} }
  // Another layer may be off, so it hides nothing.
  const zones = all.filter((zone) => zone.layer === layer || zone.layer === undefined)
  const distantZones = zones.map(
    ({ captureMesh, bounds, layer: own }, number): DistantZone => ({
      number,
      captureMesh: captureMesh as string,
      bounds,
      isOccluder: own !== layer || undefined,
    }),
  )
  const ownZones = zones.filter((zone) => zone.layer === layer)
  const numbers = new Map(zones.map(({ id }, number) => [id, number]))
  const { added, renumber } = compareWithCache(distantZones, earlier)

  const plans = outlooks.map(({ region, eye, near: nearIds }): SkyPlan => {
    const near = [...nearIds].flatMap((id) => numbers.get(id) ?? [])
    const last = earlier.skies[region.id]
    const reusable = last?.eye === String(eye) ? reusableFaces(last, new Set(near), renumber) : []
    const job = { eye, radius: widthOf(areaOf(region)) / 2, near, reusable }
    const faces = reusable.flatMap((face) => face ?? [])
    const previous = faces.length === FACES.length ? { asset: last.asset, faces } : undefined
    if (ownZones.every(({ id }) => nearIds.has(id))) return { region, job, sky: NO_SKY }
    return { region, job, previous, sky: added.length === 0 ? previous : undefined }
  })

  const unknown = plans.filter((plan) => !plan.sky)
  const facesCaptured = await captureSkies(unknown, distantZones, { added, isOfLayer: layer !== undefined }, context)
  const skies: SkyCache['skies'] = {}
  for (const { region, job, sky } of plans) {
    skies[region.id] = { ...(sky as Sky), eye: String(job.eye), near: Int32Array.from(job.near) }
  }
  cache.skies.set(layer, { zones: distantZones.map(keyOf), skies })
  return { assets: plans.map(({ sky }) => sky?.asset ?? null), facesCaptured }
}

const keyOf = ({ captureMesh, isOccluder }: DistantZone): string =>
  isOccluder ? `occluder ${captureMesh}` : captureMesh

/** Turns the last bake's numbers of zones into this one's. */
type Renumber = (numbers: Int32Array) => Int32Array

/** `added` are the numbers of the zones that are new or have changed since the last bake. */
function compareWithCache(zones: readonly DistantZone[], cache: SkyCache): { added: number[]; renumber: Renumber } {
  const before = new Set(cache.zones)
  const now = new Map(zones.map((zone) => [keyOf(zone), zone.number]))
  const newNumbers = cache.zones.map((key) => now.get(key) ?? GONE)
  return {
    added: zones.filter((zone) => !before.has(keyOf(zone))).map(({ number }) => number),
    renumber: (numbers) => numbers.map((number) => newNumbers[number]),
  }
}

/** Over the region's highest ground, since what a capture hides shows as a hole to anyone who stands above it. */
function eyeOf(box: Box, around: readonly LinkedZone[]): Vec3 {
  const below = around.filter((zone) => distanceXZ(box, zone.triggerBounds) === 0)
  const startHeights = below.map((zone) => zone.start.position[1]).sort((a, b) => a - b)
  const medianStart = startHeights[startHeights.length >> 1] ?? 0
  const highest = Math.max(medianStart, ...below.map((zone) => highestIn(box, zone)))
  const [x, , z] = centreOf(box)
  return [x, Math.round(highest) + EYE_HEIGHT, z]
}

/** The faces of a region's last sky that show no zone which is now gone or near. */
function reusableFaces(
  last: SkyCache['skies'][string],
  near: ReadonlySet<number>,
  renumber: Renumber,
): (FaceCapture | undefined)[] {
  // A zone that was near and is now distant might show in any face.
  const hasReceded = renumber(last.near).some((zone) => zone !== GONE && !near.has(zone))
  if (hasReceded) return []
  return last.faces.map((face) => {
    const shown = renumber(face.shown)
    return shown.every((zone) => zone !== GONE && !near.has(zone)) ? { ...face, shown } : undefined
  })
}

/** Sets the sky of each plan, and returns how many faces were captured. */
async function captureSkies(
  plans: readonly SkyPlan[],
  distantZones: readonly DistantZone[],
  given: Pick<SkyTask, 'added' | 'isOfLayer'>,
  { cache: { store }, run, onProgress }: BakeContext,
): Promise<number> {
  if (plans.length === 0) return 0
  const task = { store: store.folder, distantZones: store.put(JSON.stringify(distantZones), 'zones'), ...given }
  const inThread = plans.filter(({ previous }) => !previous).length > JOBS_A_TASK * 3
  const batches: SkyPlan[][] = []
  for (let i = 0; i < plans.length; i += JOBS_A_TASK) batches.push(plans.slice(i, i + JOBS_A_TASK))
  let done = 0
  let captured = 0
  onProgress?.('skybox', 0, plans.length)
  await Promise.all(
    batches.map(async (batch) => {
      const results = await run('bakeSkies', { ...task, jobs: batch.map(({ job }) => job) }, inThread)
      for (const [i, result] of results.entries()) {
        batch[i].sky = result.sky ?? batch[i].previous
        captured += result.captured
      }
      done += batch.length
      onProgress?.('skybox', done, plans.length)
    }),
  )
  return captured
}
