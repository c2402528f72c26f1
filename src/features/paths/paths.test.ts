import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'

/** Ground with a door at its middle, and an entrance 2 m from that, which faces away from it. */
function withDoor(x) {
  const model = slab(x, 0, 120)
  model.box('door-exit', [4, 3, 1], [x, 1.5, 0])
  model.add('door-entrance', null, { at: [x, 0, -2] })
  return model
}

test.each([
  [['KeyS'], 0],
  [['KeyS', 'KeyA'], 0],
  [['KeyW'], Math.PI],
])('holding %s through a door takes it once, and leads on into the room', async (keys, turn) => {
  const street = withDoor(0)
  street.add('Start-spawn', null, { at: [keys.length > 1 ? 3 : 0, 0, -3], turn })
  const page = await openWorld(await bake({ 'a street.glb': street, 'room.glb': withDoor(500) }), { with: 'player' })
  await page.settled()
  const paths = []
  page.world.on('spawn', ({ path }) => paths.push(path))
  for (const code of keys) window.dispatchEvent(Object.assign(new Event('keydown'), { code }))
  await page.until(() => paths.length > 0)
  await page.wait(4)
  expect([paths, page.world.store.getState().place]).toEqual([['door'], 'room'])
  expect(page.world.position()[2]).toBeLessThan(-10)
})
