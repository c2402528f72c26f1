import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { Euler, PlaneGeometry, Quaternion } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../fixtures/bake.ts'
import { addBody, openWorld } from '../../fixtures/headless.ts'
import { createModel } from '../../scripts/art/model.ts'

/** 40 m of floor in squares of a metre. */
function floor(x, { isWoundDown = false } = {}) {
  const model = createModel()
  const squares = new PlaneGeometry(40, 20, 40, 20).rotateX(isWoundDown ? Math.PI / 2 : -Math.PI / 2)
  model.add('Floor', model.mesh(squares), { at: [x, 0, 0] })
  return model
}

const SHAPES = {
  box: () => rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5),
  capsule: () => rapier.ColliderDesc.capsule(0.2, 0.3),
  ball: () => rapier.ColliderDesc.ball(0.5),
}

test.each([false, true])(
  'bodies slide over inner edges and a border with no hop (wound down: %s)',
  async (isWoundDown) => {
    const baked = await bake({ 'a.glb': floor(0, { isWoundDown }), 'b.glb': floor(40, { isWoundDown }) })
    const page = await openWorld(baked, { with: 'physics', at: [20, 2, 0] })
    await page.settled()
    const bodies = Object.values(SHAPES).map((shape, i) => {
      const collider = shape().setFriction(0).setFrictionCombineRule(rapier.CoefficientCombineRule.Min)
      return addBody(page, collider, [12, 0.5, i * 3 - 3.3], [4, 0, 0.2])
    })
    // As a character's is. With no friction, it would topple.
    bodies[1].lockRotations(true, true)
    let highest = 0
    page.onFrame = () => {
      highest = Math.max(highest, ...bodies.map((body) => body.translation().y - 0.5))
    }
    await page.wait(4)
    expect(highest).toBeLessThan(0.02)
    for (const body of bodies) {
      expect(body.translation().x).toBeGreaterThan(27)
      expect(body.translation().y).toBeCloseTo(0.5, 1)
    }
  },
)

test('a floor stops what comes from below too, and each collider has a fixed body', async () => {
  const page = await openWorld(await bake({ 'a.glb': floor(0) }), { with: 'physics' })
  await page.settled()
  const ball = addBody(page, SHAPES.ball(), [0.3, -1.5, 0.4], [0, 8, 0])
  let highest = -Infinity
  page.onFrame = () => {
    highest = Math.max(highest, ball.translation().y)
  }
  await page.wait(0.6)
  expect(highest).toBeLessThan(-0.3)
  const hit = page.physics.world.castRay(new rapier.Ray({ x: 5, y: 1, z: 5 }, { x: 0, y: -1, z: 0 }), 2, true)
  expect(hit.timeOfImpact).toBeCloseTo(1, 3)
  expect(hit.collider.parent().isFixed()).toBe(true)
})

const share = fc.integer({ min: 0, max: 999 }).map((value) => value / 1000)

test.each([
  ['books', [0.21, 0.02, 0.3], 1],
  ['cards', [0.1, 0.005, 0.16], 5],
])('no %s fall through a floor, however they are dropped', async (_, size, spread) => {
  const page = await openWorld(await bake({ 'a.glb': floor(0) }), { with: 'physics', step: 0.1 })
  await page.settled()
  const drops = fc.sample(fc.noBias(fc.tuple(share, share, share)), { seed: 1, numRuns: 50 })
  const bodies = drops.map(([height, pitch, roll], i) => {
    const at = [2 * (i % 10) - 9 + roll, 1 + spread * height, 2 * Math.floor(i / 10) - 5 + pitch]
    const body = addBody(page, rapier.ColliderDesc.cuboid(...size.map((side) => side / 2)), at)
    if (i % 3) body.setRotation(new Quaternion().setFromEuler(new Euler(6 * pitch, 0, 6 * roll)), true)
    return body
  })
  await page.wait(3)
  expect(bodies.filter((body) => body.translation().y < 0)).toHaveLength(0)
})

test('a book slides over inner edges, and loses no way', async () => {
  const page = await openWorld(await bake({ 'a.glb': floor(0) }), { with: 'physics' })
  await page.settled()
  const collider = rapier.ColliderDesc.cuboid(0.105, 0.01, 0.15).setFriction(0)
  const book = addBody(page, collider.setFrictionCombineRule(rapier.CoefficientCombineRule.Min), [-15, 0.02, 0.3])
  await page.wait(0.5)
  book.setLinvel({ x: 8, y: 0, z: 0.2 }, true)
  await page.wait(3)
  expect(book.translation().x).toBeGreaterThan(8.5)
  expect(book.translation().y).toBeCloseTo(0.01, 1)
})

test('balls bounce, from whatever height they fall', async () => {
  const page = await openWorld(await bake({ 'a.glb': floor(0) }), { with: 'physics' })
  await page.settled()
  const bouncy = rapier.ColliderDesc.ball(0.3).setRestitution(0.8)
  bouncy.setRestitutionCombineRule(rapier.CoefficientCombineRule.Max)
  const balls = [0, 1, 2, 3, 4].map((i) => addBody(page, bouncy, [i, 3.6 + 0.1 * i, 0.3]))
  await page.wait(1.5)
  for (const ball of balls) expect(ball.translation().y).toBeGreaterThan(1.5)
})
