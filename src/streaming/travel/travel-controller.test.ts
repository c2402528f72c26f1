import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld, siteOf, statesOf } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'

const slabs = (prefix, count) =>
  bake(Object.fromEntries(Array.from({ length: count }, (_, i) => [`${prefix}${i}.glb`, slab(i * 80)])))

const overlay = { setup: ({ addTransitionCover }) => ({ dispose: addTransitionCover(0.3) }) }

async function openRow() {
  const page = await openWorld(await slabs('z', 5), { with: 'player', plugins: [overlay] })
  await page.settled()
  const transitions = []
  page.world.store.subscribe(
    ({ transition }, before) => transition !== before.transition && transitions.push(transition),
  )
  return Object.assign(page, { transitions })
}

const closeupOf = ({ baked }, id) => baked.zones.find((zone) => zone.id === id).closeup.file

test('a travel covers, loads, waits and reveals, and the player moves only behind the cover', async () => {
  const page = await openRow()
  let release = null
  const held = new Promise((resolve) => (release = resolve))
  page.site.intercept = (file) => file === closeupOf(page.site, 'z3') && held
  const travel = page.world.travel('z3')
  await page.until(() => page.transitions.includes('loading'))
  expect(page.world.position()[0]).toBeCloseTo(0)
  release()
  expect(await page.until(travel)).toBe('arrived')
  expect(page.world.position()[0]).toBeCloseTo(240)
  expect(statesOf(await page.settled())).toEqual({ attached: ['z3'], ready: ['z2', 'z4'] })
  expect(page.transitions).toEqual(['covering', 'loading', 'waiting', 'revealing', null])
})

test('of two travels the later wins', async () => {
  const page = await openRow()
  const first = page.world.travel('z4')
  await page.frame()
  expect((await page.travel([160, 0, 5])).occupied).toEqual(['z2'])
  expect(await first).toBe('superseded')
})

test('a travel to nowhere, or to a zone that will not load, is rejected, and nobody moves', async () => {
  const page = await openRow()
  page.site.intercept = (file) => file === closeupOf(page.site, 'z4') && Promise.reject(new Error('offline'))
  await expect(page.travel('nowhere')).rejects.toThrow('This world has no zone "nowhere".')
  await expect(page.travel([0, Number.NaN, 0])).rejects.toThrow('a place is three finite numbers')
  await expect(page.travel('z4')).rejects.toThrow('offline')
  expect(await page.settled()).toMatchObject({ occupied: ['z0'], player: { held: false } })
  expect(page.world.store.getState().travelError.message).toContain('offline')
})

test('a change of world frees the old one; if it fails, the old one goes on', async () => {
  const page = await openRow()
  const other = siteOf(await slabs('other', 2))
  other.intercept = () => Promise.reject(new Error('offline'))
  await expect(page.until(page.world.open(other.url))).rejects.toThrow('offline')
  await page.settled()
  expect(await page.walkTo([10, 0, 0])).toBe('arrived')
  other.intercept = null
  await page.until(page.world.open(other.url, 'other1'))
  expect(statesOf(await page.settled())).toEqual({ attached: ['other1'], ready: ['other0'] })
})

test('disposing of the world ends a travel as superseded', async () => {
  const page = await openRow()
  const travel = page.world.travel('z4')
  page.world.dispose()
  expect(await travel).toBe('superseded')
})
