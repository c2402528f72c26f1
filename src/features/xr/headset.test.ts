import rapier from '@dimforge/rapier3d-compat'
import { Euler, Quaternion } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { enterVr } from '../../../fixtures/headset.ts'
import { directionOf } from '../../world/api/index.ts'

const near = (place, digits = 2) => place.map((value) => expect.closeTo(value, digits))
const aim = (tracked, yaw, pitch = 0) =>
  tracked.quaternion.set(...new Quaternion().setFromEuler(new Euler(pitch, yaw, 0, 'YXZ')).toArray())

/** The start faces -Z. A wall is 2 m to its left, and a platform with no way up 3 m to its right. */
function yard(x = 0) {
  const model = ground(x, 0, 30)
  model.box('Wall', [0.4, 3, 10], [x - 2.2, 1.5, 0])
  model.box('Platform', [8, 0.9, 8], [x + 7, 0.45, 0])
  model.add('Start-spawn', null, { at: [x, 0, 0] })
  return model
}

async function open(files = { 'yard.glb': yard() }) {
  const page = await openWorld(await bake(files), { with: 'player' })
  await page.settled()
  const find = (name) => page.scene.getObjectByName(`seamwalk ${name}`)
  return { page, world: page.world, find }
}

test.each([{ type: 'local-floor' }, { type: 'local' }, { type: 'local', features: ['local-floor'] }])(
  'an app’s own session has the head above the feet, far from zero too: %o',
  async (space) => {
    const { page } = await open({ 'yard.glb': yard(100_000) })
    const programs = page.gpu.programs.length
    const vr = await enterVr(page, space)
    expect(page.world.store.getState().origin[0]).toBeGreaterThan(0)
    expect(vr.head()).toEqual(near([100_000, 1.6, 0]))
    vr.device.position.y = 1
    await vr.frames(1)
    expect(vr.head()).toEqual(near([100_000, 1, 0]))
    expect(page.gpu.programs.length - programs).toBe(1)
  },
)

test('steps in the room move the body, however small, and a wall stops both', async () => {
  const { page, world } = await open()
  const vr = await enterVr(page)
  const unlock = world.lockInput()
  for (let i = 0; i < 100; i++) {
    vr.device.position.z -= 0.0002
    await vr.frames(1)
  }
  unlock()
  expect(world.position()[2]).toBeCloseTo(-0.02, 3)
  for (let i = 0; i < 30; i++) {
    vr.device.position.x -= 0.1
    await vr.frames(1)
  }
  const [x, , z] = world.position()
  expect(x).toBeCloseTo(-1.7, 1)
  expect(vr.head()).toEqual(near([x, 1.6, z]))
})

test('the left stick walks as the head faces, the right one turns once about the head, and leaving keeps the direction', async () => {
  const { page, world } = await open()
  const avatar = page.scene.children.find(({ children }) => children[0]?.geometry?.type === 'CapsuleGeometry')
  const vr = await enterVr(page)
  expect(avatar.visible).toBe(false)
  vr.device.position.x = 0.5
  aim(vr.device, Math.PI)
  await vr.push(vr.left, 0, -1, 45)
  await vr.frames(60)
  expect(world.position()).toEqual([expect.closeTo(0.5, 2), expect.closeTo(0, 2), expect.closeTo(2, 0)])

  const head = vr.head()
  await vr.push(vr.right, 1, 0, 20)
  expect(vr.yaw()).toBeCloseTo((5 * Math.PI) / 6)
  expect(vr.head()).toEqual(near(head))

  await vr.session.end()
  await vr.frames(2)
  expect(page.camera).toMatchObject({ parent: null, fov: 60 })
  expect(directionOf(page.camera).yaw).toBeCloseTo((5 * Math.PI) / 6)
  expect(world.cameraPriority()).toBe(0)
  expect(avatar.visible).toBe(true)
})

test('a travel happens behind the cover, and turns the head its way', async () => {
  const { page, world, find } = await open()
  const vr = await enterVr(page)
  aim(vr.device, 2)
  let opacity = null
  world.on('spawn', () => (opacity = find('cover').material.opacity))
  await page.travel({ position: [0, 0, 10], yaw: -1 })
  expect(opacity).toBe(1)
  expect(find('cover').visible).toBe(false)
  expect(vr.head()).toEqual(near([0, 1.6, 10]))
  expect([vr.yaw(), world.pose().yaw]).toEqual(near([-1, -1]))
})

test('a teleport goes only where one could walk, by stick or by select, and not while input is locked', async () => {
  const { page, world, find } = await open()
  const vr = await enterVr(page)
  const programs = page.gpu.programs.length
  const covers = []
  world.on('spawn', () => covers.push(find('cover').material.opacity))
  vr.right.position.set(0, 1.4, 0)
  async function select(yaw, pitch) {
    aim(vr.right, yaw, pitch)
    vr.right.updateButtonValue('trigger', 1)
    await vr.frames(2)
    vr.right.updateButtonValue('trigger', 0)
    await vr.frames(2)
    await page.settled()
  }
  await select(Math.PI / 2, 0)
  await select(-Math.PI / 2, 0.2)
  const unlock = world.lockInput()
  await select(0, 0)
  unlock()
  expect(covers).toEqual([])

  vr.right.updateAxes('thumbstick', 0, -1)
  await page.until(() => find('teleport mark').visible)
  expect(find('teleport arc').visible).toBe(true)
  const mark = find('teleport mark').position.toArray()
  expect(mark).toEqual(near([0, 0, -5.07], 1))
  await vr.push(vr.right, 0, 0)
  await page.settled()
  expect(world.position()).toEqual(near(mark))

  await select(Math.PI, 0)
  expect(world.position()).toEqual(near([0, 0, 0], 1))
  expect(covers).toEqual([1, 1])
  expect(vr.yaw()).toBeCloseTo(0)
  expect(page.gpu.programs).toHaveLength(programs)
})

test('the head keeps its height on a lift that the app moves after the update', async () => {
  const { page, world } = await open()
  const physics = page.physics.world
  const lift = physics.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(0, 1, 10))
  physics.createCollider(rapier.ColliderDesc.cuboid(1, 0.1, 1), lift)
  await page.frame()
  await page.travel([0, 1.1, 10])
  const vr = await enterVr(page)
  vr.afterUpdate = () => lift.setTranslation({ x: 0, y: lift.translation().y + 0.06, z: 10 }, true)
  await vr.frames(30)
  expect(world.position()[1]).toBeGreaterThan(2.5)
  expect(vr.head()[1] - lift.translation().y).toBeCloseTo(1.7, 2)
})

test('detail is chosen for an eye’s rows and field of view, at the head', async () => {
  const { page } = await open()
  const vr = await enterVr(page)
  vr.device.fovy = 2 * Math.atan(1.5)
  window.innerHeight = 2000
  page.gpu.own.drawingBufferHeight = page.gpu.canvas.height = 2000
  await vr.frames(2)
  const { position, pixel, radius } = page.parts.travel.current.streamer.camera
  expect([...position, pixel * 2000, radius]).toEqual(near([...vr.head(), 3, 0]))
})
