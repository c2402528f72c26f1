import rapier from '@dimforge/rapier3d-compat'
import { BoxGeometry, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { addBody, openWorld } from '../../fixtures/headless.ts'
import { engineOf } from './engine.ts'
import { interceptSteps } from './steps.ts'

/** A world that is stepped as `<Physics>` steps it. `frame` returns the number of steps that Rapier took. */
async function underPhysics() {
  await rapier.init()
  const world = new rapier.World({ x: 0, y: -10, z: 0 })
  const engine = engineOf({ rapier, world })
  const taken = vi.spyOn(world, 'step')
  const steps = interceptSteps(engine)
  let owed = 0
  function frame(seconds, announced = seconds) {
    taken.mockClear()
    steps.beginFrame(announced)
    for (owed += seconds; owed >= 1 / 60; owed -= 1 / 60) {
      world.timestep = 1 / 60
      world.step()
    }
    return taken.mock.calls.length
  }
  return { world, engine, steps, frame }
}

test('under <Physics>, a late frame takes few steps, and no time is lost', async () => {
  const { world, engine, steps, frame } = await underPhysics()
  expect(frame(0.251)).toBe(1)
  const platform = world.createRigidBody(rapier.RigidBodyDesc.kinematicVelocityBased().setLinvel(3, 0, 0))
  const ball = addBody({ physics: { world } }, rapier.ColliderDesc.ball(0.3), [0, 0, 0])
  expect([0.25, 1 / 60, 0.1, 0.05].map((seconds) => frame(seconds))).toEqual([4, 1, 3, 3])
  expect(platform.translation().x).toBeCloseTo(3 * (25 / 60), 3)
  expect(ball.linvel().y).toBeCloseTo(-10 * (25 / 60), 3)
  expect([world.timestep, world.numSolverIterations]).toEqual([expect.closeTo(1 / 60), 4])
  expect(frame(0.25, 0)).toBe(15)

  const visited = []
  engine.zoneOfBody.set(platform.handle, 'a')
  world.forEachRigidBody((body) => visited.push(body))
  expect(visited).toEqual([ball])
  steps.dispose()
  expect(frame(0.25)).toBe(15)
})

test('of many solids that move, those far from everyone take turns, and those that carry do not', async () => {
  const model = ground(0, 0, 400)
  model.add('Start-spawn', null, { at: [0, 0, 20] })
  const parent = model.add('All-keep')
  const deck = model.mesh(new BoxGeometry(2, 0.2, 2))
  for (let i = 0; i < 300; i++)
    model.add(`Deck ${i}-keep`, deck, { at: [8 * (i % 20) - 80, 1, -8 * Math.floor(i / 20)], parent })
  const baked = await bake({ 'a.glb': model, 'world.json': { zones: { a: { split: false } } } })
  const page = await openWorld(baked, { with: 'player' })
  await page.settled()
  await page.travel([0, 1.1, 0])
  const box = addBody(page, rapier.ColliderDesc.cuboid(0.2, 0.2, 0.2), [-80, 1.31, -80])
  const all = page.scene.getObjectByName('All-keep')
  page.onFrame = () => all.translateY(0.03)
  await page.wait(0.5)
  const moves = vi.spyOn(rapier.RigidBody.prototype, 'setRotation')
  await page.frame()
  expect(moves.mock.calls.length).toBeLessThan(90)
  moves.mockRestore()
  page.onFrame = null
  await page.wait(0.5)
  const top = all.position.y + 1.1
  expect(new Vector3(...page.world.position()).distanceTo({ x: 0, y: top, z: 0 })).toBeLessThan(0.01)
  expect(box.translation().y).toBeCloseTo(top + 0.2, 1)
  expect(page.world.groundAt([72, 9, -112]).height).toBeCloseTo(top, 2)
})

test.each([0.1, 0.25])('books that have come to rest stay on a lift that sways, in frames of %f s', async (seconds) => {
  const model = ground()
  model.box('Deck-keep', [20, 0.1, 20], [0, 1.8, 0])
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'physics' })
  await page.settled()
  const deck = page.scene.getObjectByName('Deck-keep')
  const books = [0, 1, 2, 3, 4].map((i) => addBody(page, rapier.ColliderDesc.cuboid(0.1, 0.01, 0.15), [i, 3 + i, i]))
  await page.until(() => books.every((book) => book.isSleeping()))
  for (let time = 0; time < 3; time += seconds) {
    deck.position.addScaledVector({ x: Math.sin(time), y: 3 * Math.sin(2 * time), z: 0 }, seconds)
    page.world.update(seconds)
  }
  for (const book of books) expect(book.translation().y - deck.position.y).toBeGreaterThan(0)
})
