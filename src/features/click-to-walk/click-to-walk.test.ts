import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { house } from '../../../fixtures/house.ts'
import { pointerOf } from '../../../fixtures/pointer.ts'
import { player } from '../player/player.ts'
import { clickToWalk } from './click-to-walk.ts'

async function open(files, options = { firstPerson: true, pointerLock: false }) {
  const plugins = [clickToWalk(), player({ walkSpeed: 10, ...options })]
  const page = await openWorld(await bake(files), { with: 'physics', plugins })
  await page.settled()
  const pointer = pointerOf(page)
  /** Clicks, and returns where the player is once the goal's mark has gone. */
  async function clickAndWait(place, how) {
    pointer.click(place, how)
    await page.until(() => !pointer.marks().includes('goal'))
    return page.world.position()
  }
  return { ...page, ...pointer, clickAndWait }
}
const near = (place) => place.map((metres) => expect.closeTo(metres, 0))

test.each([0, 100_000])(
  'at x = %d, a trembling click from a fixed camera walks round the house, and links nothing',
  async (x) => {
    const page = await open({ 'a.glb': house(x) })
    const programs = page.gpu.programs.length
    page.handle.look([x, 20, -20], [x, 0, -8])
    expect(await page.clickAndWait([x, 0, -8], { jitter: 4 })).toEqual(near([x, 0, -8]))
    expect(page.camera.position.toArray()).toEqual([x, 20, -20])
    expect(page.gpu.programs).toHaveLength(programs)
  },
)

test('a click on a wall goes to its foot, and the view turns with the walk; a drag only looks', async () => {
  const page = await open({ 'a.glb': house() })
  page.click([0, 0, 6], { jitter: 20 })
  await page.wait(0.5)
  expect(page.world.pose()).toMatchObject({ position: near([0, 0, 10]), yaw: expect.closeTo(-0.1) })
  expect(await page.clickAndWait([-3.5, 2, 4.1])).toEqual(near([-3.5, 0, 4.55]))
  expect(page.world.pose().yaw).toBeGreaterThan(0.3)
})

test('the mark follows a mouse, and says that a pen or a roof cannot be reached, though ground is near', async () => {
  const page = await open({ 'a.glb': house() })
  page.handle.look([8, 30, 1], [8, 0, 0])
  page.send('pointermove', page.pixelOf([8, 0, 0]), { buttons: 0 })
  await page.frame()
  expect(page.marks()).toEqual(['hover'])
  for (const place of [
    [11, 0, 0],
    [0, 3.2, 0],
  ]) {
    expect(await page.clickAndWait(place)).toEqual(near([0, 0, 10]))
    expect(page.marks()).toEqual(['unreachable'])
  }
  await page.wait(2)
  expect(page.marks()).toEqual([])
})

test('a tap on either half walks and does not jump, but not while input is locked', async () => {
  const page = await open({ 'a.glb': house() }, {})
  const tap = { pointerType: 'touch', jitter: 8 }
  page.click([2, 0, 6], tap)
  await page.frame()
  expect(page.world.input).toMatchObject({ jump: false, turn: 0 })
  expect(await page.clickAndWait([-2, 0, 6], tap)).toEqual(near([-2, 0, 6]))
  page.world.lockInput()
  page.click([-1, 0, 6], tap)
  expect(page.marks()).toEqual([])
})

test('a click on the stand-in of a zone that is not loaded walks there', async () => {
  const page = await open(
    { ...Object.fromEntries([0, 1, 2, 3].map((i) => [`z${i}.glb`, ground(i * 80)])), 'world.json': { start: 'z0' } },
    { walkSpeed: 40 },
  )
  page.handle.look([0, 12, 0], [240, 0, 0])
  await page.settled()
  expect(page.handle.snapshot().zones.z3).toMatchObject({ state: 'unloaded', shown: 'blockout' })
  expect(await page.clickAndWait([240, 0, 0])).toEqual(near([240, 0, 0]))
})

test('with no navmesh it walks straight', async () => {
  const page = await open({ 'a.glb': house(), 'world.json': { navigation: false } })
  expect(await page.clickAndWait([1, 0, 6])).toEqual(near([1, 0, 6]))
})
