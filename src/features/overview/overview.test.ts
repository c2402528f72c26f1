import { PerspectiveCamera, Vector3, WebGLCoordinateSystem, WebGPUCoordinateSystem } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { house } from '../../../fixtures/house.ts'
import { pointerOf } from '../../../fixtures/pointer.ts'
import { clickToWalk } from '../click-to-walk/click-to-walk.ts'
import { player } from '../player/player.ts'
import { cutAbove } from './cutaway.ts'
import { overview } from './overview.ts'

async function open(options = { firstPerson: true, pointerLock: false }) {
  const plugins = [overview({ label: null }), clickToWalk(), player(options)]
  const page = await openWorld(await bake({ 'a.glb': house() }), { with: 'physics', plugins })
  await page.travel({ position: [0, 0, 2], yaw: 0, pitch: 0 })
  const pointer = pointerOf(page)
  const isCut = (place) => new Vector3(...place).project(page.camera).z < -1
  async function wheel(notches) {
    for (let i = 0; i < Math.abs(notches); i++) {
      pointer.wheel(Math.sign(notches))
      await page.frame()
    }
    await page.settled()
  }
  return { ...page, ...pointer, isCut, wheel }
}

test('the wheel goes up and takes the roof off, with no new program; a click through the cut comes down there', async () => {
  const page = await open()
  const [programs, projection] = [page.gpu.programs.length, page.camera.projectionMatrix.clone()]
  await page.wheel(1)
  expect(page.camera.position.y).toBeGreaterThan(8)
  expect([page.isCut([0, 3, 0]), page.isCut([0, 2, -4]), page.marks()]).toEqual([true, false, ['visitor']])
  page.click([-2, 0, -2])
  await page.until(() => page.world.cameraPriority() === 0)
  expect(page.camera.position.toArray()).toEqual([-2, 1.5, -2].map((metres) => expect.closeTo(metres, 1)))
  // Straight ahead is a wall.
  expect(page.world.pose().yaw).toBeCloseTo(Math.PI / 4)
  expect([page.camera.projectionMatrix, page.marks(), page.gpu.programs.length]).toEqual([projection, [], programs])
})

test('the controls pan the view and leave the player; in the open nothing is cut; the wheel comes back', async () => {
  const page = await open()
  await page.wheel(1)
  window.dispatchEvent(Object.assign(new Event('keydown'), { code: 'KeyS' }))
  await page.wait(1)
  window.dispatchEvent(Object.assign(new Event('keyup'), { code: 'KeyS' }))
  await page.wait(1)
  expect(page.camera.position.z).toBeGreaterThan(15)
  expect([page.isCut([0, 3, 0]), page.world.position()[2]]).toEqual([false, expect.closeTo(2)])
  await page.wheel(-7)
  expect([page.world.cameraPriority(), page.camera.position.z]).toEqual([0, expect.closeTo(2)])
})

test('behind an avatar, it goes up only once the camera can draw back no farther, and a travel ends it', async () => {
  const page = await open({})
  await page.travel({ position: [-15, 0, 0], yaw: 0, pitch: -0.25 })
  await page.wheel(3)
  expect(page.world.cameraPriority()).toBe(0)
  await page.travel({ position: [0, 0, 2], yaw: 0, pitch: -0.25 })
  await page.wheel(1)
  expect(page.isCut([0, 3, 0])).toBe(true)
  await page.travel([-15, 0, 0])
  expect(page.world.cameraPriority()).toBe(0)
})

test('a pinch goes up, and two thumbs that walk and look do not', async () => {
  const page = await open()
  async function twoFingers(from, to) {
    const fingers = [0, 1].map((i) => ({ pointerType: 'touch', pointerId: i + 2, isPrimary: i === 0 }))
    for (const [type, at] of [['pointerdown', from], ['pointermove', to], ['frame'], ['pointerup', to]]) {
      if (!at) await page.frame()
      else for (const i of [0, 1]) page.send(type, at[i], fingers[i])
    }
    return page.world.cameraPriority()
  }
  const start = [
    [80, 120],
    [240, 120],
  ]
  expect(
    await twoFingers(start, [
      [80, 90],
      [220, 120],
    ]),
  ).toBe(0)
  await page.wait(1)
  expect(
    await twoFingers(start, [
      [110, 120],
      [210, 120],
    ]),
  ).toBe(5)
})

test.each([
  [WebGLCoordinateSystem, false, -1, 1],
  [WebGPUCoordinateSystem, false, 0, 1],
  [WebGPUCoordinateSystem, true, 1, 0],
])(
  'in coordinate system %d, reversed %s, the cut is at its height, and depth keeps its order',
  (coordinateSystem, _reversedDepth, near, far) => {
    const camera = Object.assign(new PerspectiveCamera(60, 2, 0.1, 20_000), { coordinateSystem, _reversedDepth })
    camera.position.set(0, 10, 10)
    camera.lookAt(0, 0, 0)
    cutAbove(camera, 2)
    const shareAt = (...place) => (new Vector3(...place).project(camera).z - near) / (far - near)
    expect(shareAt(1, 2, -3)).toBeCloseTo(0)
    const shares = [0, shareAt(0, 0, 0), shareAt(0, -50, -50), shareAt(0, -9000, -2500), 1]
    expect(shares).toEqual([...shares].sort((a, b) => a - b))
    expect(shareAt(0, 2.1, 0)).toBeLessThan(0)
  },
)
