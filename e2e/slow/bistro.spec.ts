import { join } from 'node:path'
import { COUNTERS } from '../../bench/counters.ts'
import { isSky, shareOf } from '../support/pictures.ts'
import { programsDrawn } from '../support/probe.ts'
import { actAsItch } from '../support/sites.ts'
import { groundAtStart } from '../support/start.ts'
import { CORPUS, expect, test } from '../support/test.ts'

test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')
test.use({ viewport: { width: 960, height: 540 } })

test('Bistro is walked from end to end within 64 MB and with no new program, counted from outside', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish(join(CORPUS, 'worlds/bistro'))
  expect(await groundAtStart(site)).toBe(1)
  actAsItch(site, join(site.folder, 'site'))
  // The probe decides what is painted.
  await page.addInitScript(`${COUNTERS}; counters.paints = true`)
  await world.open(site, 'quality=low&ui=0&memoryMB=64')
  const programs = await programsDrawn(page)
  expect(programs).toBeGreaterThan(0)
  await world.travel([-21, 0, 0.6])
  for (const place of [
    [-3, 0, 1],
    [1.5, 0, -4],
    [2, 0, -14],
    [0, 0, -27],
    [-1, 0, -44],
  ]) {
    expect(await world.walkTo(place, 8), String(place)).toBe('arrived')
  }
  expect((await world.settled()).player).toMatchObject({ grounded: true, falls: 0 })
  expect(await shareOf(await world.picture([-1, 2, -44], [0, 3, -27]), isSky)).toBeLessThan(0.3)
  expect(await programsDrawn(page)).toBe(programs)
  const mostMB = await page.evaluate(() => window.counters.mostBytes / 2 ** 20)
  expect(mostMB).toBeGreaterThan(48)
  expect(mostMB).toBeLessThanOrEqual(64)
})
