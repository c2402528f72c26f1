import { writeFileSync } from 'node:fs'
import { difference } from './pictures.ts'
import { test } from './test.ts'

export const EYE = 1.7

/** Stands at each place, and looks along each of its bearings, first streamed and then with everything attached. */
export async function compareWithReference({ page, world }, site, places) {
  const takes = []
  for (const query of ['quality=low&ui=0', 'quality=low&ui=0&stream=off']) {
    await world.open(site, query)
    const shots = []
    for (const [at, ...bearings] of places) {
      const [x, y, z] = (await world.travel(at)).player.position
      for (const [dx, dz] of bearings) {
        const png = await world.picture([x, y + EYE, z], [x + dx * 10, y + EYE + 0.5, z + dz * 10])
        writeFileSync(test.info().outputPath(`${shots.length}-${takes.length ? 'reference' : 'streamed'}.png`), png)
        shots.push({ png, triangles: await page.evaluate(() => window.probe.last.triangles) })
      }
    }
    takes.push(shots)
  }
  const [streamed, reference] = takes
  const shares = await Promise.all(streamed.map(({ png }, i) => difference(png, reference[i].png)))
  const sum = (shots) => shots.reduce((total, { triangles }) => total + triangles, 0)
  const triangles = sum(streamed) / sum(reference)
  console.log(
    `differing: ${shares.map((share) => `${(share * 100).toFixed(2)}%`).join(' ')}; triangles: ${(triangles * 100).toFixed(1)}%`,
  )
  return { worst: Math.max(...shares), triangles }
}
