import { join } from 'node:path'
import rapier from '@dimforge/rapier3d-compat'
import { Box3, BoxGeometry, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { bake, ground, project } from '../../fixtures/bake.ts'
import { addBody, openWorld, statesOf } from '../../fixtures/headless.ts'
import { player } from '../features/player/player.ts'

const CORPUS = process.env.SEAMWALK_CORPUS

/** Ground with a spawn, and a deck of 6 m whose top is at y = 2. `more` adds to it. */
function yard(name, more = () => {}) {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 20] })
  more(model, model.box(name, [6, 0.4, 6], [0, 1.8, 0]))
  return model
}

const objectNamed = ({ scene }, name) => scene.getObjectByName(name)
const feetOf = ({ world }) => new Vector3(...world.position())

/** Opens a world, and stands the player on the deck, so far from its middle. */
async function board(files, name, [x, z] = [0, 0], options = {}) {
  const page = await openWorld(await bake(files), { with: 'player', ...options })
  await page.settled()
  const deck = objectNamed(page, name)
  page.world.travel(deck.getWorldPosition(new Vector3()).add({ x, y: 0.6, z }).toArray())
  await page.until(
    () => !page.world.store.getState().held && feetOf(page).y > 1 && page.handle.snapshot().player.grounded,
  )
  return Object.assign(page, { deck, onDeck: () => deck.worldToLocal(feetOf(page)) })
}

async function expectToRide(page, seconds) {
  const start = page.onDeck()
  let farthest = 0
  page.onFrame = () => {
    farthest = Math.max(farthest, page.onDeck().distanceTo(start))
  }
  await page.wait(seconds)
  expect(farthest).toBeLessThan(0.1)
  expect(page.handle.snapshot().player).toMatchObject({ grounded: true, falls: 0 })
}

const toAndFro = (share) => 1 - Math.abs(1 - 2 * share)

test.each([1 / 60, 1 / 8])('a lift carries the player up and down, at frames of %f s', async (step) => {
  const lift = (model, deck) =>
    model.animate('Lift', 12, 3, [[deck, 'translation', (share) => [0, 1.8 + 12 * toAndFro(share), 0]]])
  const page = await board({ 'a.glb': yard('Lift-col', lift) }, 'Lift-col', [1, 0], { step })
  await expectToRide(page, 12)
})

test('a turntable carries the player round, and turns their view with it', async () => {
  const page = await board(
    { 'a.glb': yard('Table-col', (model, deck) => model.spin(deck, 8, [0, 1, 0])) },
    'Table-col',
    [2, 0],
  )
  const before = page.camera.getWorldDirection(new Vector3()).setY(0)
  await expectToRide(page, 2)
  expect(page.camera.getWorldDirection(new Vector3()).setY(0).angleTo(before)).toBeCloseTo(Math.PI / 2, 1)
})

test('a ferry carries the player out of its own zone and into others, and stays attached', async () => {
  const ferry = (model, deck) =>
    model.animate('Ferry', 60, 3, [[deck, 'translation', (share) => [240 * toAndFro(share), 1.8, 0]]])
  const files = { 'a.glb': yard('Ferry-col', ferry), 'b.glb': ground(80), 'c.glb': ground(160), 'd.glb': ground(240) }
  const page = await board(files, 'Ferry-col', [2, 0])
  await expectToRide(page, (200 - feetOf(page).x) / 8)
  expect(feetOf(page).x).toBeGreaterThan(190)
  expect(statesOf(page.handle.snapshot()).attached).toEqual(expect.arrayContaining(['a', 'c']))
  // Who waits at the far end sees it come.
  expect((await page.travel([240, 0, 8])).zones.a).toEqual({ state: 'attached', shown: 'closeup' })
})

test('a kept object that the app moves carries the player, far past its trigger, and a loose box too', async () => {
  const page = await board({ 'a.glb': yard('Raft-keep'), 'b.glb': ground(80), 'c.glb': ground(160) }, 'Raft-keep')
  const box = addBody(page, rapier.ColliderDesc.cuboid(0.3, 0.3, 0.3).setFriction(1), [-2, 2.3, 2])
  let speed = 0
  page.world.addPlugin({
    lateUpdate(seconds) {
      speed = Math.min(8, speed + 2 * seconds)
      page.deck.position.x += speed * seconds
    },
  })
  await page.wait(22)
  const { x } = page.deck.position
  expect(x).toBeGreaterThan(155)
  expect(feetOf(page).distanceTo({ x, y: 2, z: 0 })).toBeLessThan(0.5)
  expect(new Vector3().copy(box.translation()).distanceTo({ x: x - 2, y: 2.3, z: 2 })).toBeLessThan(0.9)
  expect(page.handle.snapshot().zones.a).toEqual({ state: 'attached', shown: 'closeup' })
})

test("the app's own kinematic platform carries the player, who lands on it again after a jump", async () => {
  const page = await openWorld(await bake({ 'a.glb': ground() }), { with: 'player' })
  const { world } = page.physics
  const platform = world.createRigidBody(rapier.RigidBodyDesc.kinematicVelocityBased().setTranslation(0, 1.8, 0))
  world.createCollider(rapier.ColliderDesc.cuboid(1, 0.2, 1), platform)
  await page.settled()
  await page.travel([0, 2, 0])
  platform.setLinvel({ x: 3, y: 0, z: 0 }, true)
  await page.wait(2)
  window.dispatchEvent(Object.assign(new Event('keydown'), { code: 'Space' }))
  await page.wait(0.3)
  expect(feetOf(page).y).toBeGreaterThan(2.8)
  await page.wait(1.7)
  expect(platform.translation().x).toBeCloseTo(12, 0)
  expect(feetOf(page).distanceTo({ x: 12, y: 2, z: 0 })).toBeLessThan(0.3)
})

/** A wall at z = 10 that bars the way from the spawn, among so many other objects with properties. */
function barred(others) {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 20] })
  const hinge = model.add('Hinge', null, { at: [-3, 0, 10], extras: { door: true } })
  model.add('Leaf', model.mesh(new BoxGeometry(6, 3, 0.2)), { at: [3, 1.5, 0], parent: hinge })
  for (let i = 0; i < others; i++)
    model.box(`Crate ${i}`, [1, 1, 1], [10 + 2 * (i % 10), 0.5, i]).setExtras({ crate: i })
  return model
}

const OPENINGS = {
  'swung open': (hinge) => hinge.rotateY(Math.PI / 2),
  hidden: (hinge) => Object.assign(hinge, { visible: false }),
  'turned a little, and then hidden': async (hinge, page) => {
    page.onFrame = () => hinge.rotateY(0.001)
    await page.wait(0.2)
    hinge.visible = false
  },
  removed: (hinge) => hinge.removeFromParent(),
  'scaled to nothing': (hinge) => hinge.scale.setScalar(0),
  shrunk: (hinge) => hinge.scale.setScalar(0.2),
  'switched off': (_, { world }) => world.overrideObject({ zone: 'a', name: 'Hinge' }, { solid: false }),
}

test.each([0, 30])('a door among %i others is in the way until it is opened, in any manner', async (others) => {
  const baked = await bake({ 'a.glb': barred(others) })
  for (const [manner, open] of Object.entries(OPENINGS)) {
    const page = await openWorld(baked, { with: 'player' })
    await page.settled()
    expect(await page.walkTo([0, 0, 0]), manner).toBe('blocked')
    await page.walkTo([0, 0, 15])
    await open(objectNamed(page, 'Hinge'), page)
    await page.wait(0.1)
    expect(await page.walkTo([0, 0, 0]), manner).toBe('arrived')
    // A swung door is solid where it now is, and so is all that shared its collider.
    expect(page.world.groundAt([-3, 9, 6]).height, manner).toBeCloseTo(manner === 'swung open' ? 3 : 0, 1)
    expect(page.world.groundAt([12, 9, 1]).height, manner).toBeCloseTo(others > 0 ? 1 : 0, 1)
  }
})

test('a hidden object can be made solid all the same, and a closing door pushes the player aside', async () => {
  const page = await openWorld(await bake({ 'a.glb': barred(0) }), { with: 'player' })
  await page.settled()
  const cancel = page.world.overrideObject({ zone: 'a', name: 'Hinge' }, { visible: false, solid: true })
  expect(await page.walkTo([0, 0, 0])).toBe('blocked')
  cancel()
  const hinge = objectNamed(page, 'Hinge')
  page.onFrame = () => hinge.translateZ(0.05)
  await page.wait(2)
  expect(hinge.visible).toBe(true)
  expect(feetOf(page).z).toBeGreaterThan(hinge.position.z + 0.2)
})

test("the player's size, step, slope and collision groups can be set, and changed", async () => {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  model.box('Beam', [1, 1, 4], [5, 1.7, 0])
  model.box('Step', [4, 0.7, 4], [-7, 0.35, 0])
  model.add('Ramp', model.mesh(new BoxGeometry(4, 0.1, 8).rotateX(0.7)), { at: [0, 2, -8] })
  const options = {}
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'physics', plugins: [player(options)] })
  page.physics.world.createCollider(
    rapier.ColliderDesc.cuboid(2, 2, 0.2).setTranslation(0, 2, 5).setCollisionGroups(0x0002_0001),
  )
  await page.settled()
  async function results() {
    const all = []
    for (const to of [
      [8, 0, 0],
      [-7, 0, 0],
      [0, 0, -10],
      [0, 0, 8],
    ]) {
      await page.travel([0, 0, 0])
      all.push(await page.walkTo(to, 5))
    }
    return all
  }
  expect(await results()).toEqual(['blocked', 'blocked', 'arrived', 'blocked'])
  Object.assign(options, { height: 1.1, stepHeight: 0.75, radius: 0.25, maxSlope: 30, collisionGroups: 0x0002_ffff })
  expect(await results()).toEqual(['arrived', 'arrived', 'blocked', 'arrived'])
  expect(() => page.world.addPlugin(player({ height: 1, stepHeight: 2 }))).toThrow(/stepHeight below its height/)
})

test.skipIf(!CORPUS)('the exported ferry is solid where it is drawn', async () => {
  const baked = await (await project()).bake({ source: join(CORPUS, 'exports/lift/exported') })
  const page = await openWorld(baked, { with: 'player' })
  await page.settled()
  expect(await page.walkTo([0, 0, -8], 4)).toBe('arrived')
  expect(page.handle.snapshot().player.falls).toBe(0)
})

test
  .skipIf(!CORPUS)
  .each(['MoonTower_Action_Elevator', 'TheWhale_Action_Elevator', 'shell_elevator', 'train_elevator'])(
  "the plaza's %s carries the player all its way",
  async (name) => {
    const baked = await (await project()).bake({ source: join(CORPUS, `worlds/genesis-plaza/${name}.glb`) })
    let zone = null
    const page = await openWorld(baked, { with: 'player', plugins: [{ attach: (attached) => (zone = attached) }] })
    await page.settled()
    const [clip] = zone.animations
    const deck = objectNamed(page, clip.tracks[0].name.split('.')[0])
    zone.mixer.timeScale = 0
    const [x, y, z] = new Box3().setFromObject(deck).getCenter(new Vector3()).toArray()
    await page.travel([x, page.world.groundAt([x, y + 1, z]).height, z])
    await page.wait(0.5)
    const heights = []
    page.world.addPlugin({ update: () => heights.push(feetOf(page).y) })
    zone.mixer.timeScale = 1
    page.onDeck = () => deck.worldToLocal(feetOf(page)).multiply(deck.scale)
    await expectToRide(page, clip.duration)
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(4)
  },
)

test('a lift that starts to move wakes a body that floats above it, as a controller on a ray does', async () => {
  const page = await openWorld(await bake({ 'a.glb': yard('Deck-keep') }), { with: 'physics' })
  await page.settled()
  const floating = addBody(page, rapier.ColliderDesc.ball(0.3), [0, 2.7, 0])
  floating.setGravityScale(0, false)
  await page.until(() => floating.isSleeping())
  objectNamed(page, 'Deck-keep').position.y -= 0.05
  await page.frame()
  expect(floating.isSleeping()).toBe(false)
})

test('a late frame takes few steps while no body is in motion, whatever a clip moves', async () => {
  const page = await board(
    { 'a.glb': yard('Table-col', (model, deck) => model.spin(deck, 8, [0, 1, 0])) },
    'Table-col',
    [2, 0],
  )
  const step = vi.spyOn(page.physics.world, 'step')
  page.world.update(0.25)
  expect(step.mock.calls.length).toBeLessThanOrEqual(2)
  const ball = addBody(page, rapier.ColliderDesc.ball(0.3), [20, 9, 0])
  page.world.update(0.25)
  expect(ball.linvel().y).toBeCloseTo(-9.81 * 0.25, 0)
})

test('a book stays on a lift, in frames that are no whole number of steps', async () => {
  const page = await openWorld(await bake({ 'a.glb': yard('Deck-keep') }), { with: 'physics' })
  await page.settled()
  const deck = objectNamed(page, 'Deck-keep')
  const book = addBody(page, rapier.ColliderDesc.cuboid(0.1, 0.01, 0.15).setFriction(1), [0, 2.3, 0])
  await page.wait(1)
  let speed = 0
  for (const seconds of Array(20)
    .fill([1 / 60, 1 / 144, 0.1, 1 / 60, 0.25, 1 / 144])
    .flat()) {
    speed = Math.min(3, speed + seconds)
    deck.position.addScaledVector({ x: 1, y: 1, z: 0 }, speed * seconds)
    page.world.update(seconds)
  }
  expect(new Vector3().copy(book.translation()).distanceTo(deck.position)).toBeLessThan(0.6)
})
