import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { idOf, slab } from '../../../fixtures/worlds.ts'

test('objects are given while their zone is attached, and one that throws does not stop the others', async () => {
  const zones = [0, 1, 2].map((i) => slab(i * 80, 0, 80))
  for (const name of ['Lamp', 'lamp.001', 'Lamppost']) zones[0].add(name, null, { at: [name.length, 1, 0] })
  zones[2].add('Lamp', null, { at: [160, 1, 0] })
  const page = await openWorld(await bake(Object.fromEntries(zones.map((model, i) => [`${idOf(i)}.glb`, model]))))
  await page.settled()
  const live = new Set()
  const cancel = page.world.watchObjects({ name: 'Lamp' }, (thing) => {
    if (thing.position[0] === 4) throw new Error('broken lamp')
    live.add(`${thing.zone} ${thing.id}`)
    return () => live.delete(`${thing.zone} ${thing.id}`)
  })
  expect([[...live], page.errors.splice(0).map(String)]).toEqual([['z00 lamp.001'], ['Error: broken lamp']])
  await page.moveCamera([160, 2, 0])
  expect([...live]).toEqual(['z02 Lamp'])
  cancel()
  expect([...live]).toEqual([])
  expect(() => page.world.watchObjects({}, () => {})).toThrow('needs a `name` or a `property`')
})

test('the objects of another world are given once that world is the open one', async () => {
  const withLamp = slab(0, 0, 80)
  withLamp.add('Lamp', null)
  const page = await openWorld(await bake({ 'a.glb': slab(0, 0, 80) }))
  await page.settled()
  const worlds = []
  page.world.watchObjects({ name: 'Lamp' }, () => worlds.push(page.world.info().url))
  const { url } = siteOf(await bake({ 'a.glb': withLamp }))
  await page.until(page.world.open(url))
  expect(worlds).toEqual([`${url}seamwalk.json`])
})
