import { Group, MathUtils } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { player } from './player.ts'

function twoZones() {
  const [a, b] = [ground(), ground(80)]
  a.add('Start-spawn', null, { at: [0, 0, 0] })
  b.add('Start-spawn', null, { at: [80, 0, 5], turn: 1 })
  return bake({ 'a.glb': a, 'b.glb': b, 'world.json': { start: 'a' } })
}

async function open(options) {
  const page = await openWorld(await twoZones(), options)
  await page.settled()
  return page
}

const near = ({ position, yaw, pitch }) => ({
  position: position.map((value) => expect.closeTo(value)),
  yaw: expect.closeTo(yaw),
  pitch: expect.closeTo(pitch),
})

/** Holds a key for a second, and lets the player stop. Returns the yaw along which they went, and the metres. */
async function hold(page, code) {
  const [fromX, , fromZ] = page.world.position()
  window.dispatchEvent(Object.assign(new Event('keydown'), { code }))
  await page.wait(1)
  window.dispatchEvent(Object.assign(new Event('keyup'), { code }))
  await page.wait(0.7)
  const [x, , z] = page.world.position()
  return { yaw: Math.atan2(fromX - x, fromZ - z), metres: Math.hypot(x - fromX, z - fromZ) }
}

const POSE = { position: [3, 0, -4], yaw: 2.5, pitch: 0.3 }

test.each(['player', 'camera', 'camera in a rig'])('a %s starts at a pose, and can travel back to it', async (who) => {
  const page = await openWorld(await twoZones(), { with: who === 'player' ? who : undefined, start: POSE })
  if (who === 'camera in a rig') page.scene.add(new Group().add(page.camera).translateX(9).rotateY(1))
  await page.settled()
  const pose = page.world.pose()
  expect(pose).toEqual(near(POSE))
  const spawns = []
  page.world.on('spawn', ({ yaw, pitch }) => spawns.push([yaw, pitch]))
  await page.until(page.handle.travel('b', { yaw: 2 * Math.PI - 1, pitch: -1.2 }))
  expect(page.handle.pose()).toEqual(near({ position: [80, 0, 5], yaw: -1, pitch: -1.2 }))
  await page.travel([10, 0, 10])
  expect(page.world.pose()).toEqual(near({ position: [10, 0, 10], yaw: -1, pitch: -1.2 }))
  await page.travel(pose)
  expect(page.world.pose()).toEqual(near(POSE))
  expect(spawns.slice(0, 2)).toEqual([
    [expect.closeTo(-1), -1.2],
    [null, null],
  ])
})

test('a bad angle is refused and moves nobody, and a pitch past the zenith stops there', async () => {
  const page = await open()
  const before = page.world.pose()
  for (const angles of [{ yaw: Number.NaN }, { pitch: Infinity }, { yaw: '1' }]) {
    await expect(page.until(page.world.travel('b', angles))).rejects.toThrow(/number of radians/)
    await expect(page.travel({ position: [1, 0, 1], ...angles })).rejects.toThrow(/number of radians/)
  }
  await expect(page.world.travel({ yaw: 1 })).rejects.toThrow(/or a pose/)
  expect(page.world.pose()).toEqual(before)
  await page.travel({ ...POSE, pitch: -3 })
  expect(page.world.pose()).toEqual(near({ ...POSE, pitch: -Math.PI / 2 }))
})

test('keys turn the view, its yaw stays within half a turn, and a lock stops them', async () => {
  const page = await open({ with: 'player', start: { ...POSE, yaw: 3, pitch: -1 } })
  expect((await hold(page, 'ArrowLeft')).metres).toBe(0)
  await hold(page, 'PageUp')
  const turned = { ...POSE, yaw: 5 - 2 * Math.PI, pitch: 0.2 }
  expect(page.world.pose()).toEqual(near(turned))
  const unlock = page.world.lockInput()
  for (const code of ['ArrowRight', 'KeyW']) await hold(page, code)
  expect(page.world.pose()).toEqual(near(turned))
  unlock()
  expect((await hold(page, 'KeyW')).yaw).toBeCloseTo(turned.yaw)
})

test("W leads into the picture, however the app has placed its camera, unless the app's heading says otherwise", async () => {
  const plugin = player()
  const page = await open({ with: 'physics', plugins: [plugin] })
  const { world, camera } = page
  async function expectWalk(stop, degrees) {
    await page.frame()
    expect(MathUtils.radToDeg((await hold(page, 'KeyW')).yaw)).toBeCloseTo(degrees, 0)
    stop()
  }
  const lookAlong = (x, y, z) => () => {
    camera.position.set(0, 9, 0)
    camera.lookAt(x, 9 + y, z)
  }
  await expectWalk(world.takeCamera(lookAlong(1, -0.5, 0)), -90)
  await expectWalk(world.addPlugin({ lateUpdate: lookAlong(-1, -0.5, 1) }), 135)
  await expectWalk(world.addPlugin({ readInput: (input) => (input.heading = Math.PI / 4) }), 45)
  plugin.setOptions({ camera: false })
  camera.up.set(-1, 0, 0)
  await expectWalk(world.takeCamera(lookAlong(0, -1, 0)), 90)
  // A camera that lags behind the player leans a little to one side.
  await expectWalk(world.takeCamera(lookAlong(0, -1, 0.02)), 90)
  expect([world.cameraPriority(), world.pose().yaw]).toEqual([null, expect.closeTo(Math.PI / 2, 1)])
})

test('setOptions changes a running player, undefined brings back the default, and a mistake changes nothing', async () => {
  const plugin = player({ walkSpeed: 2 })
  const page = await open({ with: 'physics', plugins: [plugin] })
  plugin.setOptions({ walkSpeed: 6 })
  expect(() => plugin.setOptions({ walkSpeed: 1, height: -1 })).toThrow(/above 0/)
  expect(() => plugin.setOptions({ walkSpeed: 1, avatar: new Group() })).toThrow(/cannot change "avatar"/)
  expect((await hold(page, 'KeyW')).metres).toBeCloseTo(6, 1)
  plugin.setOptions({ walkSpeed: undefined })
  expect((await hold(page, 'KeyW')).metres).toBeCloseTo(4, 1)
})
