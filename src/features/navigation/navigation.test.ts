import rapier from '@dimforge/rapier3d-compat'
import { Object3D } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { crossingOf, walledYard } from '../../../fixtures/navigation.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { save } from '../save/save.ts'
import { navigation } from './navigation.ts'

const near = (...place) => place.map((value) => expect.closeTo(value, 0.5))
const [WEST, EAST] = [-10, 10].map((x) => [x, 0, 0])
const navmeshRequests = ({ site }) => site.requests.filter((file) => file.endsWith('.nav'))

/** A wall with a door in the middle, and with `hasGap` an opening at its south end. */
function yardWithDoor({ hasGap = false, size = [0.2, 2.2, 2] } = {}) {
  const model = ground(0, 0, 40)
  model.box('North wall', [0.4, 3, 19], [0, 1.5, -10.5])
  model.box('South wall', [0.4, 3, hasGap ? 15 : 19], [0, 1.5, hasGap ? 8.5 : 10.5])
  model.box('Door', size, [0, size[1] / 2, 0]).setExtras({ door: true })
  model.add('Start-spawn', null, { at: WEST })
  return model
}

async function open(files, options) {
  const nav = navigation()
  const page = await openWorld(await bake(files), { plugins: [nav], ...options })
  await page.settled()
  return { page, nav, routeAcross: () => page.until(nav.findRoute(WEST, EAST)) }
}

function objectAt(place) {
  const object = new Object3D()
  object.position.fromArray(place)
  return object
}

test('the page handle walks the player round a wall, and nothing of navigation is fetched before that', async () => {
  const model = walledYard()
  model.add('Start-spawn', null, { at: WEST })
  const page = await openWorld(await bake({ 'yard.glb': model }), { with: 'player' })
  await page.settled()
  expect(navmeshRequests(page)).toEqual([])
  expect(await page.until(page.handle.goTo(EAST, { speed: 10 }))).toBe('arrived')
  expect(page.world.position()).toEqual(near(...EAST))
  expect(await page.until(page.handle.goTo([50, 0, 0]))).toBe('unreachable')
  await expect(page.handle.goTo(WEST, { speed: 0 })).rejects.toThrow('goTo needs a speed above 0, and got 0.')
})

test('any input, a travel or a later goTo ends a walk', async () => {
  const { page, nav } = await open({ 'yard.glb': yardWithDoor({ hasGap: true }) }, { with: 'player' })
  const pressing = (input) => () => {
    const remove = page.world.addPlugin({ readInput: (all) => Object.assign(all, input) })
    return page.frame().then(remove)
  }
  const interruptions = [{ forward: 1 }, { jump: true }, { turn: 0.1 }].map(pressing)
  for (const interrupt of [...interruptions, () => page.travel([-15, 0, -5]), () => page.until(nav.goTo(WEST))]) {
    const before = page.world.position()
    const walk = nav.goTo(EAST)
    await page.until(() => page.world.position()[2] > before[2] + 0.5)
    await interrupt()
    expect(await page.until(walk)).toBe('superseded')
    await page.wait(1)
    const rest = page.world.position()
    await page.wait(0.5)
    expect(page.world.position()).toEqual(near(...rest))
  }
})

test('the player steps round a crate that the navmesh lacks, and gives up at a wall that it lacks', async () => {
  const { page, nav } = await open({ 'yard.glb': yardWithDoor() }, { with: 'player' })
  const block = (halfWidth, x) =>
    page.physics.world.createCollider(rapier.ColliderDesc.cuboid(0.5, 1, halfWidth).setTranslation(x, 1, 0))
  block(0.5, -7)
  block(30, -15)
  expect(await page.until(nav.goTo([-3, 0, 0]))).toBe('arrived')
  expect(await page.until(nav.goTo([-18, 0, 0]))).toBe('unreachable')
})

test('the player takes a path, and walks on from its entrance', async () => {
  const [yard, cellar] = [ground(0, 0, 40), ground(3000, 0, 20)]
  yard.add('Start-spawn', null, { at: WEST })
  yard.box('stairs-exit', [2, 2, 2], [0, 1, 0])
  cellar.add('stairs-entrance', null, { at: [3005, 0, 5] })
  const { page, nav } = await open({ 'yard.glb': yard, 'cellar.glb': cellar }, { with: 'player' })
  expect(await page.until(nav.goTo([2995, 0, 5], { speed: 8 }))).toBe('arrived')
  expect(page.world.position()).toEqual(near(2995, 0, 5))
  await page.travel(WEST)
  expect(await page.until(nav.goTo([0, 0, 0], { speed: 8 }))).toBe('arrived')
  await page.settled()
  expect(page.world.position()).toEqual(near(3005, 0, 5))
})

test.each([
  ['a door', [0.2, 2.2, 2]],
  ['a low gate', [0.4, 1.2, 2]],
  ['a block', [3, 3, 3]],
])('%s opens a route when it is switched off, hidden or moved, with no physics', async (_, size) => {
  const { page, routeAcross } = await open({ 'yard.glb': yardWithDoor({ size }) })
  expect(await routeAcross()).toBeNull()
  const cancel = page.world.overrideObject({ zone: 'yard', name: 'Door' }, { solid: false })
  expect(await routeAcross()).toEqual([near(...WEST), near(...EAST)])
  cancel()
  expect(await routeAcross()).toBeNull()
  const [{ object }] = page.world.zones.contentOf('yard').findObjects({ name: 'Door' })
  object.visible = false
  expect(await routeAcross()).toHaveLength(2)
  object.visible = true
  expect(await routeAcross()).toBeNull()
  object.position.y += 3
  expect(await routeAcross()).toHaveLength(2)
})

test('a door counts while its zone is not loaded: by its override, or as it was last seen', async () => {
  const { page, routeAcross } = await open(
    { 'yard.glb': yardWithDoor(), 'far.glb': ground(2000) },
    { at: [2000, 2, 0] },
  )
  const cancel = page.world.overrideObject({ zone: 'yard', name: 'Door' }, { solid: false })
  expect(await routeAcross()).toHaveLength(2)
  cancel()
  expect(await routeAcross()).toBeNull()
  expect(page.world.zones.stateOf('yard')).toBe('unloaded')
  await page.moveCamera([0, 2, 0])
  page.world.zones.contentOf('yard').findObjects({ name: 'Door' })[0].object.visible = false
  await page.moveCamera([2000, 2, 0])
  expect([page.world.zones.stateOf('yard'), (await routeAcross()).length]).toEqual(['unloaded', 2])
})

test('addressable stairs and bridges stay floors, until they are switched off', async () => {
  const model = createModel()
  model.box('West', [20, 1, 20], [-14, -0.5, 0])
  model.box('East', [20, 2, 20], [13.6, 0, 0])
  model.box('Bridge', [6, 0.2, 2], [-1, -0.1, 0]).setExtras({ id: 0 })
  for (const i of [1, 2, 3, 4]) model.box(`Stair ${i}`, [0.4, i / 4, 2], [1.8 + 0.4 * i, i / 8, 0]).setExtras({ id: i })
  const { page, nav } = await open({ 'yard.glb': model })
  const routeAcross = () => page.until(nav.findRoute(WEST, [10, 1, 0]))
  expect((await routeAcross()).at(-1)).toEqual(near(10, 1, 0))
  page.world.overrideObject({ zone: 'yard', name: 'Bridge' }, { visible: false })
  expect(await routeAcross()).toBeNull()
})

test('agents and the player plan again when a door opens or shuts, and when layers change', async () => {
  const plug = createModel()
  plug.box('Plug', [0.4, 3, 6], [0, 1.5, 18])
  const files = {
    'yard.glb': yardWithDoor({ hasGap: true }),
    'plug.glb': plug,
    'world.json': { zones: { plug: { layer: 'shut' } } },
  }
  const { page, nav } = await open(files, { with: 'player' })
  const object = objectAt([-10, 0, -2])
  const agent = nav.addAgent(object, { speed: 4 })
  const trails = [[], []]
  page.onFrame = () => {
    trails[0].push(object.position.toArray())
    trails[1].push(page.world.position())
  }
  async function crossWhile(goals, change) {
    for (const trail of trails) trail.length = 0
    const trips = Promise.all([agent.goTo(goals[0]), nav.goTo(goals[1])])
    await page.until(() => Math.abs(object.position.x) < 9 && Math.abs(page.world.position()[0]) < 9)
    await change()
    return page.until(trips)
  }
  let shut = null
  const openDoor = () => (shut = page.world.overrideObject({ zone: 'yard', name: 'Door' }, { solid: false }))
  const [eastwards, westwards] = [10, -10].map((x) => [-2, 2].map((z) => [x, 0, z]))
  expect(await crossWhile(eastwards, openDoor)).toEqual(['arrived', 'arrived'])
  expect(trails.map((trail) => Math.abs(crossingOf(trail)) < 1)).toEqual([true, true])
  expect(await crossWhile(westwards, () => shut())).toEqual(['arrived', 'arrived'])
  expect(trails.map((trail) => crossingOf(trail) > 16)).toEqual([true, true])
  expect(await crossWhile(eastwards, () => page.until(page.world.setLayers(['shut'])))).toEqual([
    'unreachable',
    'unreachable',
  ])
})

test('an agent that is saved is where it was after a reload, and one that is far away loads no zone', async () => {
  const baked = await bake({ 'yard.glb': walledYard(), 'home.glb': ground(2000), 'world.json': { start: 'home' } })
  const storage = { text: null, getItem: () => storage.text, setItem: (_, text) => (storage.text = text) }
  async function visit() {
    const nav = navigation()
    const object = objectAt(WEST)
    const agent = nav.addAgent(object, { speed: 20, saveAs: 'miller' })
    const page = await openWorld(baked, { with: 'player', plugins: [save({ key: 'game', version: 1, storage }), nav] })
    await page.settled()
    return { page, object, agent }
  }
  const first = await visit()
  first.page.site.requests.length = 0
  expect(await first.page.until(first.agent.goTo(EAST))).toBe('arrived')
  expect(first.page.site.requests).toEqual(navmeshRequests(first.page))
  window.dispatchEvent(new Event('pagehide'))
  first.page.world.dispose()
  expect((await visit()).object.position.toArray()).toEqual(near(...EAST))
})

test('a route rejects if its files do not come, or in a world with no navmesh, and follows a new bake', async () => {
  const { page, routeAcross } = await open({ 'yard.glb': walledYard(), 'world.json': { navigation: false } })
  await expect(routeAcross()).rejects.toThrow('This world has no navmesh.')
  page.site.intercept = (file) => file.endsWith('.nav') && new Response('', { status: 503 })
  await page.redeploy(await bake({ 'yard.glb': walledYard(4, 6) }))
  await page.frame()
  await expect(routeAcross()).rejects.toThrow('the server answered 503')
  page.site.intercept = null
  expect(crossingOf(await routeAcross())).toBeCloseTo(4.3, 0)
})
