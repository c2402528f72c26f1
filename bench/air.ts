import { join } from 'node:path'
import { OUT, type Row } from './harness.ts'
import { percent } from './report.ts'
import { buildSite, compare, type Shot, shootViews, type View, visitViewer } from './views.ts'
import { writeGrid } from './worlds.ts'

const HEIGHT = 300
/** Straight down, at a slant, and towards the horizon. */
export const AIR_VIEWS: View[] = [
  { from: [0, HEIGHT, 0], to: [0, 0, -1] },
  { from: [0, HEIGHT, 0], to: [300, 0, 0] },
  { from: [0, HEIGHT, 0], to: [-600, 0, -600] },
]

const shotsOf = (name: string, query = ''): Promise<Shot[]> =>
  visitViewer(name, query, {}, ({ page }) => shootViews(page, AIR_VIEWS))
const mostDraws = (shots: Shot[]): number => Math.max(...shots.map(({ draws }) => draws))

async function rowOf(what: string, name: string): Promise<Row> {
  const shots = await shotsOf(name)
  const worst = Math.max(...(await compare(`air-${name}`, shots, await shotsOf(name, 'stream=off'))))
  const figure = `${percent(worst)} of pixels differ, in ${mostDraws(shots)} draws`
  return { what, figure, target: 'under 3%, in under 300', holds: worst < 0.03 && mostDraws(shots) < 300 }
}

export async function air(): Promise<Row[]> {
  buildSite('zones', 'island')
  for (const side of [20, 50]) {
    await writeGrid(join(OUT, `town-${side}`), side, { withProps: true })
    buildSite(join(OUT, `town-${side}`), `town-${side}`)
  }
  const large = mostDraws(await shotsOf('town-50'))
  return [
    await rowOf('The island', 'island'),
    await rowOf('400 zones with props', 'town-20'),
    { what: '2,500 such zones', figure: `${large} draws`, target: 'under 300', holds: large < 300 },
  ]
}
