import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { save } from './save.ts'

const named = (name) => bake({ 'a.glb': ground(), 'world.json': { name } })

/** A save of one text, with a value for each `[world, key, value]`. */
function saveWith(...values) {
  const entries = values.map(([world, key, value]) => ({ world, zone: 'a', key, value }))
  let text = JSON.stringify({ seamwalk: 1, version: 1, entries })
  const storage = { getItem: () => text, setItem: (_, next) => (text = next) }
  return {
    plugin: save({ key: 'game', version: 1, storage }),
    stored: () => JSON.parse(text).entries.map(({ world, key, value }) => [world, key, value]),
  }
}

test("what is set straight after createWorld is saved under the world's name, with no frame", async () => {
  const { plugin, stored } = saveWith(['moon', 'visits', 4], ['moon', 'gone', 1])
  const { state } = (await openWorld(await named('moon'), { plugins: [plugin] })).world
  state.set('a', 'visits', state.get('a', 'visits') + 1)
  state.set('a', 'gone', undefined)
  state.set('a', 'new', true)
  const early = state.entries()
  await expect.poll(stored, { timeout: 60_000 }).toEqual([
    ['moon', 'visits', 5],
    ['moon', 'new', true],
  ])
  expect([state.get('a', 'new'), state.entries()]).toEqual([true, early])
})

test("a default that was set for want of the world's name does not replace a saved value", async () => {
  const { plugin, stored } = saveWith(['moon', 'coins', 9], ['moon', 'last', 1], ['mars', 'coins', 2])
  const page = await openWorld(await named('moon'), { plugins: [plugin] })
  const { state } = page.world
  for (const key of ['coins', 'lives']) if (state.get('a', key) === undefined) state.set('a', key, 0)
  state.set('a', 'last', 2)
  await page.settled()
  expect(stored()).toEqual([
    ['moon', 'coins', 9],
    ['moon', 'last', 2],
    ['mars', 'coins', 2],
    ['moon', 'lives', 0],
  ])

  const seen = vi.fn(() => state.get('a', 'coins'))
  state.subscribe(seen)
  await page.until(page.world.open(siteOf(await named('mars')).url))
  expect(seen).toHaveLastReturnedWith(2)
})

test('a save that is added to an open world stores what was set before', async () => {
  const page = await openWorld(await named('moon'))
  await page.settled()
  page.world.state.set('a', 'before', 1)
  const { plugin, stored } = saveWith()
  page.world.addPlugin(plugin)
  expect(stored()).toEqual([['moon', 'before', 1]])
})
