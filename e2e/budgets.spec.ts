// What the benchmark times, these tests count.
import { heavyZone } from '../bench/worlds.ts'
import { slab } from '../fixtures/worlds.ts'
import { recordFrames } from './support/probe.ts'
import { expect, test } from './support/test.ts'

const MB = 2 ** 20

test('a heavy zone is warmed a little in each frame, and drawn in at most 40 calls', async ({
  page,
  publish,
  world,
}) => {
  const settings = { start: 'far', horizon: 100 }
  await world.open(
    await publish({
      'far.glb': slab(-160),
      'near.glb': slab(-80),
      'heavy.glb': await heavyZone(0),
      'world.json': settings,
    }),
  )
  const frames = await recordFrames(page, async () => {
    await world.walkTo([-100, 0, 0])
    expect((await world.settled()).zones.heavy.state).toBe('ready')
  })
  const total = (key) => frames.reduce((sum, frame) => sum + frame[key], 0)
  const most = (key) => Math.max(...frames.map((frame) => frame[key]))
  expect(total('textureBytes') / MB).toBeCloseTo(4 * 16, 0)
  expect(total('links')).toBeGreaterThanOrEqual(4)
  expect(most('textureBytes')).toBeLessThanOrEqual(9 * MB)
  expect(most('bufferBytes')).toBeLessThanOrEqual(MB)
  expect(most('links')).toBe(1)

  await world.travel('heavy')
  await world.picture([0, 90, 60], [0, 0, 0])
  const { draws, triangles } = await page.evaluate(() => window.probe.last)
  expect(triangles).toBeGreaterThan(199_000)
  expect(draws).toBeLessThanOrEqual(40)
})
