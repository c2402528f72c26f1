// The same worlds on three's WebGPURenderer.
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { build } from 'vite'
import { groundAt } from '../scripts/island/land.ts'
import { ZONES } from '../scripts/island/plan.ts'
import type { Vec3 } from '../src/format/space.ts'
import { AIR_VIEWS } from './air.ts'
import { ZONE_SIZE } from './app/layout.ts'
import { COUNTERS, type Counters } from './counters.ts'
import { bake, inTurns, MB, median, type Row, SITE, settle, trace, visit, walk } from './harness.ts'
import { STREET_VIEWS } from './real-worlds.ts'
import { longest, percent } from './report.ts'
import { rowOfKinds } from './row-of-kinds.ts'
import { buildSite, compare, inCorpus, type Shot, shootViews, type View, visitViewer } from './views.ts'

const BUDGET_MB = 256
const HARBOUR: View = { stand: [-98, 2, 207], from: [-98, 5, 225], to: [-95, 3, 170] }
const ISLAND_WALK = ['forest', 'ruins', 'harbour']
  .flatMap((zone) => ZONES.filter(({ id }) => id === zone))
  .map(({ at: [x, z] }): Vec3 => [x, groundAt(x, z), z])

const mostMBOf = (page: Page): Promise<number> =>
  page.evaluate(() => window.counters.mostBytes).then((bytes) => bytes / MB)

const budgetRow = (what: string, mostMB: number): Row => ({
  what: `${what} at ${BUDGET_MB} MB: the most on the GPU`,
  figure: `${mostMB.toFixed(0)} MB`,
  target: `${BUDGET_MB} MB or less`,
  holds: mostMB <= BUDGET_MB,
})

/** The share of pixels in which the two renderers differ in each view, and the most that WebGPU held. */
async function compareRenderers(
  site: string,
  query: string,
  views: readonly View[],
): Promise<{ shares: number[]; mostMB: number }> {
  const look = (renderer: string): Promise<{ shots: Shot[]; mostMB: number }> =>
    visitViewer(site, `${query}&memoryMB=${BUDGET_MB}&renderer=${renderer}`, {}, async ({ page }) => ({
      shots: await shootViews(page, views),
      mostMB: await mostMBOf(page),
    }))
  const [webgl, { shots, mostMB }] = [await look('webgl'), await look('webgpu')]
  return { shares: await compare(`webgpu-${site}-${query.replace(/\W/g, '-')}`, shots, webgl.shots), mostMB }
}

function pictureRow(where: string, shares: number[]): Row {
  const worst = Math.max(...shares)
  const figure = shares.length > 1 ? `${percent(worst)} in the worst of ${shares.length} views` : percent(worst)
  return { what: `Pixels that differ from WebGLRenderer's: ${where}`, figure, target: 'under 3%', holds: worst < 0.03 }
}

export async function webgpuPictures(): Promise<Row[]> {
  buildSite(inCorpus('worlds/bistro'), 'bistro')
  buildSite(inCorpus('levels/fantasy-game-inn'), 'inn')
  buildSite('zones', 'island')
  const bistro = await compareRenderers('bistro', '', STREET_VIEWS)
  const island = await compareRenderers('island', 'quality=high', [HARBOUR, ...AIR_VIEWS])
  const ownInn = await compareRenderers('island', 'zone=inn', [{}])
  const otherInn = await compareRenderers('inn', '', [{}])
  return [
    pictureRow('Bistro', bistro.shares),
    pictureRow('the harbour, with shadows', island.shares.slice(0, 1)),
    pictureRow('the island from the air', island.shares.slice(1)),
    pictureRow("the island's inn, and fantasy-game-inn", [...ownInn.shares, ...otherInn.shares]),
    budgetRow('Bistro', bistro.mostMB),
  ]
}

/** Counts what is built once a page has settled. */
async function buildsRow(what: string, page: Page, walkIt: () => Promise<unknown>): Promise<Row> {
  const built = (): Promise<Counters['built']> => settle(page).then(() => page.evaluate(() => window.counters.built))
  const before = await built()
  await walkIt()
  const after = await built()
  const since = (key: keyof Counters['built']): number => after[key] - before[key]
  return {
    what: `Builds of nodes and pipelines: ${what}`,
    figure: `${before.nodes} and ${before.pipelines} until settled; then ${since('nodesInFrames')} and ${since('pipelinesInFrames')} in frames, of ${since('nodes')} and ${since('pipelines')}`,
    target: 'none in frames',
    holds: since('nodesInFrames') + since('pipelinesInFrames') === 0,
  }
}

async function walkTheIsland(page: Page): Promise<void> {
  for (const to of ISLAND_WALK) {
    const result = await page.evaluate((place) => window.seamwalk?.goTo(place, { speed: 20 }), to)
    if (result !== 'arrived') throw new Error(`The walk to ${to} ended as "${result}".`)
  }
}

export async function webgpuBuilds(): Promise<Row[]> {
  for (const [name, model] of Object.entries(await rowOfKinds())) await model.save(join(SITE, 'kinds-source', name))
  bake(join(SITE, 'kinds-source'), join(SITE, 'kinds'))
  await build({ logLevel: 'error', build: { outDir: join(SITE, 'demo'), emptyOutDir: true } })
  const kinds = await visit('seamwalk.html?world=kinds&shadows&renderer=webgpu', { script: COUNTERS }, ({ page }) =>
    buildsRow('the row of many kinds, with shadows', page, () => walk(page, 4 * ZONE_SIZE, 20)),
  )
  const demo = `demo/index.html?ui=0&memoryMB=${BUDGET_MB}&renderer=webgpu`
  const island = await visit(demo, { script: COUNTERS, isViewer: true }, async ({ page }) => [
    await buildsRow('the demo, with shadows', page, () => walkTheIsland(page)),
    budgetRow('The demo', await mostMBOf(page)),
  ])
  return [kinds, ...island]
}

const longestOnWalk = (page: string): Promise<number> =>
  visit(`${page}.html?renderer=webgpu`, {}, async (here) => {
    await settle(here.page)
    const [tasks] = await trace(here, () => walk(here.page, 3 * ZONE_SIZE, 10).then(() => settle(here.page)))
    return longest(tasks)
  })

export async function webgpuHitch(): Promise<Row[]> {
  const runs = await inTurns({ ours: () => longestOnWalk('seamwalk'), theirs: () => longestOnWalk('ordinary') })
  const [ours, theirs] = [median(runs.ours), median(runs.theirs)]
  return [
    { what: 'Longest task: Seamwalk', figure: `${ours.toFixed(1)} ms` },
    {
      what: 'Longest task: the ordinary way',
      figure: `${theirs.toFixed(1)} ms, ${(theirs / ours).toFixed(1)} times Seamwalk's`,
      target: '10 times or more',
      holds: theirs / ours >= 10,
    },
  ]
}
