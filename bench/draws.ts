import { join } from 'node:path'
import { build } from 'vite'
import { ZONE_SIZE } from './app/layout.ts'
import { COUNTERS } from './counters.ts'
import { OUT, type Row, SITE, settle, visit, walk } from './harness.ts'
import { heightInPark, park } from './park.ts'
import { percent } from './report.ts'
import { buildSite, compare, SCREEN, type Shot, shootViews, trianglesOf, type View, visitViewer } from './views.ts'

/** In a zone's middle, on a border, and in the next middle. */
const STOPS = [0, ZONE_SIZE / 2, ZONE_SIZE]
const EYE = 1.7

/** Two from the middle, where the least is far away, one from near it, and one from a corner. */
const PARK_VIEWS: View[] = [
  [0, 0, 0, -1],
  [0, 0, 1, 1],
  [30, 20, -1, 0.3],
  [-125, -125, 1, 1],
].map(([x, z, dx, dz]) => {
  const y = heightInPark(x, z) + EYE
  return { stand: [x, y - 1, z], from: [x, y, z], to: [x + dx, y, z + dz] }
})

const drawsAlongRow = (path: string): Promise<number[]> =>
  visit(path, { script: COUNTERS, viewport: SCREEN }, async ({ page }) => {
    const draws: number[] = []
    for (const x of STOPS) {
      if (x > 0) await walk(page, x, 20)
      await settle(page)
      draws.push(await page.evaluate(() => window.counters.draws))
    }
    return draws
  })

async function heavyRow(): Promise<Row> {
  const streamed = await drawsAlongRow('seamwalk.html')
  const tuned = await drawsAlongRow('ordinary.html?tuned&all')
  const worst = Math.max(...streamed.map((count, i) => count / tuned[i]))
  return {
    what: "Three views along the row, against the tuned way's files",
    figure: `${streamed.join(', ')} draws against ${tuned.join(', ')}: at most ${worst.toFixed(2)} times`,
    target: '1.1 times or less',
    holds: worst <= 1.1,
  }
}

async function harbour(): Promise<Row> {
  await build({ logLevel: 'error', build: { outDir: join(SITE, 'demo'), emptyOutDir: true } })
  const options = { script: COUNTERS, viewport: SCREEN, isViewer: true }
  const count = await visit('demo/index.html?ui=0', options, async ({ page }) => {
    await settle(page)
    return page.evaluate(() => window.counters.draws)
  })
  return { what: "The demo's harbour, with shadows", figure: `${count} draws`, target: 'under 200', holds: count < 200 }
}

async function trees(): Promise<Row[]> {
  await (await park(['leaves', 'cards', 'tufts'])).save(join(OUT, 'park/park.glb'))
  buildSite(join(OUT, 'park'), 'park')
  const shotsOf = (query: string): Promise<Shot[]> =>
    visitViewer('park', query, {}, ({ page }) => shootViews(page, PARK_VIEWS))
  const [streamed, whole] = [await shotsOf(''), await shotsOf('stream=off')]
  const shares = streamed.map(({ triangles }, i) => triangles / whole[i].triangles)
  const share = trianglesOf(streamed) / trianglesOf(whole)
  const differing = await compare('park', streamed, whole)
  return [
    {
      what: 'The park: triangles drawn in all views',
      figure: percent(share),
      target: '50% or less',
      holds: share <= 0.5,
    },
    {
      what: 'The park: triangles drawn in each view',
      figure: shares.map(percent).join(', '),
      target: '50% or less',
      holds: Math.max(...shares) <= 0.5,
    },
    {
      what: 'The park: pixels that differ',
      figure: differing.map(percent).join(', '),
      target: 'under 1.5%',
      holds: Math.max(...differing) < 0.015,
    },
  ]
}

export const draws = async (): Promise<Row[]> => [await heavyRow(), await harbour(), ...(await trees())]
