import { expect, test, vi } from 'vitest'
import { bake, project } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { idOf, slab } from '../../../fixtures/worlds.ts'

/** Zones of 80 m along +X. */
const row = (count, settings = {}) => ({
  ...Object.fromEntries(Array.from({ length: count }, (_, i) => [`${idOf(i)}.glb`, slab(i * 80)])),
  'world.json': { start: idOf(0), ...settings },
})

/** A plugin with a kind of data. `held` has the zones whose data has come, and has not been released. */
function withData(radius, wait = () => {}) {
  const data = { asked: [], held: new Set(), remove: null }
  async function load({ id }, signal) {
    data.asked.push(id)
    await wait(id, signal)
    data.held.add(id)
    return id
  }
  const release = (id) => expect(data.held.delete(id)).toBe(true)
  const setup = ({ addZoneData }) => {
    data.remove = addZoneData({ radius, load, release })
  }
  return Object.assign(data, { plugins: [{ setup }] })
}

test('data is held within its radius of any observer, and a little beyond, until the next bake', async () => {
  const files = await project(row(6))
  const data = withData(60)
  const page = await openWorld(await files.bake(), { ...data, with: 'physics' })
  const heldAt = (x) => page.moveCamera([x, 2, 0]).then(() => [...data.held].sort())
  await page.settled()
  expect(await heldAt(0)).toEqual(['z00', 'z01'])
  for (const x of [62, 48, 62]) expect(await heldAt(x)).toEqual(['z00', 'z01', 'z02'])
  expect(await heldAt(0)).toEqual(['z00', 'z01'])
  expect(data.asked.splice(0)).toEqual(['z00', 'z01', 'z02'])

  const stillZones = vi.spyOn(page.parts.travel.current.graph.zones, 'values')
  await page.wait(1)
  expect(stillZones).not.toHaveBeenCalled()

  await files.write({ 'z05.glb': slab(400, 0, 80, '#f00') })
  await page.redeploy(await files.bake())
  expect(await heldAt(0)).toEqual(['z00', 'z01'])
  expect(data.asked).toEqual(['z00', 'z01'])

  page.world.addObserver(page.camera)
  page.world.addObserver(page.camera.clone().translateX(420), { collidersOnly: true })
  expect(await heldAt(0)).toEqual(['z00', 'z01', 'z04', 'z05'])
  data.remove()
  expect([...data.held]).toEqual([])
})

test('loads go nearest first and four at a time, `settled` waits for them, and a late one is released', async () => {
  const pending = new Map()
  const data = withData(500, (id, signal) => new Promise((finish) => pending.set(id, { finish, signal })))
  const page = await openWorld(await bake(row(6, { start: 'z05' })), { ...data, at: [400, 2, 0] })
  const settled = vi.fn()
  page.world.settled().then(settled)
  await page.until(() => data.asked.length > 0 && page.parts.travel.current.isSettled())
  await page.wait(0.5)
  expect(data.asked).toEqual(['z05', 'z04', 'z03', 'z02'])
  expect(settled).not.toHaveBeenCalled()
  pending.get('z04').finish()
  await page.wait(0.2)
  expect(data.asked.slice(4)).toEqual(['z01'])
  data.remove()
  expect(pending.get('z03').signal.aborted).toBe(true)
  pending.get('z03').finish()
  await page.settled()
  expect([...data.held]).toEqual([])
})

test('a failed load is reported, backs off, stops keeping `settled` waiting, and is tried at once by `retry`', async () => {
  let isBroken = true
  const data = withData(0, () => isBroken && Promise.reject(new Error('No navmesh.')))
  const page = await openWorld(await bake(row(1)), data)
  const failures = []
  page.world.on('error', ({ zone, error, lasting }) => failures.push([zone, error.message, lasting]))
  await page.until(() => failures.length === 3)
  await page.settled()
  expect(failures).toEqual([false, false, true].map((lasting) => ['z00', 'No navmesh.', lasting]))
  isBroken = false
  page.world.retry()
  await page.wait(0.2)
  expect([...data.held]).toEqual(['z00'])
  expect(() => page.world.addPlugin(withData(Number.NaN).plugins[0])).toThrow(/radius/)
})

test('zones beyond the pages in memory can be found, and a radius keeps their pages', async () => {
  // Zones that lie above one another have no skyboxes, so they are quick to bake.
  const ids = Array.from({ length: 34 }, (_, i) => idOf(i))
  const placed = Object.fromEntries(ids.map((id, i) => [id, { position: [0, i * 80, 0] }]))
  const files = Object.fromEntries(ids.map((id) => [`${id}.glb`, slab()]))
  const page = await openWorld(await bake({ ...files, 'world.json': { start: 'z00', horizon: 100, zones: placed } }))
  await page.settled()
  const { zones } = page.world
  expect(zones.get('z33')).toBeUndefined()
  expect(await page.until(zones.findAll())).toHaveLength(34)
  const last = await page.until(zones.find('z33'))
  expect([last.bounds.max.y, zones.stateOf('z33')]).toEqual([2640, 'unloaded'])
  expect(await page.until(zones.find('nowhere'))).toBeUndefined()
  expect(zones.get('z33')).toBeUndefined()

  const data = withData(2700)
  page.world.addPlugin(data.plugins[0])
  await page.settled()
  expect(data.held.size).toBe(34)
  data.remove()
  await page.settled()
  expect(zones.get('z33')).toBeUndefined()
})
