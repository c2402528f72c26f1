import { BoxGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, readBaked } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'

/** One box for each name, in materials that differ in nothing else. */
function boxes(names, { object = 'Box', model = createModel() } = {}) {
  for (const [i, name] of names.entries()) {
    const mesh = model.mesh(new BoxGeometry(1, 1, 1 + i), model.material('#39f').setName(name))
    model.add(object, mesh, { at: [i * 20 + 10, 0, 10] })
  }
  return model
}

/** The name of each draw's material. */
async function namesIn(world, asset = world.zones[0].closeup) {
  const nodes = (await readBaked(world, asset)).getRoot().listNodes()
  const primitives = nodes.flatMap((node) => node.getMesh()?.listPrimitives() ?? [])
  return primitives.flatMap((primitive) => primitive.getMaterial()?.getName() ?? []).sort()
}

test.each([
  [
    ['Water', 'Lava'],
    ['Lava', 'Water'],
  ],
  [
    ['Water', 'water', 'Water.1'],
    ['Water', 'Water.1', 'water'],
  ],
  [
    ['', 'Water', ''],
    ['', 'Water'],
  ],
  [['Water.001', 'Water'], ['Water']],
  [
    ['Water.002', 'Lava.001', 'Water.001'],
    ['Lava.001', 'Water'],
  ],
])('equal materials called %j are drawn as %j', async (names, drawn) => {
  expect(await namesIn(await bake({ 'a.glb': boxes(names) }))).toEqual(drawn)
})

test('a duplicate that was changed stays apart, with its suffix', async () => {
  const model = boxes(['Water', 'Water.001'])
  model.document.getRoot().listMaterials()[1].setRoughnessFactor(0.1)
  expect(await namesIn(await bake({ 'a.glb': model }))).toEqual(['Water', 'Water.001'])
})

test('a kept object has the merged material too', async () => {
  const model = boxes(['Water.002', 'Lava'], { object: 'Box-keep', model: boxes(['Water.001']) })
  expect(await namesIn(await bake({ 'a.glb': model }))).toEqual(['Lava', 'Water', 'Water'])
})

test('names survive in an authored blockout', async () => {
  const model = boxes(['Water', 'Lava'], { object: 'Pool-BL', model: boxes(['Stone'], { object: 'Pool-CL' }) })
  const world = await bake({ 'a.glb': model })
  expect(await namesIn(world, world.zones[0].blockout)).toEqual(['Lava', 'Water'])
})

test('names survive in a prefab', async () => {
  const zone = boxes(['Ice'])
  zone.add('pool-prefab', null)
  const world = await bake({ 'a.glb': zone, 'prefabs/pool.glb': boxes(['Water', 'Lava']) })
  expect(await namesIn(world)).toEqual(['Ice', 'Lava', 'Water'])
})

test('names survive in the cells of a split file', async () => {
  const world = await bake({ 'a.glb': boxes(['Water', 'Lava']), 'world.json': { zones: { a: { split: 20 } } } })
  expect(await Promise.all(world.zones.map(({ closeup }) => namesIn(world, closeup)))).toEqual([['Water'], ['Lava']])
})
