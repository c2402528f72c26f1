// What is drawn of the zones that nobody is in, and what the first step waits for.
import { PlaneGeometry, Raycaster, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld, siteOf, statesOf } from '../../../fixtures/headless.ts'
import { noisyImage, slab } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'

const hitsBelow = ({ scene }, x, z) =>
  new Raycaster(new Vector3(x, 99, z), new Vector3(0, -1, 0)).intersectObject(scene)
const zoneOf = ({ zones }, id) => zones.find((zone) => zone.id === id)

/** Zones of 20 m along +X, whose blockouts lack the pattern of their floors. */
async function carpets(count) {
  const files = { 'world.json': { margin: 4 } }
  for (let i = 0; i < count; i++) {
    const model = createModel()
    const floor = new PlaneGeometry(20, 20).rotateX(-Math.PI / 2)
    model.add('Floor', model.mesh(floor, model.material('#fff', await noisyImage(32, i))), { at: [i * 20, 0, 0] })
    files[`z${i}.glb`] = model
  }
  return bake(files)
}

test('a zone is drawn with its own materials where its blockout would be seen, whatever its state', async () => {
  const baked = await carpets(12)
  const prepared = []
  const page = await openWorld(baked, { with: 'physics', plugins: [{ prepare: ({ id }) => void prepared.push(id) }] })
  const { zones } = await page.settled()
  expect([zones.z0, zones.z1, zones.z2, zones.z11]).toEqual([
    { state: 'attached', shown: 'closeup' },
    { state: 'ready', shown: 'closeup' },
    { state: 'unloaded', shown: 'closeup' },
    { state: 'unloaded', shown: 'blockout' },
  ])
  expect(prepared).toEqual(['z0', 'z1'])
  expect(page.site.requests).not.toContain(zoneOf(baked, 'z2').closeup.colliders)
  expect(page.world.objectAt(hitsBelow(page, 41, 2)[0])).toMatchObject({ zone: 'z2', name: 'Floor' })
})

test('as it becomes ready, attached and freed again, it is never a blockout, never twice, and fetched once', async () => {
  const baked = await carpets(6)
  const page = await openWorld(baked)
  await page.settled()
  const seen = new Set()
  const states = new Set()
  page.onFrame = () => {
    seen.add(
      hitsBelow(page, 41, 2)
        .map((hit) => page.world.objectAt(hit)?.zone)
        .join(),
    )
    states.add(page.handle.snapshot().zones.z2.state)
  }
  for (const x of [20, 40, 60, 80]) await page.moveCamera([x, 2, 0])
  expect([...seen]).toEqual(['z2'])
  expect([...states]).toEqual(expect.arrayContaining(['ready', 'attached', 'unloaded']))
  expect(page.site.requests.filter((file) => file === zoneOf(baked, 'z2').closeup.file)).toHaveLength(1)
})

test('the first step waits for the ground underfoot and a blockout of the rest, and for nothing else', async () => {
  const [street, lamps] = [slab(), createModel()]
  street.add('Spawn', null)
  for (const x of [-30, 30]) for (const z of [-30, 30]) lamps.box('Lamp', [1, 5, 1], [x, 2.5, z])
  const site = siteOf(await bake({ 'street.glb': street, 'lamps.glb': lamps }))
  let release = null
  const held = new Promise((resolve) => (release = resolve))
  site.intercept = (file) => file === zoneOf(site.baked, 'lamps').closeup.file && held
  const page = await openWorld(site, { with: 'player' })
  await page.until(() => page.handle.snapshot().ready)
  expect(page.handle.snapshot()).toMatchObject({
    occupied: ['lamps', 'street'],
    zones: { lamps: { shown: 'blockout' } },
  })
  expect(await page.walkTo([20, 0, 20])).toBe('arrived')
  const walk = page.handle.walkTo([30, 0, 30], { speed: 10 })
  await page.until(() => page.handle.snapshot().player.held)
  release()
  expect(await page.until(walk)).toBe('blocked')
})

test('a car fetches farther ahead than a walker, and readies no more', async () => {
  const baked = await bake(Object.fromEntries(Array.from({ length: 6 }, (_, i) => [`z${i}.glb`, slab(i * 50, 0, 50)])))
  async function fetchedAt(speed) {
    const page = await openWorld(baked, { at: [-20, 2, 0] })
    await page.settled()
    while (page.camera.position.x < 10) {
      page.camera.position.x += speed / 30
      await page.frame()
    }
    expect(statesOf(page.handle.snapshot())).toEqual({ attached: ['z0'], ready: ['z1'] })
    return baked.zones.filter(({ closeup }) => page.site.requests.includes(closeup.file)).length
  }
  expect(await fetchedAt(4)).toBe(2)
  expect(await fetchedAt(35)).toBeGreaterThan(3)
})

test('from the air, groups show every zone once in few draws, and back on the ground the skybox does', async () => {
  const side = 14
  const files = { 'world.json': { horizon: 210, start: '7_7', navigation: false } }
  const cells = Array.from({ length: side ** 2 }, (_, i) => [i % side, Math.floor(i / side)])
  for (const [x, z] of cells) files[`${x}_${z}.glb`] = slab(x * 50, z * 50, 50)
  const page = await openWorld(await bake(files), { at: [350, 2, 350] })
  await page.settled()
  const roots = (kind) => page.scene.getObjectByName('seamwalk').children.filter(({ name }) => name.startsWith(kind))
  expect([roots('sky').length, roots('group').length]).toEqual([1, 0])

  await page.moveCamera([350, 300, 350])
  expect(roots('sky')).toEqual([])
  expect(roots('group').length + roots('blockout').length).toBeLessThan(side ** 2 / 2)
  expect(cells.filter(([x, z]) => hitsBelow(page, x * 50 + 3, z * 50 + 7).length !== 1)).toEqual([])
  await page.moveCamera([350, 2, 350])
  expect([roots('sky').length, roots('group').length]).toEqual([1, 0])
})
