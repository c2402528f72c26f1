import { BoxGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, collidersOf, ground, project, surfaceOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { parseSettings } from '../settings.ts'

/** Unit cubes, whose faces are 6 m² each. */
function cubes(...names) {
  const model = createModel()
  for (const [i, name] of names.entries()) model.box(name, [1, 1, 1], [i * 2, 0, 0])
  return model
}

const countsOf = async (world) =>
  [await surfaceOf(world), await surfaceOf(world, collidersOf)].map((area) => Math.round(area / 6))

test.each([
  [[{ name: 'space*', tags: 'noimp' }], [2, 1]],
  [[{ name: 'Wall', tags: 'nocol' }], [4, 2]],
  [[{ name: '*a*[1]', tags: 'colonly' }], [3, 3]],
  [[{ name: 'Curtain*', tags: 'col' }], [4, 4]],
  [
    [
      { name: '*', tags: 'nocol' },
      { name: 'Wall', tags: 'col' },
    ],
    [4, 1],
  ],
  [[{ name: 'Curtain*', tags: 'keep' }], [4, 3]],
])('the rules %j leave so many cubes drawn and solid', async (rules, counts) => {
  const model = cubes('Space/Hall', 'Space [1]', 'Wall.001', 'Curtain-nocol')
  const world = await bake({ 'a.glb': model, 'world.json': { rules } })
  expect([await countsOf(world), world.warnings]).toEqual([counts, []])
})

test("a rule on a material tags only that material's faces, and no children", async () => {
  const model = cubes('Pond')
  const [pond] = model.document.getRoot().listNodes()
  const [water] = model
    .mesh(new BoxGeometry().translate(0, 3, 0), model.material('blue').setName('Water.002'))
    .listPrimitives()
  pond.getMesh().addPrimitive(water)
  pond.addChild(model.box('Duck', [1, 1, 1], [0, 6, 0]))
  const { bake: run, write } = await project({
    'a.glb': model,
    'world.json': { rules: [{ material: 'Water', tags: 'nocol keep' }] },
  })
  const world = await run()
  expect([await countsOf(world), world.sources[0].baked.tags]).toEqual([
    [3, 2],
    { nocol: ['Water.002'], keep: ['Water.002'] },
  ])
  await write({ 'world.json': { rules: [{ material: 'Water', name: 'Pond', tags: 'noimp' }] } })
  expect(await countsOf(await run())).toEqual([2, 2])
})

test("a zone's rules reach its prefabs and no other zone, and one that matches nothing is a warning", async () => {
  const site = createModel()
  site.add('house-prefab', null)
  const zones = {
    a: {
      rules: [
        { name: 'Room', tags: 'noimp' },
        { name: 'Ground', tags: 'nocol' },
      ],
    },
  }
  const settings = {
    rules: [
      { material: 'Lava', tags: 'nocol' },
      { name: 'Wall', tags: 'col' },
    ],
    zones,
  }
  const world = await bake({
    'a.glb': site,
    'b.glb': cubes('Room'),
    'c.glb': ground(),
    'prefabs/house.glb': cubes('Room', 'Wall'),
    'world.json': settings,
  })
  expect(world.zones.map(({ triangles }) => triangles)).toEqual([12, 12, 12])
  expect(world.warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/"Lava".* matches nothing in any file/),
    expect.stringMatching(/"Ground".* matches nothing in .*a\.glb/),
  ])
})

test.each([
  [{ name: 'a', tags: 'nocoll' }, /"rules.0.tags": "nocoll" is no tag. Did you mean "nocol"\?$/],
  [{ tags: 'nocol' }, /needs a "name" or a "material"/],
  [{ nmae: 'a', material: 'b', tags: 'nocol' }, /unknown key "nmae" in "rules.0". Did you mean "name"/],
])('the rule %j is refused', (rule, message) => {
  expect(() => parseSettings(JSON.stringify({ rules: [rule] }), 'world.json')).toThrow(message)
})
