import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { tutorialFiles } from '../../../fixtures/tutorial.ts'
import { findPlaces } from './find-places.ts'
import { angleBetween } from './turn.ts'
import { PlaceVisit } from './visit.ts'

const near = (...values) => values.map((value) => expect.closeTo(value, 0.7))
const namesIn = async (page) => (await page.until(findPlaces(page.world))).map(({ name }) => name)

async function open(files) {
  const page = await openWorld(await bake(files), { with: 'player' })
  await page.settled()
  const all = await page.until(findPlaces(page.world))
  const travels = []
  page.world.on('travel', (event) => travels.push(event))
  const placeOf = (name) => all.find((place) => place.name === name)
  const begin = (name) => new PlaceVisit(page.context, placeOf(name))
  const visit = (name) => page.until(begin(name).done).then(page.settled)
  return { page, travels, placeOf, begin, visit }
}

test('places are the named cameras of the layers that are on, in natural order, without cutscenes’', async () => {
  const model = ground(0, 0, 20)
  for (const name of ['Hall 10', 'Hall 2', '']) model.camera(name, [0, 1.6, 0], [0, 0, -5])
  model.add('Old', null).addChild(model.camera('Old_Orientation', [0, 1.6, 0], [0, 0, -5]))
  model.spin(model.camera('intro', [0, 5, 0], [0, 0, -5]), 2)
  model.box('intro-cutscene', [1, 2, 1], [8, 1, 8])
  for (let i = 0; i < 600; i++) model.add(`Empty ${i}`, null)
  const ruins = ground(20, 0, 20)
  ruins.camera('Ash', [20, 1.6, 0], [0, 0, 0])
  const page = await openWorld(
    await bake({ 'a.glb': model, 'b.glb': ruins, 'world.json': { zones: { b: { layer: 'war' } } } }),
  )
  await page.settled()
  page.site.requests.length = 0
  expect(await namesIn(page)).toEqual(['Hall 2', 'Hall 10', 'Old'])
  expect(page.site.requests).toHaveLength(2)
  await page.until(page.world.setLayers(['war']))
  expect(await namesIn(page)).toEqual(['Ash', 'Hall 2', 'Hall 10', 'Old'])
})

test('a near place is walked to with a smooth turn, steering ends that, and reduced motion cuts', async () => {
  const { page, travels, placeOf, begin, visit } = await open(tutorialFiles())
  const poses = []
  page.onFrame = () => poses.push(page.world.pose())
  for (const name of ['3 Gallery', '2 Pond']) {
    await visit(name)
    const { position, yaw, pitch } = placeOf(name)
    const pose = page.world.pose()
    expect(pose.position).toEqual(near(position[0], 0, position[2]))
    expect(angleBetween(pose.yaw, yaw)).toBeCloseTo(0, 4)
    expect(pose.pitch).toBeCloseTo(pitch, 4)
  }
  expect(travels).toEqual([])
  const turns = poses.slice(1).map(({ yaw }, i) => Math.abs(angleBetween(poses[i].yaw, yaw)))
  expect(Math.max(...turns)).toBeLessThan(0.07)

  begin('3 Gallery')
  await page.until(() => page.world.position()[0] > -7)
  const stopSteering = page.world.addPlugin({ readInput: (input) => Object.assign(input, { turn: input.turn + 0.01 }) })
  await page.frame()
  stopSteering()
  await page.settled()
  expect(page.world.position()[0]).toBeLessThan(-6)

  vi.stubGlobal('matchMedia', () => ({ matches: true }))
  poses.length = 0
  await visit('3 Gallery')
  expect(new Set(poses.map(({ position }) => Math.round(position[2]))).size).toBe(2)
  expect(page.world.position()).toEqual(near(2, 0, -11))
})

test('a far or shut-off place is travelled to, and one where nobody can stand gives its picture', async () => {
  const model = ground(0, 0, 120)
  model.add('Spawn', null)
  model.box('Terrace', [6, 2, 6], [8, 1, 0])
  const cameras = { Far: [50, 1.6, 0], Terrace: [8, 3.6, 0], Above: [-9, 300, 5], Outside: [900, 20, 0] }
  for (const [name, at] of Object.entries(cameras)) model.camera(name, at, [0, 0, 0])
  const { page, travels, placeOf, visit } = await open({ 'a.glb': model })
  await visit('Terrace')
  expect(page.world.position()).toEqual(near(8, 2, 0))
  await visit('Far')
  expect(page.world.pose()).toMatchObject({ position: near(50, 0, 0), yaw: expect.closeTo(Math.PI / 2) })
  expect(travels).toHaveLength(2)

  for (const name of ['Above', 'Outside']) {
    await visit(name)
    await page.wait(1)
    expect(page.camera.position.toArray()).toEqual(cameras[name])
    expect(page.camera.rotation.x).toBeCloseTo(placeOf(name).pitch)
    expect(page.handle.snapshot().player).toMatchObject({ grounded: true, falls: 0 })
    if (name === 'Above') expect(page.world.position()).toEqual(near(-9, 0, 5))
    await page.walkTo([-3, 0, 3])
    expect(page.camera.position.length()).toBeLessThan(12)
  }
})
