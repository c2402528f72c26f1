import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'

/** Two fields, a cave under their border, and lamps that stand on both. */
function fields() {
  const [west, east, cave, lamps] = [slab(), slab(80), createModel(), createModel()]
  west.box('Tower', [2, 20, 2], [-30, 10, -30])
  cave.box('Floor', [20, 1, 20], [40, -6.5, 0])
  cave.box('Wall', [1, 5, 20], [50, -3.5, 0])
  for (const x of [30, 50]) lamps.box(`Lamp.0${x}`, [0.2, 3, 0.2], [x, 1.5, x - 40])
  return bake({ 'west.glb': west, 'east.glb': east, 'cave.glb': cave, 'lamps.glb': lamps })
}

test('the place is the one zone that the player stands on, among all that are occupied', async () => {
  const page = await openWorld(await fields(), { with: 'player' })
  const places = []
  page.world.store.subscribe(({ place }, before) => place !== before.place && places.push(place))
  await page.travel([35, 0, 0])
  places.length = 0
  expect(page.world.store.getState()).toMatchObject({ place: 'west', occupied: ['cave', 'east', 'lamps', 'west'] })
  await page.walkTo([45, 0, 0], 4)
  await page.travel([45, -6, 0])
  expect(places).toEqual(['east', 'cave'])
})

test('with no physics, the place is the nearest zone, and of two that it is in, the smaller', async () => {
  const page = await openWorld(await fields())
  const places = []
  for (const at of [
    [32, 2, 20],
    [45, 2, 20],
    [35, -4, 0],
    [32, 2, 0],
  ]) {
    await page.moveCamera(at)
    places.push(page.world.store.getState().place)
  }
  expect(places).toEqual(['west', 'east', 'cave', 'lamps'])
})
