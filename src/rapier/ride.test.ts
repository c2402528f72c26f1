import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { BoxGeometry, Euler, Group, Quaternion, Vector3 } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { player } from '../features/player/player.ts'

const RUNS = process.env.SEAMWALK_THOROUGH ? 150 : 6
/** Half the inside of the cabin, whose origin is at its middle. */
const HALF = new Vector3(1.5, 1.4, 1.2)
const HOME = new Vector3(0, 30, 0)
const WALL = 0.04
const WALLS = [0, 1, 2].flatMap((axis) =>
  [-1, 1].map((side) => ({
    size: HALF.clone().addScalar(WALL).multiplyScalar(2).setComponent(axis, WALL).toArray(),
    at: new Vector3().setComponent(axis, side * (HALF.getComponent(axis) + WALL / 2)).toArray(),
  })),
)

const feetOf = ({ world }) => new Vector3(...world.position())
const press = (code, isDown = true) =>
  window.dispatchEvent(Object.assign(new Event(isDown ? 'keydown' : 'keyup'), { code }))

function yard() {
  const model = ground(0, 0, 400)
  model.add('Start-spawn', null, { at: [0, 0, 20] })
  return model
}

function addCabin(model) {
  const walls = WALLS.map(({ size, at }) => new BoxGeometry(...size).translate(...at))
  return model.add('Cabin-keep-col', model.mesh(mergeGeometries(walls)), { at: HOME.toArray() })
}

const open = async (model, options) => {
  const page = await openWorld(await bake({ 'a.glb': model, 'world.json': { zones: { a: { split: false } } } }), {
    with: 'player',
    ...options,
  })
  await page.settled()
  return page
}

/** Each gives the object that the app moves and, for a body, what passes the move on to Rapier. */
const CABINS = {
  async 'one mesh'() {
    const model = yard()
    addCabin(model)
    const page = await open(model)
    return { page, cabin: page.scene.getObjectByName('Cabin-keep-col') }
  },
  async 'six objects'() {
    const model = yard()
    const parent = model.add('Cabin-keep', null, { at: HOME.toArray() })
    for (const [i, { size, at }] of WALLS.entries())
      model.add(`Wall ${i}-keep`, model.mesh(new BoxGeometry(...size)), { at, parent })
    const page = await open(model)
    return { page, cabin: page.scene.getObjectByName('Cabin-keep') }
  },
  async "the app's own body"() {
    const page = await open(yard())
    const { world } = page.physics
    const body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased())
    for (const { size, at } of WALLS)
      world.createCollider(rapier.ColliderDesc.cuboid(...size.map((side) => side / 2)).setTranslation(...at), body)
    const cabin = new Group()
    const commit = () => {
      body.setTranslation(cabin.position, true)
      body.setRotation(cabin.quaternion, true)
    }
    return { page, cabin, commit }
  },
}

const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100)
const vector = (most) => fc.tuple(...Array(3).fill(between(-most, most))).map((xyz) => new Vector3(...xyz))
const frames = fc.array(
  fc.record({
    seconds: fc.oneof(
      fc.constant(1 / 60),
      fc.integer({ min: 5, max: 300 }).map((ms) => ms / 1000),
    ),
    keys: fc.subarray(['KeyW', 'KeyA', 'KeyS', 'KeyD', 'Space', 'ShiftLeft']),
  }),
  { minLength: 6, maxLength: 6 },
)
/** For a few frames, it keeps a velocity, and turns about Y alone or about every axis. */
const legs = fc.array(
  fc.record({ frames, velocity: fc.oneof(vector(6), vector(30)), spin: vector(4), tumbles: fc.boolean() }),
  { minLength: 8, maxLength: 8 },
)

function playFrame({ world }, { seconds, keys }) {
  for (const key of keys) press(key)
  world.update(seconds)
  for (const key of keys) press(key, false)
}

function expectInside(page, cabin) {
  const waist = cabin.worldToLocal(feetOf(page).add({ x: 0, y: 1.1, z: 0 }))
  for (const axis of 'xyz') expect(Math.abs(waist[axis]), axis).toBeLessThan(HALF[axis] - 0.1)
}

test.each(Object.keys(CABINS))('nobody leaves a closed cabin that the app moves and turns: %s', async (kind) => {
  const { page, cabin, commit = () => {} } = await CABINS[kind]()
  const property = fc.asyncProperty(legs, async (way) => {
    cabin.position.copy(HOME)
    cabin.quaternion.identity()
    commit()
    await page.wait(0.1)
    await page.travel([0, HOME.y - HALF.y, 0])
    for (const { frames, velocity, spin, tumbles } of way) {
      for (const frame of frames) {
        const turn = spin.clone().multiply({ x: +tumbles, y: 1, z: +tumbles }).multiplyScalar(frame.seconds)
        cabin.position
          .addScaledVector(velocity, frame.seconds)
          .clamp({ x: -150, y: 5, z: -150 }, new Vector3(150, 150, 150))
        cabin.quaternion.premultiply(new Quaternion().setFromEuler(new Euler().setFromVector3(turn)))
        commit()
        playFrame(page, frame)
        expectInside(page, cabin)
      }
    }
  })
  await fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true })
})

test('nor one that a clip swings, tumbles, takes far below the ground, and begins again elsewhere', async () => {
  const model = yard()
  const node = addCabin(model)
  const place = (share) => [60 * Math.sin(5 * share), HOME.y - 90 * share + 8 * Math.sin(30 * share), 40 * share]
  const turn = (share) => new Quaternion().setFromEuler(new Euler(9 * share ** 2, 20 * share, 0)).toArray()
  model.animate('Ride', 12, 60, [
    [node, 'translation', place],
    [node, 'rotation', turn],
  ])
  let mixer = null
  const page = await open(model, { plugins: [{ attach: (zone) => ({ mixer } = zone) }] })
  const cabin = page.scene.getObjectByName('Cabin-keep-col')
  mixer.setTime(0)
  mixer.timeScale = 0
  await page.travel([0, HOME.y - HALF.y, 0])
  mixer.timeScale = 1
  for (const frame of fc.sample(frames, { seed: 1, numRuns: 8 * RUNS }).flat()) {
    playFrame(page, frame)
    expectInside(page, cabin)
  }
  expect(mixer.time).toBeGreaterThan(12)
  expect(page.handle.snapshot().player.falls).toBe(0)
})

test.each([
  [-6, 1 / 60],
  [6, 1 / 60],
  [-6, 0.25],
])('a jump in a cabin that rises at %i m/s, in frames of %f s, ends on its floor', async (speed, seconds) => {
  const { page, cabin } = await CABINS['one mesh']()
  await page.travel([0, HOME.y - HALF.y, 0])
  const heights = []
  for (let time = 0; time < 2; time += seconds) {
    cabin.position.y += speed * seconds
    playFrame(page, { seconds, keys: heights.length === 2 ? ['Space'] : [] })
    heights.push(feetOf(page).y - cabin.position.y + HALF.y)
  }
  expect(Math.max(...heights)).toBeGreaterThan(0.7)
  expect(Math.min(...heights)).toBeCloseTo(0, 2)
  expect(heights.at(-1)).toBeCloseTo(0, 2)
})

/** A deck that the app moves, whose top is at `top`. */
async function withDeck(top, options) {
  const model = yard()
  model.box('Deck-keep', [4, 0.1, 4], [0, top - 0.05, 0])
  const page = await open(model, options)
  return { page, deck: page.scene.getObjectByName('Deck-keep') }
}

test('a lift that comes up through the ground in one long frame takes along who stands there', async () => {
  const { page, deck } = await withDeck(-0.1)
  await page.travel([0, 0, 0])
  deck.position.y += 2.5
  page.world.update(0.25)
  expect(feetOf(page).y).toBeCloseTo(2.4, 2)
})

test('a lift that comes down on the player does not press them through the ground', async () => {
  const { page, deck } = await withDeck(3)
  await page.travel([0, 0, 0])
  page.onFrame = () => deck.position.setY(Math.max(-1, deck.position.y - 0.1))
  await page.wait(3)
  expect(feetOf(page).y).toBeCloseTo(0, 2)
  expect(page.handle.snapshot().player.falls).toBe(0)
})

test('an open deck carries the player at 60 m/s, but not when it is put elsewhere', async () => {
  const { page, deck } = await withDeck(2)
  await page.travel([0, 2, 0])
  for (const speed of [20, 40, 60, 60, 30, 0]) {
    deck.position.x += speed * 0.1
    page.world.update(0.1)
  }
  expect(feetOf(page).x).toBeCloseTo(21, 2)
  deck.position.x += 30
  await page.wait(1)
  expect(feetOf(page).distanceTo({ x: 21, y: 0, z: 0 })).toBeLessThan(0.01)
})

test('a deck that the app moves after the update is not drawn ahead of its rider, nor of the camera', async () => {
  const avatar = new Group()
  const { page, deck } = await withDeck(2, { with: 'physics', plugins: [player({ avatar })] })
  await page.travel([1, 2, 0])
  const { world, renderer, scene, camera } = page
  const onDeck = ({ matrixWorld }) => deck.matrixWorld.clone().invert().multiply(matrixWorld).elements
  const drawn = []
  deck.onBeforeRender = () => drawn.push([...onDeck(avatar), ...onDeck(camera)])
  deck.frustumCulled = false
  renderer.render(scene, camera)
  for (const seconds of [0.016, 0.1, 0.005, 0.25, 0.016]) {
    world.update(seconds)
    deck.position.addScaledVector({ x: 6, y: 3, z: 0 }, seconds)
    // As for a reflection, in the middle of the app's moves.
    renderer.render(scene, camera)
    deck.rotateY(seconds)
    renderer.render(scene, camera)
    expect(deck.worldToLocal(feetOf(page)).distanceTo({ x: 1, y: 0.05, z: 0 })).toBeLessThan(0.002)
  }
  expect(drawn).toHaveLength(11)
  for (const each of drawn) expect(each).toEqual(drawn[0].map((value) => expect.closeTo(value, 2)))
})
