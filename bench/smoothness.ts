import { writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { ZONE_SIZE } from './app/layout.ts'
import { inTurns, LINE, median, type Row, settle, type Task, trace, visit, walk } from './harness.ts'
import { plotTasks } from './plot.ts'
import { longest } from './report.ts'

/** From the middle of the first zone, over three borders. */
const WALK = 3 * ZONE_SIZE
/** As long as the walk takes, since the longest task of a longer time is longer. */
const STANDING_MS = 24_000

const ms = (value: number): string => `${value.toFixed(1)} ms`

const traceWalk = (path: string, stand = false): Promise<{ still: Task[]; walking: Task[] }> =>
  visit(path, {}, async (here) => {
    await settle(here.page)
    const [still, walking] = await trace(
      here,
      () => sleep(stand ? STANDING_MS : 0),
      () => walk(here.page, WALK, 10).then(() => settle(here.page)),
    )
    return { still, walking }
  })

export async function hitch(): Promise<Row[]> {
  const runs = await inTurns({
    seamwalk: () => traceWalk('seamwalk.html', true),
    shadows: () => traceWalk('seamwalk.html?shadows'),
    ordinary: () => traceWalk('ordinary.html'),
    tuned: () => traceWalk('ordinary.html?tuned'),
    tiles: () => traceWalk('tiles.html'),
  })
  const middle = (name: keyof typeof runs): Task[] =>
    runs[name].map(({ walking }) => walking).sort((a, b) => longest(a) - longest(b))[runs[name].length >> 1]
  const [ours, ordinary, tiles] = [middle('seamwalk'), middle('ordinary'), middle('tiles')]
  writeFileSync(
    'docs/images/tasks.svg',
    plotTasks({ 'The ordinary way': ordinary, '3d-tiles-renderer': tiles, Seamwalk: ours }),
  )
  const versus = (name: string, theirs: Task[], least: number): Row => {
    const ratio = longest(theirs) / longest(ours)
    return {
      what: `Longest task: ${name}`,
      figure: `${ms(longest(theirs))}, ${ratio.toFixed(1)} times Seamwalk's`,
      target: `${least} times or more`,
      holds: ratio >= least,
    }
  }
  const still = median(runs.seamwalk.map((run) => longest(run.still)))
  const overStill = longest(ours) / still
  return [
    { what: 'Longest task: Seamwalk, standing still', figure: ms(still) },
    {
      what: 'Longest task: Seamwalk',
      figure: `${ms(longest(ours))}, ${overStill.toFixed(2)} times that`,
      target: '1.3 times or less',
      holds: overStill <= 1.3,
    },
    { what: 'Longest task: Seamwalk, with shadows', figure: ms(longest(middle('shadows'))) },
    versus('the ordinary way', ordinary, 40),
    versus('the tuned way', middle('tuned'), 5),
    versus('3d-tiles-renderer', tiles, 5),
  ]
}

export async function waiting(): Promise<Row[]> {
  const start = (path: string, walks = false): Promise<{ first: number; held: number }> =>
    visit(path, { line: LINE }, async ({ page }) => {
      if (walks) await walk(page, WALK, 6)
      return page.evaluate(() => ({ first: window.firstStepMs / 1000, held: window.heldFrames }))
    })
  const runs = await inTurns({
    ours: () => start('seamwalk.html', true),
    one: () => start('ordinary.html'),
    tuned: () => start('ordinary.html?tuned'),
    all: () => start('ordinary.html?all'),
  })
  const [ours, one, tuned, all] = [runs.ours, runs.one, runs.tuned, runs.all].map((each) =>
    median(each.map(({ first }) => first)),
  )
  const sharp = await visit('seamwalk.html', { line: LINE }, ({ page }) =>
    settle(page).then(() => page.evaluate(() => performance.now() / 1000)),
  )
  const held = Math.max(...runs.ours.map((run) => run.held))
  return [
    {
      what: 'First step at 20 Mbit/s: Seamwalk, with coarse meshes and 32 px textures',
      figure: `${ours.toFixed(1)} s`,
      target: 'no later than the next line',
      holds: ours <= one,
    },
    { what: 'First step at 20 Mbit/s: the ordinary way', figure: `${one.toFixed(1)} s` },
    { what: 'First step at 20 Mbit/s: the tuned way', figure: `${tuned.toFixed(1)} s` },
    { what: 'Seamwalk has all the detail that its screen shows, and its neighbour', figure: `${sharp.toFixed(1)} s` },
    { what: 'First step at 20 Mbit/s: everything up front', figure: `${all.toFixed(1)} s` },
    { what: 'Frames held at 6 m/s on that line, worst run', figure: String(held), target: '0', holds: held === 0 },
  ]
}
