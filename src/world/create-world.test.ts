import { Raycaster, SphereGeometry, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../fixtures/bake.ts'
import { openWorld, siteOf, statesOf } from '../../fixtures/headless.ts'
import { row, slab } from '../../fixtures/worlds.ts'

const slabs = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`z${i}.glb`, slab(i * 80)]))

function hitsBelow({ scene }, x, z) {
  return new Raycaster(new Vector3(x, 50, z), new Vector3(0, -1, 0)).intersectObject(scene)
}

test('with no observer and no physics, it streams around the camera and fetches no collider', async () => {
  const baked = await bake(slabs(4))
  const page = await openWorld(baked)
  expect(statesOf(await page.settled())).toEqual({ attached: ['z0'], ready: ['z1'] })
  expect(statesOf(await page.moveCamera([160, 2, 0]))).toEqual({ attached: ['z2'], ready: ['z1', 'z3'] })
  const colliders = baked.zones.map(({ closeup }) => closeup.colliders)
  expect(page.site.requests.filter((file) => colliders.includes(file))).toEqual([])

  const solid = await openWorld(baked, { with: 'physics' })
  await solid.settled()
  expect(solid.site.requests).toContain(colliders[0])
})

test('a walk there and back attaches, readies and frees each zone, and leaves nothing behind', async () => {
  const page = await openWorld(await bake(await row(4)), { with: 'player' })
  const ids = ['z00', 'z01', 'z02', 'z03']
  await page.settled()
  const before = page.handle.resources()
  for (const stop of [1, 2, 3, 2, 1, 0]) {
    expect(await page.walkTo([stop * 80, 0, 0], 30)).toBe('arrived')
    const snapshot = await page.settled()
    expect(statesOf(snapshot)).toEqual({ attached: [ids[stop]], ready: ids.filter((_, i) => Math.abs(i - stop) === 1) })
    expect(snapshot.player).toMatchObject({ grounded: true, held: false, falls: 0 })
  }
  // Sensors are chosen every 4 m of the way, so the last choice must be made where the first was.
  for (const x of [-8, 0]) await page.travel([x, 0, 0])
  expect(page.handle.resources()).toEqual(before)
  page.world.dispose()
  expect(page.gpu.live('Buffer')).toEqual([])
  expect(page.gpu.live('Program')).toEqual([])
  expect(page.scene.children.map(({ type }) => type)).toEqual(['HemisphereLight'])
})

test('a ready zone that has never been seen is attached and drawn with no link and no upload', async () => {
  const page = await openWorld(await bake(slabs(2)), { at: [20, 2, 0] })
  page.camera.lookAt(80, 0, 0)
  expect((await page.settled()).zones.z1).toEqual({ state: 'ready', shown: 'blockout' })
  page.gpu.calls.length = 0
  expect((await page.moveCamera([35, 2, 0])).zones.z1).toEqual({ state: 'attached', shown: 'closeup' })
  expect(page.gpu.count(/^draw/)).toBeGreaterThan(0)
  expect(page.gpu.count(/^(link|tex|buffer)/)).toBe(0)
})

test('both zones are attached on a border, and pacing there loads nothing', async () => {
  const page = await openWorld(await bake(slabs(4)), { with: 'player' })
  await page.settled()
  await page.walkTo([44, 0, 0])
  expect(statesOf(await page.settled())).toEqual({ attached: ['z0', 'z1'], ready: ['z2'] })
  page.site.requests.length = 0
  // Over the seam at 40, and just out of the second zone's trigger, which ends at 28.
  for (const x of [36, 44, 27, 44, 27, 44]) await page.walkTo([x, 0, 0], 10)
  expect(statesOf(await page.settled())).toEqual({ attached: ['z0', 'z1'], ready: ['z2'] })
  expect(page.site.requests).toEqual([])
})

for (const margin of [0, 0.4]) {
  test(`a player crosses a border where the margin is only ${margin} m`, async () => {
    const page = await openWorld(await bake({ ...slabs(2), 'world.json': { margin } }), { with: 'player' })
    await page.settled()
    expect(await page.walkTo([50, 0, 0], 6)).toBe('arrived')
    expect((await page.settled()).player).toMatchObject({ grounded: true, falls: 0 })
  })
}

test('a zone is solid only once Rapier has stepped with its colliders', async () => {
  const page = await openWorld(await bake(slabs(1)), { with: 'physics' })
  const { world } = page.physics
  const { step } = world
  world.step = () => {}
  await page.until(() => page.handle.snapshot().zones.z0?.state === 'attached')
  for (let i = 0; i < 5; i++) await page.frame()
  expect(page.handle.snapshot().ready).toBe(false)
  world.step = step
  await page.frame()
  expect(page.handle.snapshot().ready).toBe(true)
  expect(page.physics.fixedGroundBelow([0, 1, 0], 5)).toBeCloseTo(0)
})

test('objectAt names the exported object, whether it was merged, instanced or kept', async () => {
  const model = slab()
  const stone = model.material('#999')
  const ball = model.mesh(new SphereGeometry(1, 32, 24), stone)
  model.box('Shed', [2, 2, 2], [-10, 1, 0]).setExtras({ owner: 'Zoë' })
  model.box('Barn', [2, 2, 2], [-20, 1, 0])
  for (let i = 0; i < 4; i++) model.add(`Ball.00${i}`, ball, { at: [i * 5, 1, 10], extras: { size: i } })
  model.box('Door-keep', [2, 2, 2], [20, 1, 0])
  const page = await openWorld(await bake({ 'yard.glb': model, 'far.glb': slab(200), 'world.json': { start: 'yard' } }))
  await page.settled()
  const objectAt = (x, z) => page.world.objectAt(hitsBelow(page, x, z)[0])
  expect(objectAt(-10, 0)).toEqual({ zone: 'yard', name: 'Shed', properties: { owner: 'Zoë' } })
  expect(objectAt(-20, 0).name).toBe('Barn')
  expect(objectAt(10.1, 10.1)).toEqual({ zone: 'yard', name: 'Ball.002', properties: { size: 2 } })
  expect(objectAt(20, 0).name).toBe('Door-keep')
  expect(objectAt(30, 30).name).toBe('Ground')
  expect(objectAt(200, 1)).toBeNull()
})

test('a ray hits one level of a zone in every frame of a fade, and nothing that is hidden', async () => {
  const files = slabs(3)
  files['z1.glb'].box('Door-keep', [2, 2, 2], [60, 1, 10])
  let zone = null
  const page = await openWorld(await bake(files), { plugins: [{ attach: (attached) => (zone = attached) }] })
  await page.settled()
  expect(hitsBelow(page, 70, 3)).toHaveLength(1)
  const counts = new Set()
  page.onFrame = () => counts.add(hitsBelow(page, 70, 3).length)
  await page.moveCamera([80, 2, 0])
  expect([...counts]).toEqual([1])
  expect(hitsBelow(page, 60.3, 10)).toHaveLength(2)
  zone.object.getObjectByName('Door-keep').visible = false
  expect(hitsBelow(page, 60.3, 10)).toHaveLength(1)
})

test('two worlds in one page keep their own state', async () => {
  const site = siteOf(await bake(slabs(4)))
  const [west, east] = [await openWorld(site), await openWorld(site, { at: [240, 2, 0] })]
  expect((await west.settled()).occupied).toEqual(['z0'])
  expect((await east.settled()).occupied).toEqual(['z3'])
  west.world.dispose()
  expect(window.seamwalk).toBe(east.handle)
  expect((await east.moveCamera([160, 2, 0])).occupied).toEqual(['z2'])
})

test('update refuses what is not a number of seconds', async () => {
  const { world } = await openWorld(await bake(slabs(1)))
  expect(() => world.update()).toThrow('world.update needs the seconds since the last frame')
})

test('a start at a place loads nothing of the world’s own start, and one over a void ends on ground', async () => {
  const baked = await bake({ ...slabs(5), 'world.json': { start: 'z0' } })
  const page = await openWorld(baked, { with: 'player', start: [310, 0, 7] })
  const { player, occupied } = await page.settled()
  expect([player.position.map(Math.round).map(Math.abs), occupied]).toEqual([[310, 0, 7], ['z4']])
  expect(page.site.requests).not.toContain(baked.zones.find(({ id }) => id === 'z0').closeup.file)

  const lost = await openWorld(baked, { with: 'player', start: [0, 0, 900] })
  await lost.until(() => lost.handle.snapshot().player?.grounded)
  expect((await lost.settled()).occupied).not.toEqual([])
})

test('a geometry keeps no listener of a context that was lost', async () => {
  const page = await openWorld(await bake({ 'a.glb': slab() }), { with: 'player' })
  await page.settled()
  const listeners = () =>
    page.scene.getObjectsByProperty('isMesh', true).map(({ geometry }) => geometry._listeners?.dispose?.length ?? 0)
  for (const _ of [1, 2]) {
    page.gpu.lose()
    await page.frame()
    page.gpu.restore()
    await page.settled()
  }
  expect(Math.max(...listeners())).toBe(1)
})

test("a zone's shared geometries are fetched beside its model, and not after it", async () => {
  const zones = [0, 80].map((x) => slab(x))
  for (const [i, zone] of zones.entries()) zone.add('Ball', zone.mesh(new SphereGeometry(1)), { at: [i * 80, 1, 5] })
  const site = siteOf(await bake({ 'a.glb': zones[0], 'b.glb': zones[1] }))
  const { file, shared, colliders } = site.baked.zones[0].closeup
  const [sharedGeometry] = Object.keys(shared).filter((each) => each !== colliders && !shared[each].physicsOnly)
  site.intercept = (each) => each === file && new Promise(() => {})
  const page = await openWorld(site)
  await page.until(() => site.requests.includes(file))
  await page.wait(1)
  expect(site.requests).toContain(sharedGeometry)
})
