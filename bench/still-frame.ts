import type { Vec3 } from '../src/format/space.ts'
import { median, type Row, settle, visit } from './harness.ts'
import { buildSite, inCorpus, SCREEN } from './views.ts'

/** At both ends of Bistro's street, and in its middle. */
const PLACES: Vec3[] = [
  [-42, 0, -0.6],
  [-8, 0, 6],
  [6, 0, -61],
]
const FRAMES = 200

export async function stillFrame(): Promise<Row[]> {
  buildSite(inCorpus('worlds/bistro'), 'bistro')
  const path = 'seamwalk.html?world=bistro/world&memoryMB=256&timed'
  return visit(path, { stubDraws: true, viewport: SCREEN }, async ({ page }) => {
    const rows: Row[] = []
    for (const place of PLACES) {
      await page.evaluate((to) => window.seamwalk?.travel(to), place)
      await settle(page)
      await page.evaluate(() => void window.frameTimes.splice(0))
      await page.waitForFunction((frames) => window.frameTimes.length >= frames, FRAMES, { timeout: 120_000 })
      const times = await page.evaluate(() => window.frameTimes)
      const update = median(times.map((frame) => frame.update))
      const render = median(times.map((frame) => frame.render))
      rows.push({
        what: `\`world.update\` at ${place.join(', ')}`,
        figure: `${update.toFixed(2)} ms, ${(update / render).toFixed(2)} times the ${render.toFixed(2)} ms of \`renderer.render\``,
        target: '0.2 times or less',
        holds: update / render <= 0.2,
      })
    }
    return rows
  })
}
