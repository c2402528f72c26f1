import { Box3, PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, drawsOf, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'

/** Panes 4 cm apart along Z, which take the colours in turn. */
function addPanes(model, count, colours) {
  const materials = colours.map((colour) => model.material(colour).setAlphaMode('BLEND').setAlpha(0.7))
  for (let i = 0; i < count; i++) {
    model.add('Pane', model.mesh(new PlaneGeometry(2, 2), materials[i % colours.length]), { at: [0, 2, -i / 25] })
  }
  return model
}

/** The depth of each see-through draw, in the order in which the renderer draws them. */
async function depthsDrawnFrom(world, at, target) {
  const page = await openWorld(world, { at })
  page.camera.lookAt(...target)
  await page.settled()
  const depths = []
  page.scene.getObjectByName('closeup a').traverse((mesh) => {
    if (mesh.material?.transparent) mesh.onAfterRender = () => depths.push(new Box3().setFromObject(mesh).min.z)
  })
  await page.frame()
  return depths.map((z) => Math.round(Math.abs(z) * 25))
}

const upTo = (count) => Array.from({ length: count }, (_, i) => i)

test.each([14, 150])('%i panes of two colours are drawn from the farthest to the nearest', async (count) => {
  const world = await bake({ 'a.glb': addPanes(ground(), count, ['red', 'blue']) })
  expect(await depthsDrawnFrom(world, [0, 2, 8], [0, 2, 0])).toEqual(upTo(count).reverse())
  expect(await depthsDrawnFrom(world, [0, 2, -14], [0, 2, 0])).toEqual(upTo(count))
})

test('the panes of a prefab are sorted too', async () => {
  const zone = ground()
  zone.add('window-prefab', null)
  const world = await bake({ 'a.glb': zone, 'prefabs/window.glb': addPanes(createModel(), 4, ['red', 'blue']) })
  expect(await depthsDrawnFrom(world, [0, 2, 8], [0, 2, 0])).toEqual([3, 2, 1, 0])
})

test.each([
  ['of one plain glass, whose order makes no difference,', 300, ['blue'], 16],
  ['past the limit', 1100, ['red', 'blue'], 1000],
])('panes %s share draws with their neighbours', async (_, count, colours, most) => {
  const world = await bake({ 'a.glb': addPanes(createModel(), count, colours) })
  const draws = await drawsOf(world, world.zones[0].closeup)
  expect(draws.flat().reduce((sum, { indices }) => sum + indices.length / 6, 0)).toBe(count)
  expect(draws.length).toBeLessThanOrEqual(most)
  expect(draws.length).toBeGreaterThan(most / 4)
})
