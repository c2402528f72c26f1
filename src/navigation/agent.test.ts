import { PlaneGeometry } from 'three'
import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { crossingOf, lengthOf, navigationOf, objectAt, placeOf, walledYard } from '../../fixtures/navigation.ts'
import { createModel } from '../../scripts/art/model.ts'
import { distance } from '../format/space.ts'

const OBSERVER = () => [[-15, 0, -15]]
const near = (...place) => place.map((value) => expect.closeTo(value, 0.5))

test('an agent walks round a wall at its speed, faces its way, and says how each trip has ended', async () => {
  const nav = navigationOf(await bake({ 'yard.glb': walledYard() }))
  const object = objectAt([-10, 1, -5])
  const agent = nav.addAgent(object, { speed: 3 })
  const trail = []
  const options = { observers: OBSERVER, onStep: () => agent.velocity.some(Boolean) && trail.push(placeOf(object)) }
  const first = agent.goTo([-15, 0, 15])
  expect(await nav.until(agent.goTo([10, 0, -5]), options)).toBe('arrived')
  expect(await first).toBe('superseded')
  expect(placeOf(object)).toEqual(near(10, 0, -5))
  expect(crossingOf(trail)).toSatisfy((z) => z > 10.2 && z < 11.8)
  expect(lengthOf(trail) / (trail.length * 0.05)).toSatisfy((speed) => speed > 2.7 && speed <= 3.01)
  expect(object.rotation.y).toBeCloseTo(Math.atan2(10, -15.3), 0.5)
  expect(await nav.until(agent.goTo([100, 0, 0]), options)).toBe('unreachable')

  const trip = agent.goTo([-10, 0, 5])
  Object.assign(object.position, { x: -10, z: 0 })
  trail.length = 0
  expect(await nav.until(trip, options)).toBe('arrived')
  expect(lengthOf(trail)).toBeLessThan(5.1)
  expect(() => nav.addAgent(object, { speed: 0 })).toThrow('An agent needs a speed above 0, and got 0.')
})

test('agents keep apart, and from the observer, and all get through one door from both sides', async () => {
  const nav = navigationOf(await bake({ 'yard.glb': walledYard(-0.6, 0.6) }))
  const observer = [-5, 0, 0]
  const objects = [-10, 10].flatMap((x) => [-3, -1.5, 0, 1.5, 3].map((z) => objectAt([x, 0, z])))
  const agents = objects.map((object) => nav.addAgent(object, { speed: 2 }))
  const least = { toObserver: Infinity, inTheOpen: Infinity }
  function onStep() {
    const places = objects.map(placeOf).filter(([x]) => Math.abs(x) > 3)
    for (const [i, place] of places.entries()) {
      least.toObserver = Math.min(least.toObserver, distance(place, observer))
      for (const other of places.slice(i + 1)) least.inTheOpen = Math.min(least.inTheOpen, distance(place, other))
    }
  }
  // Five share each goal.
  const trips = agents.map((agent, i) => agent.goTo([-objects[i].position.x, 0, 0]))
  expect(await nav.until(Promise.all(trips), { observers: () => [observer], onStep })).toEqual(
    trips.map(() => 'arrived'),
  )
  expect(objects.map(({ position: { x } }) => Math.abs(x) > 8 && Math.sign(x))).toEqual([
    1, 1, 1, 1, 1, -1, -1, -1, -1, -1,
  ])
  expect(Math.min(least.toObserver, least.inTheOpen)).toBeGreaterThan(0.35)
})

test('an agent that finds the only door taken gives up', async () => {
  const nav = navigationOf(await bake({ 'yard.glb': walledYard(-0.4, 0.4) }))
  const agent = nav.addAgent(objectAt([-5, 0, 0]))
  expect(await nav.until(agent.goTo([5, 0, 0]), { observers: () => [[0, 0, 0]] })).toBe('unreachable')
})

async function hills() {
  const heightAt = (x) => 6 * Math.sin(x / 30)
  const land = new PlaneGeometry(900, 60, 225, 1).rotateX(-Math.PI / 2)
  const { position } = land.attributes
  for (let i = 0; i < position.count; i++) position.setY(i, heightAt(position.getX(i)))
  const model = createModel()
  model.add('Land', model.mesh(land))
  return { heightAt, baked: await bake({ 'land.glb': model, 'world.json': { horizon: 5000 } }) }
}

test('far away an agent goes on along the graph at the same speed, and is on the ground when it is met', async () => {
  const { heightAt, baked } = await hills()
  const [from, to] = [-440, 440].map((x) => [x, heightAt(x), 0])
  async function walk(observers) {
    const nav = navigationOf(baked)
    const object = objectAt(from)
    const agent = nav.addAgent(object, { speed: 8 })
    const seen = { steps: 0, onGraph: 0, errorInView: 0 }
    function onStep() {
      const { x, y } = object.position
      if (agent.velocity.some(Boolean)) seen.steps++
      if (!agent.isOnGround) seen.onGraph++
      const [placeX, placeY] = agent.place()
      expect(placeY).toBeCloseTo(heightAt(placeX), 0)
      if (observers(object).some(([at]) => Math.abs(at - x) < 60))
        seen.errorInView = Math.max(seen.errorInView, Math.abs(y - heightAt(x)))
    }
    expect(await nav.until(agent.goTo(to), { observers: () => observers(object), onStep })).toBe('arrived')
    expect(placeOf(object)).toEqual(near(...to))
    return { ...seen, tiles: nav.reads.length }
  }
  const followed = await walk(({ position: { x } }) => [[x, heightAt(x), 20]])
  const met = await walk(() => [[0, 0, 20]])
  const alone = await walk(() => [])
  expect([followed.onGraph, met.onGraph > 500, alone.onGraph > 2000]).toEqual([0, true, true])
  expect(Math.max(followed.errorInView, met.errorInView)).toBeLessThan(0.3)
  for (const { steps } of [followed, met, alone]) expect((steps * 0.05 * 8) / 888).toBeCloseTo(1, 0.9)
  expect(alone.tiles).toBeLessThan(followed.tiles - 3)
})

test('an agent that is stopped on the graph comes to stand on the ground', async () => {
  const { heightAt, baked } = await hills()
  const nav = navigationOf(baked)
  const object = objectAt([-440, heightAt(-440), 0])
  const agent = nav.addAgent(object, { speed: 8 })
  const onStep = () => object.position.x > -130 && agent.stop()
  expect(await nav.until(agent.goTo([440, heightAt(440), 0]), { onStep })).toBe('superseded')
  await nav.until(
    vi.waitUntil(() => agent.isOnGround && Math.abs(object.position.y - heightAt(object.position.x)) < 0.3),
  )
  expect(object.position.x).toBeGreaterThan(-200)
})

test('an agent takes a path, watched or not', async () => {
  const [yard, cellar] = [ground(0, 0, 40), ground(3000, 0, 20)]
  yard.box('stairs-exit', [2, 2, 2], [0, 1, 0])
  cellar.add('stairs-entrance', null, { at: [3005, 0, 5] })
  const nav = navigationOf(await bake({ 'yard.glb': yard, 'cellar.glb': cellar }))
  for (const observers of [() => [], OBSERVER, () => [[3000, 0, 0]]]) {
    const object = objectAt([-10, 0, 0])
    expect(await nav.until(nav.addAgent(object, { speed: 4 }).goTo([2995, 0, 5]), { observers })).toBe('arrived')
    expect(distance(placeOf(object), [2995, 0, 5])).toBeLessThan(1)
  }
})
