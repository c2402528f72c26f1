import { rmSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build, type Rolldown } from 'vite'
import { seeded } from '../scripts/art/nature.ts'
import { groundAt } from '../scripts/island/land.ts'
import { EXTENT, SQUARE } from '../scripts/island/plan.ts'
import { distance, type Vec3 } from '../src/format/space.ts'
import { openNavigation } from '../src/navigation/index.ts'
import { bake, median, OUT, type Row, SITE, settle, trace, visit } from './harness.ts'
import { namesAt } from './packs.ts'
import { longest, percent } from './report.ts'
import { inCorpus, SCREEN } from './views.ts'
import { writeGrid } from './worlds.ts'

const GRID = { side: 50, from: [-1260, 0, -1240] as Vec3, to: [1210, 0, 640] as Vec3 }
const CENTRE: Vec3 = [SQUARE.x, SQUARE.level, SQUARE.z]
/** Metres from the player. */
const AGENTS = { near: 100, within: 30, far: 1000, beyond: 250 }
const FRAMES = 600

const lengthOf = (route: Vec3[]): number => route.slice(1).reduce((sum, point, i) => sum + distance(route[i], point), 0)

/** Bakes from an empty cache, and times the navmesh's stage within that run. */
async function bakeShare(name: string, source: string, site: string): Promise<Row> {
  const { bakeWorld }: typeof import('../src/bake/bake-world.ts') = await import(resolve('dist/bake/bake-world.js'))
  const cache = join(OUT, `${site}-cache`)
  rmSync(cache, { recursive: true, force: true })
  const times: number[] = []
  const started = performance.now()
  await bakeWorld({ source, cache, onProgress: (stage) => void (stage === 'navmesh' && times.push(performance.now())) })
  const navmesh = (times[times.length - 1] - times[0]) / 1000
  const rest = (performance.now() - started) / 1000 - navmesh
  bake(source, join(SITE, site), cache)
  return {
    what: `The navmesh in a bake of ${name}`,
    figure: `${navmesh.toFixed(1)} s on top of ${rest.toFixed(1)} s, ${percent(navmesh / rest)}`,
    target: '25% or less',
    holds: navmesh <= rest / 4,
  }
}

function longRoute(): Promise<Row[]> {
  return visit(`objects.html?world=grid-${GRID.side}`, { stubDraws: true }, async (here) => {
    await here.page.evaluate(() => window.field.world.navigation().then(() => {}))
    await settle(here.page)
    let route: Vec3[] = []
    const [planning] = await trace(here, async () => {
      route =
        (await here.page.evaluate(
          async ({ from, to }) => (await window.field.world.navigation()).findRoute(from, to),
          GRID,
        )) ?? []
    })
    const ratio = lengthOf(route) / distance(GRID.from, GRID.to)
    const seconds = planning[planning.length - 1].at
    return [
      {
        what: 'A route of 3.1 km across 2,500 zones: the longest task, frames included',
        figure: `${longest(planning).toFixed(1)} ms, in the ${seconds.toFixed(1)} s that it took`,
        target: '5 ms or less',
        holds: longest(planning) <= 5,
      },
      {
        what: 'Its length, against the straight line',
        figure: `${ratio.toFixed(3)} times`,
        target: '1.15 times or less',
        holds: ratio >= 1 && ratio <= 1.15,
      },
    ]
  })
}

/** Seeded places of the island that can be reached from its square. */
async function placesOnIsland(
  count: number,
  [left, top, width, depth]: number[],
  isWanted: (metres: number) => boolean,
): Promise<Vec3[]> {
  const nav = await openNavigation((path) => readFile(join(SITE, 'island', path)))
  const random = seeded(count)
  const places: Vec3[] = []
  while (places.length < count) {
    const [x, z] = [left + random() * width, top + random() * depth]
    const place: Vec3 = [x, groundAt(x, z), z]
    const end = place[1] > 0.5 && isWanted(distance(place, CENTRE)) && (await nav.findRoute(CENTRE, place))?.at(-1)
    if (end) places.push(end)
  }
  nav.dispose()
  return places
}

async function manyAgents(): Promise<Row[]> {
  const { within, beyond } = AGENTS
  const square = [SQUARE.x - within, SQUARE.z - within, 2 * within, 2 * within]
  const near = await placesOnIsland(AGENTS.near, square, (metres) => metres < within)
  const far = await placesOnIsland(200, EXTENT, (metres) => metres > beyond)
  return visit('seamwalk.html?world=island&timed&shadows', { stubDraws: true, viewport: SCREEN }, async (here) => {
    const { page, site } = here
    await page.evaluate((to) => window.seamwalk?.travel(to), CENTRE)
    await settle(page)
    const requests = site.requests.length
    async function measure(): Promise<{ all: number; render: number }> {
      let times: Window['frameTimes'] = []
      const [tasks] = await trace(here, async () => {
        await page.evaluate(() => void window.frameTimes.splice(0))
        await page.waitForFunction((frames) => window.frameTimes.length >= frames, FRAMES, {
          timeout: 120_000,
          polling: 200,
        })
        times = await page.evaluate(() => window.frameTimes)
      })
      return {
        all: tasks.reduce((sum, { ms }) => sum + ms, 0) / times.length,
        render: median(times.map((frame) => frame.render)),
      }
    }
    const without = await measure()
    const started = performance.now()
    await page.evaluate((all) => Promise.all(all.map(([places, count]) => window.setOut(places, count))), [
      [near, AGENTS.near],
      [far, AGENTS.far],
    ] as [Vec3[], number][])
    const secondsToSetOut = (performance.now() - started) / 1000
    const added = (await measure()).all - without.all
    const moving = await page.evaluate(() => window.agentsMoving())
    const sent = await Promise.all(site.requests.slice(requests).map(({ file }) => namesAt(join(SITE, file))))
    const others = sent.flat().filter((file) => !/\.(nav|js)$/.test(file)).length
    return [
      {
        what: '100 agents in the harbour and 1,000 far away: main-thread time in a frame, planning included',
        figure: `${added.toFixed(1)} ms, ${(added / without.render).toFixed(2)} times the ${without.render.toFixed(1)} ms of \`renderer.render\`; ${moving} moving`,
        target: '1 time or less',
        holds: added <= without.render,
      },
      { what: 'Until all 1,100 had set out', figure: `${secondsToSetOut.toFixed(0)} s` },
      { what: 'Models and colliders fetched for them', figure: String(others), target: 'none', holds: others === 0 },
    ]
  })
}

async function script(): Promise<Row> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    build: {
      write: false,
      rolldownOptions: {
        input: 'dist/features/navigation/navigation.js',
        preserveEntrySignatures: 'strict',
        external: ['three'],
      },
    },
  })) as Rolldown.RolldownOutput
  const kB = gzipSync(output[0].code).length / 1024
  return { what: 'Its script, gzipped', figure: `${kB.toFixed(0)} kB`, target: '40 kB or less', holds: kB <= 40 }
}

export async function navigation(): Promise<Row[]> {
  const grid = join(OUT, `grid-${GRID.side}`)
  await writeGrid(grid, GRID.side)
  const bakes = [
    await bakeShare('zdm2', inCorpus('levels/zdm2'), 'zdm2-world'),
    await bakeShare('Bistro', inCorpus('worlds/bistro'), 'bistro-world'),
    await bakeShare('the island', 'zones', 'island'),
    await bakeShare('2,500 small zones', grid, `grid-${GRID.side}`),
  ]
  return [...(await longRoute()), ...(await manyAgents()), ...bakes, await script()]
}
