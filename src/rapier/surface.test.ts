import rapier from '@dimforge/rapier3d-compat'
import { PlaneGeometry } from 'three'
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
