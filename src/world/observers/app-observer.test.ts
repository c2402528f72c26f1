import rapier from '@dimforge/rapier3d-compat'
import { Object3D } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { addBody, openWorld, siteOf, statesOf } from '../../../fixtures/headless.ts'

function bakeRow() {
  const first = ground()
  first.add('Start-spawn', null, { at: [5, 0, 7], turn: 1 })
  return bake({ 'a.glb': first, ...Object.fromEntries([1, 2, 3, 4].map((i) => [`${'abcde'[i]}.glb`, ground(80 * i)])) })
}

const puck = () =>
  rapier.ColliderDesc.ball(0.5).setFriction(0).setFrictionCombineRule(rapier.CoefficientCombineRule.Min)
const filesOf = (baked, id) => {
  const { file, colliders } = baked.zones.find((zone) => zone.id === id).closeup
  return [file, colliders]
}

test('a body is started at the spawn, held at ground that is late, and goes on at the speed that it had', async () => {
  const baked = await bakeRow()
  const site = siteOf(baked)
  let release = null
  const late = new Promise((resolve) => {
    release = resolve
  })
  site.intercept = (file) => filesOf(baked, 'b').includes(file) && late
  const page = await openWorld(site, { with: 'physics' })
  const body = addBody(page, puck(), [500, 0, 500])
  const spawns = []
  page.world.on('spawn', (event) => spawns.push(event))
  const observer = page.world.addObserver({ body }, { hold: true, spawn: true, originHeight: 0.5 })
  await page.until(() => !observer.isHeld())
  expect(spawns).toEqual([{ zone: 'a', position: [5, 0, 7], yaw: expect.closeTo(1), pitch: null, path: null }])

  body.setLinvel({ x: 30, y: 0, z: 0 }, true)
  await page.wait(3)
  expect(observer.isHeld()).toBe(true)
  expect(page.world.store.getState().held).toBe(true)
  expect(body.translation().x).toBeLessThan(40)
  expect(page.world.groundAt([60, 5, 7])).toEqual({ height: null, isReady: false })
  release()
  await page.until(() => body.translation().x > 60)
  expect(body.linvel().x).toBeCloseTo(30, 0)
  expect(body.translation().y).toBeCloseTo(0.5, 1)
  expect(page.world.groundAt([60, 5, 7])).toEqual({ height: expect.closeTo(0), isReady: true })
})

test.each([{ hold: true }, {}])('a body backs away from a zone that has failed, with %o', async (options) => {
  const baked = await bakeRow()
  const site = siteOf(baked)
  site.intercept = (file) => filesOf(baked, 'b').includes(file) && Promise.reject(new Error('Gone.'))
  const page = await openWorld(site, { with: 'physics' })
  await page.until(() => page.world.store.getState().error)
  const body = addBody(page, puck(), [30, 0.5, 0])
  const observer = page.world.addObserver(body, { ...options, originHeight: 0.5 })
  let speed = 10
  page.onFrame = () => body.setLinvel({ x: observer.isHeld() ? 0 : speed, y: body.linvel().y, z: 0 }, true)
  await page.wait(4)
  expect(body.translation().x).toBeGreaterThan(38)
  expect(body.translation().x).toBeLessThan(41)
  speed = -10
  await page.wait(2)
  expect(body.translation().x).toBeLessThan(25)
  expect(body.translation().y).toBeCloseTo(0.5, 1)
})

test('a body that falls out of the world is put back where it last stood safely', async () => {
  const page = await openWorld(await bakeRow(), { with: 'physics' })
  await page.settled()
  const body = addBody(page, puck(), [0, 0.5, 30], [0, 0, 8])
  page.world.addObserver(body, { hold: true, catchFalls: true, originHeight: 0.5 })
  await page.until(() => body.translation().y < -10)
  await page.wait(3)
  expect(body.translation()).toMatchObject({ y: expect.closeTo(0.5, 1), z: expect.closeTo(39, 0) })
  expect(body.linvel().z).toBeCloseTo(0, 1)
})

test('an observer that wants only colliders gets those, and no model, event or state', async () => {
  const baked = await bakeRow()
  const page = await openWorld(baked, { with: 'player' })
  const before = await page.settled()
  const colliders = page.handle.resources().colliders
  const events = []
  for (const name of ['enter', 'attach', 'state']) page.world.on(name, (event) => events.push(event))
  page.site.requests.length = 0
  const body = addBody(page, puck(), [320, 0.5, 0], [-10, 0, 0])
  const observer = page.world.addObserver(body, { collidersOnly: true, hold: true, originHeight: 0.5 })
  await page.until(() => body.translation().x < 230)
  expect(body.translation().y).toBeCloseTo(0.5, 1)
  expect(page.site.requests.sort()).toEqual([filesOf(baked, 'e')[1], filesOf(baked, 'd')[1]].sort())
  expect(events).toEqual([])
  expect(page.handle.snapshot()).toMatchObject({ occupied: ['a'], zones: before.zones })

  // It keeps its ground while the player comes and goes.
  body.setLinvel({ x: 0, y: 0, z: 0 }, true)
  expect(statesOf(await page.travel('d')).attached).toEqual(['d'])
  await page.travel('a')
  expect(body.translation().y).toBeCloseTo(0.5, 1)
  observer.dispose()
  page.physics.world.removeRigidBody(body)
  await page.settled()
  expect(page.handle.resources().colliders).toBe(colliders)
})

test('a wrong target is refused by name', async () => {
  const page = await openWorld(await bakeRow(), { with: 'physics' })
  const collider = addBody(page, puck(), [0, 1, 0]).collider(0)
  expect(() => page.world.addObserver({ current: new Object3D() })).toThrow(/is a ref\. Pass its `current`/)
  expect(() => page.world.addObserver(collider)).toThrow(/is a collider\. Use its rigid body/)
  expect(() => page.world.addObserver({ x: 1, y: 2 })).toThrow(/must be an Object3D.* the keys x, y/)
})
