import sharp from 'sharp'
import { BufferAttribute, PlaneGeometry } from 'three'
import { idOf, slab } from '../fixtures/worlds.ts'
import { createModel } from '../scripts/art/model.ts'
import { recordFrames } from './support/probe.ts'
import { expect, test } from './support/test.ts'

const meanColour = async (png) => (await sharp(png).stats()).channels.slice(0, 3).map(({ mean }) => mean)
const solidImage = (background) =>
  sharp({ create: { width: 8, height: 8, channels: 3, background } })
    .png()
    .toBuffer()

function yard() {
  const zones = [0, 1, 2, 3].map((i) => slab(i * 80))
  zones[0].add('Chest.001', null, { at: [3, 0, 3], extras: { gold: 5 } })
  zones[0].add('Chestnut', null)
  // A solid mesh, inside which the body must not be caught.
  zones[0].box('Ball', [1, 1, 1], [2, 0.4, 6]).setExtras({ bouncy: 1 })
  return Object.fromEntries(zones.map((model, i) => [`${idOf(i)}.glb`, model]))
}

test('things live with their zone; a loose one freezes off solid ground, changes zone, and is there after a reload', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const [site, props] = [await publish(yard), { player: true, save: { key: 'yard', version: 1 } }]
  const things = () =>
    page.evaluate(() =>
      Object.values(window.app.things)
        .map(({ id, zone, body }) => [id, zone, body?.ref.current.isFixed()].join(' ').trim())
        .sort(),
    )
  const ball = () => page.evaluate(() => window.app.things.Ball.body.ref.current.translation())
  await openApp(site, props)
  expect(await things()).toEqual(['Ball z00 false', 'Chest.001 z00'])
  expect(await page.evaluate(() => window.app.things['Chest.001'].properties)).toEqual({ gold: 5 })

  await page.evaluate(() => window.app.things.Ball.body.ref.current.setLinvel({ x: 30, y: 0, z: 0 }, true))
  await expect.poll(things).toEqual([expect.stringMatching(/Ball z0. true/), 'Chest.001 z00'])
  expect(await ball()).toMatchObject({ x: expect.closeTo(40, -0.5), y: expect.closeTo(0.4, 1) })
  await world.walkTo([32, 0, 0])
  await expect.poll(async () => (await ball()).x).toBeGreaterThan(60)
  await page.evaluate(() => {
    const body = window.app.things.Ball.body.ref.current
    body.setTranslation({ x: 150, y: 0.4, z: 6 }, true)
    for (const stop of ['setLinvel', 'setAngvel']) body[stop]({ x: 0, y: 0, z: 0 }, true)
  })
  await world.travel('z03')
  expect(await things()).toEqual(['Ball z02 true'])

  await openApp(site, props)
  expect(await things()).toEqual(['Chest.001 z00'])
  await world.travel('z02')
  expect(await things()).toEqual(['Ball z02 false'])
  expect(await ball()).toMatchObject({ x: expect.closeTo(150, 0), y: expect.closeTo(0.4, 1) })
})

test('far from zero, a loose thing rests on the ground, and is drawn there', async ({ page, openApp, publish }) => {
  const model = slab()
  model.box('Ball', [1, 1, 1], [2, 1.4, 6]).setExtras({ bouncy: 1 })
  await openApp(
    await publish({ 'a.glb': model, 'world.json': { zones: { a: { position: [652_000.3, 210, -5_411_000.8] } } } }),
    { player: true },
  )
  const drawnAt = () =>
    page.evaluate(() => {
      const { scene } = window.app.three
      scene.updateMatrixWorld()
      return scene.getObjectByName('body of Ball').matrixWorld.elements.slice(12, 15)
    })
  await expect.poll(drawnAt).toEqual([652_002.3, 210.4, -5_410_994.8].map((value) => expect.closeTo(value, 1)))
})

test('ambience blends over a border, a roofed zone is dark but for its torch, and nothing is compiled', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  const [field, cave] = [slab(0, 0, 80, '#999'), slab(80, 0, 80, '#999')]
  cave.box('Roof', [80, 1, 80], [80, 3.5, 0])
  cave.light('Torch', [80, 1, 20], '#f60', 20)
  cave.add('Spawn', null, { at: [80, 0, 0] })
  field.box('Awning', [6, 0.1, 8], [0, 3, -19])
  const zones = {
    field: { ambience: { time: 12 } },
    cave: { ambience: { time: 15, fog: { color: '#000', distance: 60 } } },
  }
  await openApp(await publish({ 'field.glb': field, 'cave.glb': cave, 'world.json': { start: 'field', zones } }), {
    player: true,
    ambience: true,
    shadows: true,
  })
  const floorAt = async (x, z) => meanColour(await world.picture([x, 2, z], [x + 0.5, 0, z]))
  const [open] = await floorAt(0, 0)
  const [shaded] = await floorAt(0, -21)
  expect(shaded).toBeLessThan(open * 0.8)
  expect(shaded).toBeGreaterThan(open * 0.3)
  const frames = await recordFrames(
    page,
    () => world.walkTo([70, 0, 0], 16),
    () => ({ fog: window.app.three.scene.fog.density }),
  )
  expect(frames.reduce((sum, { links }) => sum + links, 0)).toBe(0)
  const fogs = frames.map(({ fog }) => fog)
  expect(fogs).toEqual(fogs.toSorted((a, b) => a - b))
  expect(new Set(fogs).size).toBeGreaterThan(5)
  await world.travel('cave')
  const [[dark], [red, , blue]] = [await floorAt(80, -20), await floorAt(80, 20)]
  expect(dark).toBeLessThan(open / 4)
  expect(red).toBeGreaterThan(Math.max(dark, blue) * 2)
})

test('a ground mixes four textures by vertex colour, close up and as a blockout', async ({ publish, world }) => {
  const land = createModel()
  const material = land.material('#f0f').setName('Land.001')
  for (const [i, paint] of [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].entries()) {
    const plane = new PlaneGeometry(19, 19).rotateX(-Math.PI / 2).translate(i * 20, 0, 0)
    plane.setAttribute('color', new BufferAttribute(Float32Array.from([0, 1, 2, 3].flatMap(() => paint)), 3))
    land.add('Plot', land.mesh(plane, material))
  }
  const colours = ['#0a0', '#00a', '#a00', '#aa0']
  const images = await Promise.all(colours.map(async (colour, i) => [`soil/${i}.png`, await solidImage(colour)]))
  const grounds = { land: { textures: images.map(([name]) => name) } }
  const zones = { 'a.glb': land, 'b.glb': slab(200), 'world.json': { start: 'a', grounds } }
  await world.open(await publish({ ...zones, ...Object.fromEntries(images) }))
  for (const shown of ['closeup', 'blockout']) {
    expect((await world.snapshot()).zones.a.shown).toBe(shown)
    const seen = []
    for (const i of colours.keys()) {
      const rgb = await meanColour(await world.picture([i * 20, 3, 0], [i * 20 + 0.1, 0, 0]))
      seen.push(`#${rgb.map((value) => (value > 110 ? 'a' : '0')).join('')}`)
    }
    expect(seen).toEqual(colours)
    await world.travel('b')
  }
})

test("two tabs see each other's values, and lose none that they write at the same time", async ({
  page,
  context,
  app,
  openApp,
  publish,
}) => {
  const [site, props] = [await publish({ 'a.glb': slab() }), { save: { key: 'tabs', version: 1 } }]
  await openApp(site, props)
  const other = await context.newPage()
  await other.goto(app.url)
  await other.evaluate((all) => window.show(all), { source: `${site.url}world`, ...props })
  await other.waitForFunction(() => window.seamwalk?.snapshot().ready)

  const write = (tab, name) =>
    tab.evaluate(async (prefix) => {
      for (let i = 0; i < 200; i++) {
        window.app.world.state.set('a', `${prefix} ${i}`, i)
        if (i % 20 === 0) await new Promise((done) => setTimeout(done))
      }
    }, name)
  const countIn = (tab) => tab.evaluate(() => window.app.world.state.entries().length)
  await Promise.all([write(page, 'first'), write(other, 'second')])
  await expect.poll(() => Promise.all([countIn(page), countIn(other)])).toEqual([400, 400])
  await other.close()
  await openApp(site, props)
  expect(await countIn(page)).toBe(400)
})
