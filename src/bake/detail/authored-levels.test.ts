import { PerspectiveCamera, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { areaOf, bake, collidersOf, drawsOf, edited, ground, surfaceOf } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'

/** Adds a ball for each name, each coarser than the last and with a material of its own. */
function addLevels(model, names, placement) {
  model.levels ??= [32, 12, 5].map((segments, i) =>
    model.mesh(new SphereGeometry(1, segments, segments), model.material('red').setName(`level ${i}`)),
  )
  for (const [i, name] of names.entries()) model.add(name, model.levels[i], placement)
  return model
}

/** The area of the finest ball. */
const FINEST = 12.5

/** The materials of the balls that have any area, from a camera at some distance. */
async function shownFrom(page, metres) {
  await page.moveCamera([0, 1, metres])
  const meshes = page.scene
    .getObjectsByProperty('isMesh', true)
    .filter(({ material }) => material.name.startsWith('level'))
  return [...new Set(meshes.filter(({ geometry }) => geometry.index.count > 3).map(({ material }) => material.name))]
}

const SETTINGS = { margin: 2000, closeUpRange: 2000 }

test.each([
  ['names', () => addLevels(createModel(), ['Ball_LOD0.001', 'ball_lod1.001', 'BALL_Lod2.001']).toBytes(), 'a.glb'],
  [
    'names that begin at 1, with other suffixes',
    () => addLevels(createModel(), ['Ball_LOD1', 'Ball_LOD2.001', 'Ball_LOD4.007']).toBytes(),
    'a.glb',
  ],
  [
    'MSFT_lod',
    () =>
      edited(addLevels(createModel(), ['High', 'Medium', 'Low']), ({ scenes }, named) => {
        scenes[0].nodes = [0]
        Object.assign(named('High'), {
          translation: [3, 0, 0],
          extensions: { MSFT_lod: { ids: [1, 2] } },
          extras: { MSFT_screencoverage: [0.5, 0.2, 0] },
        })
      }),
    'a.gltf',
  ],
])('levels by %s are drawn one at a time, by distance, and only the finest is solid', async (_, make, file) => {
  const world = await bake({ [file]: await make(), 'world.json': SETTINGS })
  expect(await surfaceOf(world, collidersOf)).toBeCloseTo(FINEST, 0)
  const page = await openWorld(world, { camera: new PerspectiveCamera(60, 1, 0.1, 5000) })
  page.renderer.setSize(720, 720, false)
  const shown = []
  for (const metres of [4, 20, 40, 70, 120, 250, 1500, 4]) shown.push(await shownFrom(page, metres))
  expect(shown.every(({ length }) => length === 1)).toBe(true)
  expect(shown.flat().filter((name, i, all) => name !== all[i - 1])).toEqual([
    'level 0',
    'level 1',
    'level 2',
    'level 0',
  ])
})

test('a lone level, and levels under different parents, are ordinary objects', async () => {
  const model = addLevels(createModel(), ['Ball_LOD0'])
  model.add('Ball_LOD1', model.levels[0], { parent: model.add('Other', null, { at: [5, 0, 0] }) })
  expect(await surfaceOf(await bake({ 'a.glb': model }))).toBeCloseTo(2 * FINEST, 0)
})

test('the copies of a prefab with levels are instanced, and its finest is in the blockout once', async () => {
  const wood = ground()
  for (let i = 0; i < 6; i++) wood.add('ball-prefab', null, { at: [i * 4, 5, 0], turn: i })
  const world = await bake({ 'a.glb': wood, 'prefabs/ball.glb': addLevels(createModel(), ['Ball_LOD0', 'Ball_LOD1']) })
  const draws = await drawsOf(world, world.zones[0].closeup)
  expect(draws.map(({ length }) => length).sort()).toEqual([1, 6, 6])
  expect(areaOf(draws.filter(({ length }) => length === 6).flat())).toBeCloseTo(6 * FINEST, 0)
})

test('an object that an app can move has only its finest level', async () => {
  const model = createModel()
  addLevels(model, ['Ball_LOD0', 'Ball_LOD1'], { parent: model.add('Ball-keep', null) })
  expect(await surfaceOf(await bake({ 'a.glb': model }))).toBeCloseTo(FINEST, 0)
})
