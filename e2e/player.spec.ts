import { BoxGeometry } from 'three'
import { slab } from '../fixtures/worlds.ts'
import { isBlue, isRed, shareOf } from './support/pictures.ts'
import { recordFrames } from './support/probe.ts'
import { expect, screenshot, test } from './support/test.ts'

/** Lanes along +X, each with one obstacle from x = 5. */
function course() {
  const model = slab()
  model.add('Spawn', null, { at: [0, 0, 20] })
  for (let i = 0; i < 8; i++)
    model.box('Stair', [0.35 * (8 - i) + 3, 0.25, 4], [5 + 0.35 * i + (0.35 * (8 - i) + 3) / 2, 0.125 + 0.25 * i, 0])
  for (const [z, degrees] of [
    [-6, 40],
    [-12, 60],
  ]) {
    model.add('Ramp', model.mesh(new BoxGeometry(8, 0.2, 4).translate(4, -0.1, 0).rotateZ((degrees * Math.PI) / 180)), {
      at: [5, 0, z],
    })
  }
  model.box('Crate', [4, 0.9, 4], [7, 0.45, -18])
  model.box('Lintel', [1, 1, 4], [5.5, 2, -24])
  model.box('Doorway', [1, 1, 4], [5.5, 2.4, -30])
  model.box('Wall', [20, 8, 0.2], [-25, 4, 31], '#00c')
  return { 'course.glb': model }
}
const positionOf = async (world) => (await world.snapshot()).player.position
const until = (page, condition) =>
  page.waitForFunction(`((p) => ${condition})(window.seamwalk.snapshot().player.position)`)

test('stairs, slopes and doorways are walked; steep slopes, ledges and low beams are not', async ({
  publish,
  world,
}) => {
  await world.open(await publish(course, 'course'))
  const outcomes = []
  for (const z of [0, -6, -12, -18, -24, -30]) {
    await world.travel([3, 0, z])
    outcomes.push([await world.walkTo([8.5, 0, z], 5), Math.round((await positionOf(world))[1]) + 0])
  }
  expect(outcomes).toEqual([
    ['arrived', 2],
    ['arrived', 3],
    ['blocked', 0],
    ['blocked', 0],
    ['blocked', 0],
    ['arrived', 0],
  ])
})

test('the keyboard walks and jumps onto a ledge, and the mouse turns', async ({ page, publish, world }) => {
  await world.open(await publish(course, 'course'))
  await page.keyboard.down('KeyW')
  await until(page, 'p[2] < 17')
  await page.keyboard.up('KeyW')
  expect((await positionOf(world))[0]).toBeCloseTo(0)

  await world.travel([4.5, 0, -18])
  await page.keyboard.down('KeyD')
  await page.keyboard.press('Space')
  await page.waitForFunction(
    () => window.seamwalk.snapshot().player.grounded && window.seamwalk.snapshot().player.position[1] > 0.85,
  )
  await page.keyboard.up('KeyD')

  await world.travel('course')
  await page.mouse.move(3, 90)
  await page.mouse.down()
  await page.mouse.move(317, 90)
  await page.mouse.up()
  await world.settled()
  await page.keyboard.down('ArrowUp')
  await until(page, 'p[0] > 3 && Math.abs(p[2] - 20) < 0.2')
})

test('a gamepad walks and jumps', async ({ page, publish, world }) => {
  await page.addInitScript(() => {
    window.pad = { axes: [0, 0, 0, 0], buttons: [{ pressed: false }] }
    navigator.getGamepads = () => [null, window.pad]
  })
  await world.open(await publish(course, 'course'))
  await page.evaluate(() => Object.assign(window.pad, { axes: [-1, 0.1, 0, 0] }))
  await until(page, 'p[0] < -2')
  expect((await positionOf(world))[2]).toBeCloseTo(20)
  const frames = await recordFrames(page, async () => {
    await page.evaluate(() => Object.assign(window.pad, { buttons: [{ pressed: true }] }))
    await page.waitForFunction(
      () => window.probe.frames.some(({ player }) => !player.grounded) && window.seamwalk.snapshot().player.grounded,
    )
  })
  expect(Math.max(...frames.map(({ player }) => player.position[1]))).toBeGreaterThan(1)
})

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true })
  test('the left thumb walks, and a tap on the right jumps where there is no ground to walk to', async ({
    page,
    publish,
    world,
  }) => {
    await world.open(await publish(course, 'course'))
    const cdp = await page.context().newCDPSession(page)
    const touch = (type, ...touchPoints) => cdp.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: 1 })
    await touch('touchStart', { x: 60, y: 140 })
    await touch('touchMove', { x: 60, y: 80 })
    await expect(page.locator('.seamwalk-stick')).toBeVisible()
    await until(page, 'p[2] < 18')
    await touch('touchEnd')
    await expect(page.locator('.seamwalk-stick')).toHaveCount(0)
    await recordFrames(page, async () => {
      await touch('touchStart', { x: 250, y: 5 })
      await touch('touchEnd')
      await page.waitForFunction(() => window.probe.frames.some(({ player }) => player.position[1] > 0.5))
    })
  })
})

test('the camera stays on this side of a wall', async ({ publish, world }) => {
  await world.open(await publish(course, 'course'))
  await world.travel([-25, 0, 29.5])
  expect(await shareOf(await world.picture(), isBlue)).toBe(0)
  // Where it would be if the wall did not stop it.
  expect(await shareOf(await world.picture([-25, 2.7, 34.3], [-25, 1.5, 29.5]), isBlue)).toBeGreaterThan(0.9)
})

test('the fall catcher returns the player to safe ground', async ({ publish, world }) => {
  await world.open(await publish(course, 'course'))
  await world.travel([32, 0, 20])
  expect(await world.walkTo([200, 0, 20], 6)).toBe('blocked')
  const { player } = await world.settled()
  expect(player).toMatchObject({ falls: 1, grounded: true, held: false })
  expect(player.position[0]).toBeGreaterThan(35)
  expect(player.position[0]).toBeLessThan(39.4)
})

test('a world with nowhere to stand opens with a flying camera', async ({ page, publish, world }) => {
  const model = slab(0, 0, 0.01)
  model.box('Sculpture-nocol', [2, 2, 2], [0, 0, 0], '#c00')
  const { player } = await world.open(await publish({ 'art.glb': model }))
  expect(await shareOf(await screenshot(page), isRed)).toBeGreaterThan(0.1)
  await page.keyboard.down('KeyE')
  await until(page, `p[1] > ${player.position[1] + 0.5}`)
  expect((await world.snapshot()).player).toMatchObject({ grounded: false, falls: 0 })
})
