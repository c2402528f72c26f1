import { expect, test } from 'vitest'
import { bake, ground, readBaked } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'

test('a skybox is captured from the hill in its region, and not from the top of a tower', async () => {
  const hill = createModel()
  hill.box('Plateau', [40, 1, 80], [-20, 59.5, 0])
  hill.box('Plain', [40, 1, 80], [20, -0.5, 0])
  hill.add('Spawn', null, { at: [20, 0, 0] })
  const tower = ground(1000)
  tower.box('Tower', [30, 90, 30], [1000, 45, 0])
  tower.add('Spawn', null, { at: [1030, 0, 0] })
  const world = await bake({ 'hill.glb': hill, 'tower.glb': tower })
  async function eyeOf(id) {
    const { sky } = world.regions.find((region) => region.id === id)
    return (await readBaked(world, sky)).getRoot().listNodes()[0].getTranslation()[1]
  }
  expect([await eyeOf('0/0_0'), await eyeOf('0/10_0')]).toEqual([63, 4])
})
