import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Euler, Quaternion } from 'three'
import { expect, test } from 'vitest'
import { bake, project } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { markerSlot } from '../../format/markers.ts'
import { matchesSelector } from '../objects/selector.ts'

const turned = (node, yaw, pitch = 0) =>
  node.setRotation(new Quaternion().setFromEuler(new Euler(pitch, yaw, 0, 'YXZ')).toArray())
const find = (page, selector) => page.until(page.world.findMarkers(selector))
const namesOf = (markers) => markers.map(({ name }) => name).sort()
const near = (...values) => values.map((value) => expect.closeTo(value, 3))

test('empties, cameras and spawns are found in a zone that is not loaded, and a travel takes them', async () => {
  const far = slab()
  turned(far.add('Chest.001', null, { at: [1, 0, 2], extras: { gold: 5, seamwalk: 'keep' } }), 0.5)
  const lens = far.document.createCamera().setYFov(Math.PI / 4)
  turned(far.add('View', null, { at: [0, 3, 0] }).setCamera(lens), 1, -0.25)
  far.box('Pad-spawn', [2, 1, 2], [10, 0.5, 0])
  far.add('Secret-noimp', null, { extras: { gold: 1 } })
  far.light('Lamp', [0, 3, 0], '#fff', 10)
  const settings = { start: 'a', zones: { far: { position: [300, 0, 0], rotationY: 90 } } }
  const page = await openWorld(await bake({ 'a.glb': slab(), 'far.glb': far, 'world.json': settings }))
  const early = page.world.findMarkers()
  await page.settled()
  expect(namesOf(await page.until(early))).toEqual(['Chest.001', 'Pad-spawn', 'View'])

  page.site.requests.length = 0
  const [yaw, cameraYaw, pitch] = near(Math.PI / 2 + 0.5, Math.PI / 2 + 1, -0.25)
  const position = near(302, 0, -1)
  const chest = { kind: 'empty', zone: 'far', name: 'Chest.001', properties: { gold: 5 }, position, yaw, pitch: 0 }
  for (const selector of [{ name: 'chest' }, { name: /^Ch/ }, { property: 'gold' }]) {
    expect(await find(page, selector)).toEqual([chest])
  }
  expect(await find(page, { name: 'View', property: 'gold' })).toEqual([])
  expect(await find(page, { name: 'Pad' })).toMatchObject([{ kind: 'spawn', position: near(300, 1, -10) }])
  const [view] = await find(page, { name: 'View' })
  expect(view).toMatchObject({ kind: 'camera', fov: 45, yaw: cameraYaw, pitch })
  expect(page.site.requests.filter((file) => !/\.jsonz?$/.test(file))).toEqual([])
  await page.travel(view)
  expect(page.world.pose()).toEqual({ position: near(300, 3, 0), yaw: cameraYaw, pitch })
})

test("each copy of a prefab has the prefab's markers, in its own cell, and its joined meshes are none", async () => {
  const hut = createModel()
  const material = hut.material('#888')
  for (const x of [-1, 1]) hut.box('Post', [0.2, 2, 0.2], [x, 1, 0]).getMesh().listPrimitives()[0].setMaterial(material)
  hut.add('Seat', null, { at: [0, 0.5, 1] })
  const town = createModel()
  for (const x of [0, 400]) {
    town.box('Ground', [40, 1, 40], [x, -0.5, 0])
    town.add('hut-prefab', null, { at: [x, 0, 0] })
  }
  const page = await openWorld(
    await bake({ 'town.glb': town, 'prefabs/hut.glb': hut, 'world.json': { zones: { town: { split: 64 } } } }),
  )
  expect(namesOf(await find(page))).toEqual(['Seat', 'Seat', 'hut-prefab', 'hut-prefab'])
  const seats = (await find(page, { name: 'Seat' })).sort((a, b) => a.position[0] - b.position[0])
  expect(seats.map(({ position }) => position)).toEqual([near(0, 0.5, 1), near(400, 0.5, 1)])
  expect(seats[0].zone).not.toBe(seats[1].zone)
})

test('among many markers a look-up reads two small files, the index does not grow, and a new bake is followed', async () => {
  function withMarkers(count) {
    const model = slab()
    for (let i = 0; i < count; i++) model.add(`Point ${i}`, null, { extras: i === 7 ? { rare: true } : {} })
    return { 'a.glb': model }
  }
  const files = await project(withMarkers(1))
  const few = await files.bake()
  await files.write(withMarkers(1000))
  const many = await files.bake()
  const sizeOf = (file) => readFileSync(join(many.store, file)).length
  expect(JSON.stringify(many.manifest).length).toBeLessThan(JSON.stringify(few.manifest).length + 20)
  expect(sizeOf(many.manifest.pages[0].file)).toBeLessThan(sizeOf(few.manifest.pages[0].file) + 20)

  const page = await openWorld(few)
  await page.settled()
  expect(page.site.requests).not.toContain(few.manifest.markers)
  expect(await find(page, { name: 'Point 7' })).toEqual([])
  await page.redeploy(many)
  await page.settled()
  // The directory is read once for a bake.
  for (const [selector, reads] of [
    [{ name: 'point 7' }, 2],
    [{ property: 'rare' }, 1],
  ]) {
    page.site.requests.length = 0
    expect(namesOf(await find(page, selector))).toEqual(['Point 7'])
    expect(page.site.requests).toHaveLength(reads)
    expect(many.files).toEqual(expect.arrayContaining(page.site.requests))
    expect(sizeOf(page.site.requests.at(-1))).toBeLessThan(20_000)
  }
  expect(await find(page)).toHaveLength(1000)
})

test('a name shares its slot with each name that it matches', () => {
  const tails = ['', '.001', '-keep', '_nocol', '$convcolonly-spawn.0012', '-prefab-CL', '-col', '_001', '-exit']
  for (const name of tails.map((tail) => `Café${tail}`)) {
    const matched = tails.map((tail) => name.normalize('NFD') + tail)
    for (const own of matched.filter((each) => matchesSelector({ name }, { name: each, properties: {} }))) {
      expect(markerSlot(own, 1009), own).toBe(markerSlot(name, 1009))
    }
  }
})

test('a look-up is retried, rejects once its failure lasts, and finds nothing in a world that has closed', async () => {
  const model = slab()
  model.add('Here', null)
  const site = siteOf(await bake({ 'a.glb': model }))
  const page = await openWorld(site)
  await page.settled()
  const failures = []
  page.world.on('error', (failure) => failures.push(failure.failures))
  const failUntil = (count) => (file) =>
    file !== 'seamwalk.json' && failures.length < count ? new Response('', { status: 503 }) : undefined
  site.intercept = failUntil(1)
  expect(namesOf(await find(page))).toEqual(['Here'])
  site.intercept = failUntil(Infinity)
  await expect(find(page)).rejects.toThrow(/503/)
  await page.frame()
  expect(failures).toEqual([1, 1, 2, 3])
  const late = page.world.findMarkers()
  await page.until(() => failures.length === 5)
  page.world.dispose()
  expect(await late).toEqual([])
})

test('a world of an earlier format has no markers', async () => {
  const manifest = JSON.parse(readFileSync('fixtures/release-0.2/baked/seamwalk.json', 'utf8'))
  const site = siteOf({ manifest, store: 'fixtures/release-0.2/baked/files' })
  site.intercept = (file) => file === 'seamwalk.json' && new Response(JSON.stringify(manifest))
  const page = await openWorld(site)
  expect(await find(page)).toEqual([])
  expect((await page.until(page.world.zones.findAll())).map(({ id }) => id)).toContain('yard')
})
