import { Box3, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { areaOf, bake, collidersOf, drawsOf, edited, ground, surfaceOf } from '../../../fixtures/bake.ts'
import { boulders, meadow } from '../../../fixtures/instanced.ts'
import { createModel } from '../../../scripts/art/model.ts'

const QUAD = 0.3 * 0.5

test.each([false, 8])('each of many instances is drawn and solid where it was exported (split: %s)', async (split) => {
  const model = meadow(6400)
  const grass = model.document
    .getRoot()
    .listNodes()[1]
    .setTranslation([100, 3, 0])
    .setRotation([0, 0.6, 0, 0.8])
    .setScale([2, 2, 2])
  const places = grass.getExtension('EXT_mesh_gpu_instancing').getAttribute('TRANSLATION')
  const sum = new Vector3()
  for (let i = 0; i < 6400; i++) sum.add(new Vector3(...places.getElement(i, [])).setY(0.25))
  const mean = sum.divideScalar(6400).applyMatrix4({ elements: grass.getWorldMatrix() })

  const world = await bake({ 'a.glb': model, 'world.json': { zones: { a: { split } } } })
  for (const read of [drawsOf, collidersOf]) {
    const all = (await Promise.all(world.zones.map(({ closeup }) => read(world, closeup)))).flat(2)
    const quads = all.filter(({ attributes }) => attributes.POSITION.values[1] > 2)
    const centres = quads.map(({ attributes }) =>
      new Box3().setFromArray(attributes.POSITION.values).getCenter(new Vector3()),
    )
    expect([quads.length, areaOf(quads) / 6400]).toEqual([6400, expect.closeTo(4 * QUAD)])
    expect(
      centres
        .reduce((a, b) => a.add(b))
        .divideScalar(6400)
        .distanceTo(mean),
    ).toBeLessThan(1e-3)
  }
  expect(world.zones.reduce((total, zone) => total + zone.blockoutTriangles, 0)).toBeLessThan(6400 * 2 * 0.15)
})

test('a heavily instanced mesh is whole in the close-up, and light in the blockout', async () => {
  const world = await bake({ 'a.glb': boulders(26), 'world.json': { zones: { a: { split: false } } } })
  const side = Math.sqrt(26 * 40)
  const balls = 26 * 4 * Math.PI * 1.5 ** 2
  expect(((await surfaceOf(world)) - 2 * side * (side + 2)) / balls).toBeCloseTo(1)
  const [{ blockout, blockoutTriangles }] = world.zones
  expect((areaOf((await drawsOf(world, blockout)).flat()) - 2 * side * (side + 2)) / balls).toBeCloseTo(1, 0)
  expect(blockoutTriangles).toBeLessThan(26 * 400)
})

test('a small file that declares too many instances is refused before they are made', async () => {
  const gltf = await edited(ground(), ({ accessors, nodes }) => {
    const TRANSLATION = accessors.push({ type: 'VEC3', componentType: 5126, count: 20_000_000 }) - 1
    nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } }
  })
  await expect(bake({ 'a.gltf': gltf })).rejects.toThrow(/has 20000000 instances, and the limit is 3000000/)
})

test('a nest of prefabs is counted before any is placed', async () => {
  function placing(name) {
    const model = createModel()
    for (let i = 0; i < 60; i++) model.add(`${name}-prefab`, null)
    return model
  }
  // `b` is just under the limit, and would take a long time to place.
  const files = {
    'a.glb': placing('b'),
    'prefabs/b.glb': placing('c'),
    'prefabs/c.glb': placing('d'),
    'prefabs/d.glb': placing('e'),
  }
  await expect(bake({ ...files, 'prefabs/e.glb': ground() })).rejects.toThrow(
    /a\.glb has over 500000 nodes with its prefabs.*"b"/,
  )
})
