import { manyObjects } from '../fixtures/many-objects.ts'
import { difference, isRed, shareOf } from './support/pictures.ts'
import { expect, screenshot, test } from './support/test.ts'

test('merged and instanced objects that are moved and tinted look as they do with draws of their own', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const field = (isShared) => manyObjects({ count: 36, row: 6, isShared })
  const files = {
    'a.glb': field(false),
    'b.glb': field(true),
    'world.json': { zones: { b: { position: [18, 0.1, 0] } } },
  }
  await openApp(await publish(files), {})
  await page.evaluate(() => {
    const { world, three } = window.app
    three.camera.position.set(8, 9, 14)
    three.camera.lookAt(8, 0, 0)
    window.boxes = three.scene.getObjectsByProperty('isMesh', true).filter(({ userData }) => userData.number % 2)
    for (const box of window.boxes) box.rotateX(1).position.y += 1
    for (const zone of ['a', 'b']) {
      for (let i = 1; i < 36; i += 2) world.overrideObject({ zone, name: `Box ${i}` }, { tint: '#c02010' })
    }
  })
  await world.settled()
  const draws = () => page.evaluate(() => window.probe.last.draws)
  const [merged, mergedDraws] = [await screenshot(page), await draws()]
  expect(await shareOf(merged, isRed)).toBeGreaterThan(0.03)
  await page.evaluate(() => {
    for (const box of window.boxes) box.layers.enable(1)
  })
  await world.settled()
  expect(await difference(merged, await screenshot(page))).toBeLessThan(0.001)
  expect(await draws()).toBe(mergedDraws + 36)
})
