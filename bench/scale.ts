import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { LIMITS } from '../src/bake/limits.ts'
import { FILES_FOLDER } from '../src/format/manifest.ts'
import { bake, heapOf, inTurns, MB, median, OUT, type Row, SITE, settle, trace, visit, walk } from './harness.ts'
import { smallZone, writeGrid } from './worlds.ts'

const SIDES = { small: 15, large: 50 }
/** 900 and 9,025 zones. */
const TENFOLD = { small: 30, large: 95 }
const CACHE = join(OUT, 'grid-cache')

interface BakeCost {
  zones: number
  seconds: number
  peakMB: number
  rebakeSeconds: number
}

const sourceOf = (name: number | string): string => join(OUT, `grid-${name}`)
const siteOf = (name: number | string): string => join(SITE, `grid-${name}`)
const bakeGrid = (name: number | string, cache = CACHE): ReturnType<typeof bake> =>
  bake(sourceOf(name), siteOf(name), cache)

const withCommas = (count: number): string => count.toLocaleString('en')
const figureOf = ({ zones, seconds, peakMB }: Omit<BakeCost, 'rebakeSeconds'>): string =>
  `${seconds.toFixed(0)} s, ${((seconds * 1000) / zones).toFixed(0)} ms a zone; ${peakMB.toFixed(0)} MB at most`

function ratioRow(what: string, [small, large]: number[], unit: string, most: number, digits = 0): Row {
  const figure = `${small.toFixed(digits)} and ${large.toFixed(digits)} ${unit}, ${(large / small).toFixed(2)} times`
  return { what, figure, target: `${most} times or less`, holds: large / small <= most }
}

/** The grid must not be in the cache. */
async function costOfGrid(side: number): Promise<BakeCost> {
  await writeGrid(sourceOf(side), side)
  const changed = join(sourceOf(side), '3_3.glb')
  await smallZone(3, 3).save(changed)
  rmSync(siteOf(side), { recursive: true, force: true })
  const { seconds, peakMB } = bakeGrid(side)
  const rebakes: number[] = []
  for (const variant of [1, 2, 0]) {
    await smallZone(3, 3, variant).save(changed)
    rebakes.push(bakeGrid(side).seconds)
  }
  return { zones: side ** 2, seconds, peakMB, rebakeSeconds: median(rebakes) }
}

function tenfoldRows(costs: BakeCost[]): Row[] {
  const both = `${costs.map(({ zones }) => withCommas(zones)).join(' and ')} zones`
  const times = costs.map(({ seconds, zones }) => (seconds * 1000) / zones)
  const peaks = costs.map(({ peakMB }) => peakMB)
  const rebakes = costs.map(({ rebakeSeconds }) => rebakeSeconds)
  return [
    ratioRow(`Time for a zone: ${both}`, times, 'ms', 1.25),
    ratioRow(`Peak memory: ${both}`, peaks, 'MB', 1.5),
    ratioRow(`Baking again after one has changed: ${both}`, rebakes, 's', 2, 1),
  ]
}

function filesRow(side: number): Row {
  const { length } = readdirSync(join(siteOf(side), FILES_FOLDER))
  const figure = `${withCommas(length)}, ${(length / side ** 2).toFixed(2)} a zone`
  return {
    what: `Baked files of ${withCommas(side ** 2)} zones`,
    figure,
    target: 'under 20,000',
    holds: length < 20_000,
  }
}

export async function baking(sides = SIDES, tenfold = TENFOLD): Promise<Row[]> {
  rmSync(CACHE, { recursive: true, force: true })
  const [small, large] = [await costOfGrid(sides.small), await costOfGrid(sides.large)]
  return [
    { what: `Baking ${withCommas(small.zones)} small zones`, figure: figureOf(small) },
    {
      what: `Baking ${withCommas(large.zones)} small zones`,
      figure: figureOf(large),
      target: '300 s or less',
      holds: large.seconds <= 300,
    },
    {
      what: 'Baking them again after one has changed',
      figure: `${large.rebakeSeconds.toFixed(1)} s, ${((100 * large.rebakeSeconds) / large.seconds).toFixed(1)}%`,
      target: 'under 10%',
      holds: large.rebakeSeconds < large.seconds / 10,
    },
    ...tenfoldRows([await costOfGrid(tenfold.small), await costOfGrid(tenfold.large)]),
    filesRow(tenfold.large),
  ]
}

/** Opens a grid in its middle, and walks 100 m. With draws stubbed, every grid runs at the display's rate. */
const visitGrid = (name: number | string): Promise<Record<'fetched' | 'heap' | 'time', number>> =>
  visit(`seamwalk.html?world=grid-${name}`, { stubDraws: true }, async (here) => {
    await settle(here.page)
    const fetched = here.site.requests
      .filter(({ file }) => file.startsWith('grid-'))
      .reduce((sum, { bytes }) => sum + bytes / 1024, 0)
    const { heapMB, buffersMB } = await heapOf(here.page)
    const [tasks] = await trace(here, () => walk(here.page, 100, 10))
    return { fetched, heap: heapMB + buffersMB, time: tasks.reduce((sum, { ms }) => sum + ms, 0) }
  })

/** Compares a baked grid with that of 225 zones. */
async function visitRows(name: number | string, zones: number): Promise<Row[]> {
  await writeGrid(sourceOf(SIDES.small), SIDES.small)
  bakeGrid(SIDES.small)
  const runs = await inTurns({ small: () => visitGrid(SIDES.small), large: () => visitGrid(name) })
  const lines = [
    ['fetched', 'Data fetched until settled', 'kB'],
    ['heap', 'Heap and arrays', 'MB'],
    ['time', 'Main-thread time of a 100 m walk', 'ms'],
  ] as const
  return lines.map(([key, what, unit]) => {
    const medians = [runs.small, runs.large].map((each) => median(each.map((run) => run[key])))
    return ratioRow(`${what}: 225 and ${withCommas(zones)} zones`, medians, unit, 1.25)
  })
}

export async function size(): Promise<Row[]> {
  await writeGrid(sourceOf(SIDES.large), SIDES.large)
  bakeGrid(SIDES.large)
  return visitRows(SIDES.large, SIDES.large ** 2)
}

/** The largest square that `zones` fill, and the rest along its southern edge. */
async function writeZones(folder: string, zones: number): Promise<void> {
  const side = Math.floor(Math.sqrt(zones))
  await writeGrid(folder, side)
  for (let i = side ** 2; i < zones; i++) {
    const [column, row] = [(i % side) - (side >> 1), Math.floor(i / side) - (side >> 1)]
    await smallZone(column, row).save(join(folder, `${column}_${row}.glb`))
  }
}

/** As many zones as a world may have. It takes hours, so it runs only when it is named. */
export async function largest(zones: number = LIMITS.zones): Promise<Row[]> {
  if (/old.space|heap.size/.test(process.env.NODE_OPTIONS ?? '')) throw new Error('Unset the heap in NODE_OPTIONS.')
  const name = `of-${zones}`
  const cache = join(OUT, 'largest-cache')
  await writeZones(sourceOf(name), zones)
  await smallZone(3, 3).save(join(sourceOf(name), '3_3.glb'))
  for (const folder of [cache, siteOf(name)]) rmSync(folder, { recursive: true, force: true })
  const first = bakeGrid(name, cache)
  await smallZone(3, 3, 1).save(join(sourceOf(name), '3_3.glb'))
  const again = bakeGrid(name, cache)
  const folder = join(siteOf(name), FILES_FOLDER)
  const files = readdirSync(folder)
  const bytes = files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0)
  return [
    {
      what: `Baking ${withCommas(zones)} small zones with Node's default heap`,
      figure: `${(first.cpuSeconds / 60).toFixed(0)} minutes of CPU time; ${first.peakMB.toFixed(0)} MB at most`,
    },
    {
      what: 'Baking them again after one has changed',
      figure: `${again.cpuSeconds.toFixed(0)} s of CPU time; ${again.peakMB.toFixed(0)} MB at most`,
    },
    { what: 'The baked world', figure: `${withCommas(files.length)} files, ${(bytes / MB).toFixed(0)} MB` },
    ...(await visitRows(name, zones)),
  ]
}
