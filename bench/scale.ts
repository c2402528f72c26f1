import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { bake, heapOf, inTurns, median, OUT, type Row, SITE, settle, trace, visit, walk } from './harness.ts'
import { smallZone, writeGrid } from './worlds.ts'

const SIDES = { small: 15, large: 50 }
const sourceOf = (side: number): string => join(OUT, `grid-${side}`)
const bakeGrid = (side: number): ReturnType<typeof bake> =>
  bake(sourceOf(side), join(SITE, `grid-${side}`), join(OUT, 'grid-cache'))

export async function baking(): Promise<Row[]> {
  for (const side of Object.values(SIDES)) await writeGrid(sourceOf(side), side)
  const changed = join(sourceOf(SIDES.large), '3_3.glb')
  await smallZone(3, 3).save(changed)
  rmSync(join(OUT, 'grid-cache'), { recursive: true, force: true })
  const [small, large] = [bakeGrid(SIDES.small), bakeGrid(SIDES.large)]
  const rebakes: number[] = []
  for (const variant of [1, 2, 0]) {
    await smallZone(3, 3, variant).save(changed)
    rebakes.push(bakeGrid(SIDES.large).seconds)
  }
  const rebake = median(rebakes)
  const costOf = ({ seconds, peakMB }: typeof small, side: number): string =>
    `${seconds.toFixed(0)} s, ${((seconds * 1000) / side ** 2).toFixed(0)} ms a zone; ${peakMB.toFixed(0)} MB at most`
  return [
    { what: 'Baking 225 small zones', figure: costOf(small, SIDES.small) },
    {
      what: 'Baking 2,500 small zones',
      figure: costOf(large, SIDES.large),
      target: '300 s or less',
      holds: large.seconds <= 300,
    },
    {
      what: 'Baking them again after one has changed',
      figure: `${rebake.toFixed(1)} s, ${((100 * rebake) / large.seconds).toFixed(1)}%`,
      target: 'under 10%',
      holds: rebake < large.seconds / 10,
    },
  ]
}

export async function size(): Promise<Row[]> {
  const measure = (side: number): Promise<Record<'fetched' | 'heap' | 'time', number>> =>
    // With draws stubbed both run at the display's rate, so that their times cover as many frames.
    visit(`seamwalk.html?world=grid-${side}`, { stubDraws: true }, async (here) => {
      await settle(here.page)
      const fetched = here.site.requests
        .filter(({ file }) => file.startsWith('grid-'))
        .reduce((sum, { bytes }) => sum + bytes / 1024, 0)
      const { heapMB, buffersMB } = await heapOf(here.page)
      const [tasks] = await trace(here, () => walk(here.page, 100, 10))
      return { fetched, heap: heapMB + buffersMB, time: tasks.reduce((sum, { ms }) => sum + ms, 0) }
    })
  for (const side of Object.values(SIDES)) {
    await writeGrid(sourceOf(side), side)
    bakeGrid(side)
  }
  const runs = await inTurns({ small: () => measure(SIDES.small), large: () => measure(SIDES.large) })
  const lines = [
    ['fetched', 'Data fetched until settled', 'kB'],
    ['heap', 'Heap and arrays', 'MB'],
    ['time', 'Main-thread time of a 100 m walk', 'ms'],
  ] as const
  return lines.map(([key, what, unit]) => {
    const [small, large] = [runs.small, runs.large].map((each) => median(each.map((run) => run[key])))
    const figure = `${small.toFixed(0)} and ${large.toFixed(0)} ${unit}, ${(large / small).toFixed(2)} times`
    return { what: `${what}: 225 and 2,500 zones`, figure, target: '1.25 times or less', holds: large / small <= 1.25 }
  })
}
