import { areaOf, zonesNear } from '../../format/distant-view.ts'
import type { Region } from '../../format/manifest.ts'
import { centreOf, distanceXZ, union, widthOf } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { Sky, SkyJob } from '../sky/bake-sky.ts'
import type { Landmark } from '../sky/capture.ts'
import { FACES } from '../sky/cube.ts'
import type { Runner } from '../tasks.ts'
import { highestIn } from '../zone/relief.ts'
import { indexBoxes } from './box-index.ts'
import type { LinkedZone } from './neighbours.ts'

/** What one bake tells the next about its skies. */
export interface SkyMemory {
  /** The outlines of all landmarks. The skies name them by their numbers in this list. */
  outlines: string[]
  /** By region id. `near` are the landmarks that were left out of it. */
  skies: Record<string, Sky & { eye: string; near: Int32Array }>
}

/** A region's side, as a share of the horizon. Smaller regions mean less parallax and more skies. */
const REGION_SHARE = 1 / 3
/** The eye is this far above the ground: from a little higher up, less is hidden that the region's edge can see. */
const EYE_HEIGHT = 4
const JOBS_A_TASK = 16
/** The number of a landmark that the last bake had, and this one has not. */
const GONE = -1
const NO_SKY: Sky = { asset: null, faces: [] }

/** Squares that cover every trigger. A large zone gets large ones, so there are a few for each zone at most. */
function coverWithRegions(zones: readonly LinkedZone[], horizon: number): Omit<Region, 'sky'>[] {
  const regions = new Map<string, Omit<Region, 'sky'>>()
  for (const { triggerBounds } of zones) {
    const level = Math.max(0, Math.floor(Math.log2(widthOf(triggerBounds) / (horizon * REGION_SHARE * 2))))
    const size = horizon * REGION_SHARE * 2 ** level
    // Centred on the origin, where so many worlds put their start or lay a row of zones.
    const [x0, x1, z0, z1] = [
      triggerBounds.min[0],
      triggerBounds.max[0],
      triggerBounds.min[2],
      triggerBounds.max[2],
    ].map((value) => Math.round(value / size))
    for (let x = x0; x <= x1; x++) {
      for (let z = z0; z <= z1; z++) {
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

export interface RegionOptions {
  horizon: number
  store: FileStore
  run: Runner
  memory: SkyMemory
  onProgress(done: number, total: number): void
}

/** Lays regions over the world and bakes their skies, keeping each face in which nothing has changed. */
export async function bakeRegions(
  zones: readonly LinkedZone[],
  { horizon, store, run, memory, onProgress }: RegionOptions,
): Promise<{ regions: Region[]; memory: SkyMemory; captured: number }> {
  const search = indexBoxes(zones, (zone) => union([zone.bounds, zone.triggerBounds]))
  const drawn = zones.filter((zone) => zone.outline)
  const landmarks = drawn.map(
    ({ outline, bounds }, number): Landmark => ({ number, outline: outline as string, bounds }),
  )
  const numbers = new Map(drawn.map(({ id }, index) => [id, index]))
  const [before, now] = [new Set(memory.outlines), new Map(landmarks.map(({ outline, number }) => [outline, number]))]
  const fresh = landmarks.flatMap(({ outline, number }) => (before.has(outline) ? [] : [number]))
  const moved = memory.outlines.map((outline) => now.get(outline) ?? GONE)
  const renumbered = (old: Int32Array): Int32Array => old.map((number) => moved[number])

  const plans = coverWithRegions(zones, horizon).map((region) => {
    const area = areaOf(region)
    const around = search(area, horizon)
    const near = [...zonesNear(area, horizon, around)].flatMap((id) => numbers.get(id) ?? [])
    const below = around.filter((zone) => distanceXZ(region.box, zone.triggerBounds) === 0)
    const heights = below.map((zone) => zone.start.position[1]).sort((a, b) => a - b)
    const eye = centreOf(region.box)
    // From the highest ground, since what a capture hides shows as a hole to anyone who stands above it.
    const highest = Math.max(heights[heights.length >> 1] ?? 0, ...below.map((zone) => highestIn(region.box, zone)))
    eye[1] = Math.round(highest) + EYE_HEIGHT

    const left = new Set(near)
    const last = memory.skies[region.id]
    const isAlike = last?.eye === String(eye) && renumbered(last.near).every((each) => each === GONE || left.has(each))
    const standing = (isAlike ? last.faces : [])
      .map((face) => ({ ...face, shown: renumbered(face.shown) }))
      .map((face) => (face.shown.every((each) => each !== GONE && !left.has(each)) ? face : undefined))
    const job: SkyJob = { eye, radius: widthOf(area) / 2, near, standing }
    const faces = standing.flatMap((face) => face ?? [])
    const previous: Sky | undefined = faces.length === FACES.length ? { asset: last.asset, faces } : undefined
    const sky = near.length === landmarks.length ? NO_SKY : fresh.length === 0 ? previous : undefined
    return { region, job, previous, sky }
  })

  const open = plans.filter((plan) => !plan.sky)
  const batches = Array.from({ length: Math.ceil(open.length / JOBS_A_TASK) }, (_, i) =>
    open.slice(i * JOBS_A_TASK, (i + 1) * JOBS_A_TASK),
  )
  const heavy = open.filter(({ previous }) => !previous).length > JOBS_A_TASK * 3
  const task = { store: store.folder, landmarks: store.put(JSON.stringify(landmarks), 'landmarks'), fresh }
  let [done, captured] = [0, 0]
  if (open.length > 0) onProgress(0, open.length)
  await Promise.all(
    batches.map(async (batch) => {
      const results = await run('bakeSkies', { ...task, jobs: batch.map(({ job }) => job) }, heavy)
      for (const [i, result] of results.entries()) {
        batch[i].sky = result.sky ?? batch[i].previous
        captured += result.captured
      }
      done += batch.length
      onProgress(done, open.length)
    }),
  )
  return {
    regions: plans.map(({ region, sky }) => ({ ...region, sky: sky?.asset ?? null })),
    memory: {
      outlines: landmarks.map(({ outline }) => outline),
      skies: Object.fromEntries(
        plans.map(({ region, job, sky }) => [
          region.id,
          { ...(sky as Sky), eye: String(job.eye), near: Int32Array.from(job.near) },
        ]),
      ),
    },
    captured,
  }
}
