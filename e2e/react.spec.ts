import { basename } from 'node:path'
import { BoxGeometry } from 'three'
import { row, slab } from '../fixtures/worlds.ts'
import { difference, isRed, shareOf } from './support/pictures.ts'
import { recordFrames } from './support/probe.ts'
import { entriesOf, filesSentBy } from './support/sites.ts'
import { expect, statesOf, test } from './support/test.ts'

const liveObjects = (page) =>
  page.evaluate(() => ({
    ...window.probe.live,
    colliders: window.app.physics.colliders.len(),
    bodies: window.app.physics.bodies.len(),
  }))

const theRow = (publish) => publish(() => row(5), 'row')

test('<Zone> and useZone follow the life cycle; objects can be found, and their animations play', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  await openApp(await theRow(publish), { player: true, watch: ['z00', 'z01', 'z03'], sensor: [10, 0, 0] })
  const seen = () =>
    page.evaluate(() => [
      Object.keys(window.app.mounted),
      Object.values(window.app.zones).map(({ state, occupied }) => `${state} ${occupied}`),
    ])
  expect(await seen()).toEqual([['z00'], ['attached true', 'ready false', 'unloaded false']])
  const turn = await page.evaluate(() => window.app.zones.z00.content.object.getObjectByName('Vane').quaternion.z)
  await page.waitForFunction(
    (turn) => window.app.zones.z00.content.object.getObjectByName('Vane').quaternion.z !== turn,
    turn,
  )
  expect(
    await page.evaluate(() =>
      window.app.zones.z00.content.object.getObjectByName('Ball003').matrixWorld.elements.slice(12, 15),
    ),
  ).toEqual([-5, 1.5, 8])

  await world.walkTo([10, 0, 0])
  await world.settled()
  await world.walkTo([80, 0, 0], 40)
  await world.settled()
  expect(await seen()).toEqual([['z01'], ['ready false', 'attached true', 'unloaded false']])
  expect(await page.evaluate(() => window.app.events.map(({ name, zone }) => `${name} ${zone}`))).toEqual([
    'enter z00',
    'sensor undefined',
    'enter z01',
    'exit z00',
  ])
})

test('agents walk whether they mount before <Navigation> or inside it, and stop as they unmount', async ({
  page,
  openApp,
  publish,
}) => {
  const walker = (name, z, speed) => ({ name, from: [0, 0, z], to: [12, 0, z], speed })
  const resultOf = (name) => page.evaluate(`app.walkers.${name}.result`)
  const walkers = [walker('early', 0, 0.01)]
  const show = await openApp(await theRow(publish), { physics: false, walkers })
  expect((await page.evaluate('app.walkers.early.route')).at(-1)[0]).toBeCloseTo(12)

  const navigation = [walker('quick', 2, 20), walker('slow', -2, 0.01)]
  await show({ navigation, walkers: [walker('early', 0, 20)] })
  await page.waitForFunction('app.walkers.quick?.result')
  expect([await resultOf('early'), await resultOf('quick')]).toEqual(['arrived', 'arrived'])
  expect(await page.evaluate('app.walkers.quick.ref.current.position.x')).toBeGreaterThan(10)
  expect(await page.evaluate('app.world.navigation().then((nav) => nav === app.walkers.early.nav)')).toBe(true)

  await show({ navigation: [], walkers: [] })
  expect(await resultOf('slow')).toBe('superseded')
  await show({ navigation: [{ ...walker('quick', 2, 0.01), to: [20, 0, 2] }], walkers: [] })
  await expect.poll(() => page.evaluate('app.walkers.quick.ref.current?.position.x')).toBeGreaterThan(10)
})

test('a world that is unmounted leaves the heap', async ({ page, openApp, publish, world }) => {
  const show = await openApp(await theRow(publish), { player: true, ambience: true, overlay: true, shadows: true })
  const devTools = await page.context().newCDPSession(page)
  await page.evaluate(() => {
    const { world: api, three } = window.app
    window.closedWorld = [api.store, three.scene.getObjectByName('closeup z00')].map((each) => new WeakRef(each))
  })
  await show({ source: null })
  await page.waitForFunction(() => !window.seamwalk)
  await show({})
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  await world.settled()
  async function alive() {
    await devTools.send('HeapProfiler.collectGarbage')
    return page.evaluate(() => window.closedWorld.map((each) => each.deref() !== undefined))
  }
  await expect.poll(alive).toEqual([false, false])
})

test('any number of observers occupy zones, and a pin keeps one ready', async ({ page, openApp, publish, world }) => {
  const show = await openApp(await theRow(publish), {
    drones: [
      [0, 1, 0],
      [320, 1, 0],
    ],
  })
  expect(statesOf(await world.settled())).toEqual({ attached: ['z00', 'z04'], ready: ['z01', 'z03'] })
  expect(await page.evaluate(() => window.app.observers[0].isHeld())).toBe(false)
  await show({ drones: [[0, 1, 0]] })
  await page.evaluate(() => Object.assign(window, { unpin: window.app.world.pin('z03') }) && 0)
  await expect.poll(async () => statesOf(await world.settled())).toEqual({ attached: ['z00'], ready: ['z01', 'z03'] })
  await page.evaluate(() => window.unpin())
  expect(await page.evaluate(() => window.app.world.travel('z01'))).toBe('arrived')
  expect(await page.evaluate(() => window.app.observers[0].ref.current.position.x)).toBe(80)
  expect(statesOf(await world.settled())).toEqual({ attached: ['z01'], ready: ['z00', 'z02'] })
})

test('a lap leaves exactly the GPU objects and colliders that it found, and unmounting leaves none', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const show = await openApp(await theRow(publish), { player: true, overlay: true, shadows: true })
  async function unmount() {
    await show({ source: null })
    await page.waitForFunction(() => !window.seamwalk)
    await page.evaluate(() => window.app.idle())
    return liveObjects(page)
  }
  // What three keeps for itself, such as the shadow map, is there after the first world.
  const empty = await unmount()
  // So are the two colliders that keep Rapier's broad phase whole.
  expect(empty).toMatchObject({ Buffer: 0, VertexArray: 0, colliders: 2, bodies: 0 })
  await expect.poll(() => page.workers().length).toBe(0)
  await expect(page.locator('.seamwalk-overlay')).toHaveCount(0)

  await show({ overlay: false })
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  await world.settled()
  const baseline = await liveObjects(page)
  const frames = await recordFrames(page, async () => {
    for (const zone of ['z02', 'z04', 'z01', 'z00']) await world.travel(zone)
  })
  expect(frames.some(({ textureUploads }) => textureUploads > 0)).toBe(true)
  expect(await liveObjects(page)).toEqual(baseline)
  expect(await unmount()).toEqual(empty)
  expect(await page.evaluate(() => window.probe.twice)).toBe(0)
})

test('with no <Physics>, the world streams around the camera and fetches no collider', async ({
  openApp,
  publish,
  world,
}) => {
  const site = await theRow(publish)
  await openApp(site, { physics: false })
  expect(statesOf(await world.travel('z02'))).toEqual({ attached: ['z02'], ready: ['z01', 'z03'] })
  const files = filesSentBy(site).map((file) => basename(file))
  expect(files).toContain(entriesOf(site).z02.closeup.file)
  expect(files).not.toContain(entriesOf(site).z02.closeup.colliders)
})

test('a wind shader, added by material name, shows in the picture, and a border still links no program', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const zones = [0, 80].map((x) => {
    const model = slab(x)
    const reed = new BoxGeometry(0.3, 8, 0.3, 1, 32).translate(0, 4, 0)
    model.add('Reed', model.mesh(reed, model.material('#c00').setName('Foliage')), { at: [x, 0, -8] })
    model.add('Post', model.mesh(reed, model.material('#c00').setName('Iron')), { at: [x + 20, 0, -8] })
    return model
  })
  const site = await publish({ 'a.glb': zones[0], 'b.glb': zones[1] })
  const pictures = []
  for (const windMetres of [0, 1.5]) {
    await openApp(site, { player: true, windMetres })
    for (const x of [0, 20]) pictures.push(await world.picture([x, 4, -2], [x, 4, -8]))
  }
  const [reed, post, swayingReed, postInWind] = pictures
  expect(await shareOf(swayingReed, isRed)).toBeGreaterThan(0.01)
  expect(await difference(reed, swayingReed)).toBeGreaterThan(0.02)
  expect(await difference(post, postInWind)).toBe(0)

  const frames = await recordFrames(page, () => world.walkTo([80, 0, 0], 40).then(world.settled))
  expect(frames.at(-1).occupied).toEqual(['b'])
  expect(frames.filter(({ links }) => links > 0)).toEqual([])
})

test('a canvas that draws on demand still streams', async ({ openApp, publish, world }) => {
  await openApp(await theRow(publish), { drones: [[0, 1, 0]], frameloop: 'demand' })
  expect(statesOf(await world.travel('z03'))).toEqual({ attached: ['z03'], ready: ['z02', 'z04'] })
})

test('a source that is no baked world is named in the overlay', async ({ page, app }) => {
  await page.goto(app.url)
  app.intercept = (file, response) => file.startsWith('nothing/') && Boolean(response.end('<html>'))
  await page.evaluate(() => window.show({ source: 'nothing', player: true, overlay: true }))
  await expect(page.getByRole('status')).toContainText('nothing/seamwalk.json is not a baked world')
})
