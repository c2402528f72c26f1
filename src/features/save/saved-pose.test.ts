import rapier from '@dimforge/rapier3d-compat'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { save } from './save.ts'

function worldOf(name, more = {}) {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  return bake({ 'a.glb': model, ...more, 'world.json': { name, start: 'a' } })
}

/** One browser, in which each visit ends the one before. */
function createBrowser() {
  const storage = { text: null, writes: 0, getItem: () => storage.text }
  storage.setItem = (_, text) => Object.assign(storage, { text, writes: storage.writes + 1 })
  let page = null
  async function visit(baked, { pose = true, ...options } = {}) {
    if (page) window.dispatchEvent(new Event('pagehide'))
    page?.world.dispose()
    const plugins = [save({ key: 'game', version: 1, storage, pose })]
    page = await openWorld(baked, { with: 'player', plugins, ...options })
    await page.settled()
    return page
  }
  return { storage, visit }
}

const at = (...position) => position.map((value) => expect.closeTo(value, 1))
const START = at(0, 0, 0)

test('a reload keeps the place and the direction, for each name of a world, with few writes', async () => {
  const [moon, mars] = [await worldOf('moon'), await worldOf('mars')]
  const { visit, storage } = createBrowser()
  const page = await visit(moon)
  await page.travel({ position: [-20, 0, 5], yaw: 2, pitch: -0.5 })
  storage.writes = 0
  await page.walkTo([20, 0, 5], 4)
  await page.wait(4)
  expect(storage.writes).toSatisfy((writes) => writes >= 3 && writes <= 5)
  await page.walkTo([20, 0, 9])
  await page.until(page.world.open(siteOf(mars).url, [7, 0, 7]))
  await page.settled()
  expect((await visit(moon)).world.pose()).toEqual({ position: at(20, 0, 9), yaw: 2, pitch: -0.5 })
  expect((await visit(mars)).world.position()).toEqual(at(7, 0, 7))
  expect((await visit(mars, { pose: false })).world.position()).toEqual(START)
  expect((await visit(mars, { start: [1, 0, 1] })).world.position()).toEqual(at(1, 0, 1))
})

test('a place on what moves, or that the app refuses, is not kept, and a match or a clear forgets the place', async () => {
  const baked = await worldOf('moon')
  const { visit } = createBrowser()
  let page = await visit(baked, { pose: ({ position: [x] }) => x < 30 })
  const lift = rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(9, 3, 9)
  page.physics.world.createCollider(rapier.ColliderDesc.cuboid(2, 0.5, 2), page.physics.world.createRigidBody(lift))
  for (const place of [
    [5, 0, 5],
    [9, 3.5, 9],
    [35, 0, 0],
  ])
    await page.travel(place)
  page = await visit(baked)
  expect(page.world.position()).toEqual(at(5, 0, 5))

  page.world.addPlugin({ setup: ({ setGame }) => void setGame({ snapshot: () => ({ phase: 'playing' }) }) })
  await page.travel([8, 0, 8])
  page = await visit(baked)
  expect(page.world.position()).toEqual(START)

  await page.walkTo([4, 0, 0])
  page.world.state.clear()
  expect((await visit(baked)).world.position()).toEqual(START)
})

test.each([
  ['beside the world', 80],
  ['far from it', 9000],
])('a place %s whose ground has gone leads to the start, with no fall', async (_, x) => {
  const { visit } = createBrowser()
  await (await visit(await worldOf('moon', { 'b.glb': ground(x) }))).travel([x, 0, 0])
  const { handle } = await visit(await worldOf('moon'))
  expect(handle.snapshot().player).toMatchObject({ position: START, falls: 0 })
})

test('a place that has been built over leads to the ground beside that', async () => {
  const { visit } = createBrowser()
  await (await visit(await worldOf('moon'))).travel([22, 0, 0])
  const block = createModel()
  block.box('Block', [8, 4, 8], [20, 1.9, 0])
  const page = await visit(await worldOf('moon', { 'block.glb': block }))
  await page.until(() => page.world.position()[0] > 23)
  expect(page.world.position()).toEqual([expect.closeTo(24.5, 0), expect.closeTo(0, 1), expect.closeTo(0, 0)])
})
