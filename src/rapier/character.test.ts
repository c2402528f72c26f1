import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { Vector3 } from 'three'
import { expect, test } from 'vitest'
import { shapeOf } from '../three/character-shape.ts'
import { createCharacter } from './character.ts'
import { engineOf } from './engine.ts'

await rapier.init()

/** Walks 8 m from x = -3 over ground with the profile `[x, y][]`, and returns where the feet end, from the floor. */
function walk(profile, { floor, speed, bearing }) {
  const world = new rapier.World({ x: 0, y: -9.8, z: 0 })
  const corners = profile.flatMap(([x, y]) => [x, floor + y, -40, x, floor + y, 40])
  const triangles = profile.slice(1).flatMap((_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner))
  world.createCollider(rapier.ColliderDesc.trimesh(Float32Array.from(corners), Uint32Array.from(triangles)))
  const character = createCharacter(engineOf({ rapier, world }), shapeOf({}))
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
