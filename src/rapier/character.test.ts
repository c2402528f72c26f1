import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { BoxGeometry, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { addBody, openWorld } from '../../fixtures/headless.ts'
import { characterShape } from '../world/physics/character-shape.ts'
import { createCharacter } from './character.ts'
import { engineOf } from './engine.ts'

await rapier.init()

/** Walks 8 m from x = -3 over ground with the profile `[x, y][]`, and returns where the feet end, from the floor. */
function walk(profile, { floor, speed, bearing }) {
  const world = new rapier.World({ x: 0, y: -9.8, z: 0 })
  const corners = profile.flatMap(([x, y]) => [x, floor + y, -40, x, floor + y, 40])
  const triangles = profile.slice(1).flatMap((_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner))
  world.createCollider(rapier.ColliderDesc.trimesh(Float32Array.from(corners), Uint32Array.from(triangles)))
  const character = createCharacter(engineOf({ rapier, world }), characterShape({}))
  world.step()
  character.place(new Vector3(-3, character.groundBelow(-3, floor + 5, 0, 10), 0))
  for (let gone = 0; gone < 8; gone += speed / 60)
    character.move((Math.cos(bearing) * speed) / 60, (Math.sin(bearing) * speed) / 60, 1 / 60)
  world.free()
  return { x: character.position.x, y: character.position.y - floor }
}
const between = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100)
const walker = fc.record({ floor: between(-50, 50), speed: between(3, 10), bearing: between(-0.5, 0.5) })

test('a step is climbed however its face leans, from level or sloping ground', () => {
  const property = fc.property(
    walker,
    between(0.1, 0.3),
    between(0, 0.15),
    fc.constantFrom(0, 0, 0, -2, 2),
    (who, height, lean, y) => {
      const end = walk(
        [
          [-6, y],
          [0, 0],
          [lean, height],
          [20, height],
        ],
        who,
      )
      expect(end.x).toBeGreaterThan(3)
      expect(end.y).toBeCloseTo(height, 2)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 400 })
})

test('a bank of more than 50 degrees is not', () => {
  const property = fc.property(walker, between(52, 89), (who, degrees) => {
    const run = 2 / Math.tan((degrees * Math.PI) / 180)
    expect(
      walk(
        [
          [-6, 0],
          [0, 0],
          [run, 2],
          [20, 2],
        ],
        who,
      ).y,
    ).toBeLessThan(0.5)
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('nor a ledge that is a little over a step high, into which the body does not sink', () => {
  const property = fc.property(walker, between(0.47, 0.8), (who, height) => {
    const end = walk(
      [
        [-6, 0],
        [0, 0],
        [0, height],
        [20, height],
      ],
      who,
    )
    expect(end.x).toBeLessThan(0)
    expect(end.y).toBeCloseTo(0, 2)
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})

/** A wall along X with a doorway at each of `widths`, 4 m apart. With `isRough`, it is dense enough to be simplified. */
function doorways(widths, isRough) {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 10] })
  function wall(width, height, x, y) {
    const box = new BoxGeometry(width, height, 0.3, ...(isRough ? [12, 24, 6] : []))
    const { position } = box.attributes
    const point = new Vector3()
    for (let i = 0; isRough && i < position.count; i++) {
      point.fromBufferAttribute(position, i)
      position.setX(i, point.x * (1 - 0.01 * Math.sin(9 * point.y + 20 * point.z) ** 2))
    }
    model.add('Wall', model.mesh(box), { at: [x, y, 0.013] })
  }
  for (const [i, width] of widths.entries()) {
    for (const side of [-1, 1]) wall(2 - width / 2, 2.6, 4 * i + 0.0007 + side * (1 + width / 4), 1.3)
    wall(width, 0.8, 4 * i, 2.2)
  }
  return model
}

test.each([false, true])(
  'a doorway of 0.61 m is passed, off-centre too, and one of 0.55 m is not (dense: %s)',
  async (isRough) => {
    const page = await openWorld(await bake({ 'a.glb': doorways([0.61, 0.65, 0.55], isRough) }), { with: 'player' })
    await page.settled()
    async function walkThrough(x, [from, to], speed) {
      await page.travel([x + from, 0, 1])
      return page.walkTo([x + to, 0, -1], speed)
    }
    for (const way of [
      [0, 0],
      [0.03, 0.03],
      [-0.1, -0.1],
      [0.2, 0.2],
      [0.6, -0.4],
    ]) {
      for (const speed of [2, 8]) {
        expect(await walkThrough(0, way, speed), `${way} at ${speed}`).toBe('arrived')
        expect(await walkThrough(4, way, speed), `${way} at ${speed}`).toBe('arrived')
      }
    }
    expect(await walkThrough(8, [0, 0], 8)).toBe('blocked')
  },
)

test('the player pushes a crate along, and keeps their speed along a wall', async () => {
  const model = ground()
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  model.box('Wall', [70, 3, 0.2], [0, 1.5, 10.1])
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'player' })
  await page.settled()
  const crate = addBody(page, rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(10), [2, 0.5, 0])
  expect(await page.walkTo([5, 0, 0], 3)).toBe('arrived')
  expect(crate.translation().x).toBeGreaterThan(4)
  const character = page.physics.createCharacter(characterShape({}))
  character.place(new Vector3(-30, 0, 9.7))
  for (let i = 0; i < 600; i++) character.move(0.1, 0.05, 1 / 60)
  expect(character.position.toArray()).toEqual([expect.closeTo(30, 0), expect.closeTo(0, 2), expect.closeTo(9.7, 1)])
})
