import { Color, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { areaOf, bake, drawsOf, ground } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { terrain } from '../../../scripts/art/nature.ts'

/** Three copies each of five props with one material. */
function withProps(model, x) {
  const material = model.material('red').setName('Props')
  for (let kind = 0; kind < 5; kind++) {
    const mesh = model.mesh(new SphereGeometry(1, 6 + kind, 6), material)
    for (let i = 0; i < 3; i++) model.add('Prop', mesh, { at: [x + kind * 4, 1, i * 4] })
  }
  return model
}

function meadow(x) {
  const model = createModel()
  model.add('Ground', model.mesh(terrain({ height: () => 0, colour: () => new Color('#7a5') }, x, 0, 80, 30)))
  return model
}

test('light props that zones share are one draw, unless they are most of a zone', async () => {
  const world = await bake({ 'a.glb': withProps(meadow(0), 0), 'b.glb': withProps(ground(80), 80) })
  const [own, kit] = world.zones
  expect([own.draws, kit.draws]).toEqual([2, 6])
  const [inOwn, inKit] = await Promise.all(
    [own, kit].map(async ({ closeup }) => (await drawsOf(world, closeup)).flat()),
  )
  expect(areaOf(inOwn) - 80 * 80).toBeCloseTo(areaOf(inKit) - 2 * 80 * 80 - 4 * 80, 0)
})
