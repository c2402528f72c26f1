import { join } from 'node:path'
import {
  BoxGeometry,
  CircleGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  PlaneGeometry,
  SphereGeometry,
} from 'three'
import { describe, expect, test } from 'vitest'
import { bake, drawsOf, project, readBaked } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import {
  addHouses,
  addShape,
  flat,
  hemisphere,
  inwards,
  island,
  village,
  withShape,
} from '../../../fixtures/surroundings.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { noise, terrain } from '../../../scripts/art/nature.ts'
import { audit } from '../../tools/check/audit.ts'
import { io } from '../read/io.ts'
import { takeInventory } from '../zone/inventory.ts'
import { findSurroundings } from './find-surroundings.ts'
import { outlineOf } from './outline.ts'
import { createOutlineReader, storeOutline } from './stored-outline.ts'

const sphere = (radius) => inwards(new SphereGeometry(radius, 32, 16))
const dome = (radius) => inwards(hemisphere(radius))
const disc = (radius) => new CircleGeometry(radius, 32).rotateX(-Math.PI / 2)
const alone = (...shape) => withShape(createModel(), ...shape)
const findingsOf = (world) => audit(world, { mbps: 20, speed: 6 })

/** How many meshes of some files are taken for a sky, and how many planes for a sea. */
function recognise(...models) {
  const outlines = models.map(({ document }) => outlineOf(takeInventory(document, { collide: 'all' }, '', [])))
  const files = []
  const store = { put: (bytes) => files.push(bytes) - 1, get: (file) => files[file] }
  const stored = outlines.map((parts) => storeOutline(parts, store))
  const found = stored.map(findSurroundings(stored, createOutlineReader(store)))
  return { sky: found.flatMap(({ sky }) => sky).length, seas: new Set(found.flatMap(({ seas }) => seas)).size }
}

function withSixSides(model, size) {
  const side = () => new PlaneGeometry(size, size).translate(0, 0, -size / 2)
  for (let i = 0; i < 4; i++) addShape(model, side().rotateY((i * Math.PI) / 2), 'unlit')
  for (const turn of [-1, 1]) addShape(model, side().rotateX((turn * Math.PI) / 2), 'unlit')
  return model
}

/** Rows of seats in a ring, which rise outwards. */
function withSeats(model, from, to, rise) {
  for (let i = 0; i < 60; i++) {
    const share = (i % 5) / 4
    const radius = from + (to - from) * share
    const height = 1 + rise * share
    model.box('Seat', [to / 12, height, to / 12], [radius * Math.cos(i), height / 2, radius * Math.sin(i)])
  }
  return model
}

function hills(size, height = (x, z) => 8 * noise(x / 60, z / 60)) {
  return alone(terrain({ height, colour: () => ({ r: 1, g: 1, b: 1, toArray: () => [1, 1, 1] }) }, 0, 0, size, 40))
}

function roughened(geometry) {
  const { position } = geometry.attributes
  for (let i = 0; i < position.count; i++) {
    const [x, y, z] = [position.getX(i), position.getY(i), position.getZ(i)]
    const factor = 0.75 + 0.5 * noise(x / 20 + y / 30, z / 20)
    position.setXYZ(i, x * factor, y * factor, z * factor)
  }
  return geometry
}

describe('a sky', () => {
  const shapes = {
    sphere,
    'outward sphere': (radius) => new IcosahedronGeometry(radius, 3),
    hemisphere: dome,
    'flattened dome': (radius) => dome(radius).scale(1, 0.4, 1),
    box: (radius) => inwards(new BoxGeometry(2 * radius, 2 * radius, 2 * radius)),
    cylinder: (radius) => inwards(new CylinderGeometry(radius, radius, radius, 32, 1, true)),
  }
  test.each(Object.keys(shapes))('is found as a %s of any size and look, in any file', (shape) => {
    for (const look of ['unlit', 'emissive', 'lit']) {
      for (const radius of [45, 500, 40_000]) {
        const geometry = shapes[shape](radius)
        expect(recognise(withShape(village(), geometry, look)).sky, `${look} ${radius}`).toBe(1)
        expect(recognise(village(), alone(geometry, look)).sky, `${look} ${radius}`).toBe(1)
      }
    }
  })

  test.each([
    ['as six meshes', 6, () => withSixSides(village(), 800)],
    ['as six meshes, with ground that is as wide', 6, () => withSixSides(village(800), 800)],
    [
      'as a cylinder and its cap',
      2,
      () => withShape(withShape(village(), shapes.cylinder(300)), disc(300), 'lit', { at: [0, 150, 0] }),
    ],
    ['with a layer of clouds', 2, () => withShape(withShape(village(), sphere(500)), sphere(450))],
    [
      'when it is scaled, and off the centre',
      1,
      () => withShape(village(), sphere(1), 'lit', { scale: [300, -200, 300], at: [60, 0, 0] }),
    ],
    ['on the rim of the ground', 1, () => withShape(addHouses(alone(disc(80))), dome(80), 'unlit')],
    ['on the rim of the ground, and lit', 1, () => withShape(addHouses(alone(disc(150))), dome(150))],
    ['in a sea that is wider', 1, () => withShape(withShape(island(), flat(5000)), sphere(300))],
    ['when the corners of a landscape stick out', 1, () => withShape(hills(1000), sphere(520))],
    ['over bare ground', 1, () => withShape(alone(flat(60)), sphere(500), 'unlit')],
    ['with the tag nocol', 1, () => withShape(village(), sphere(500), 'unlit', { name: 'Sky-nocol' })],
  ])('is found %s', (_, meshes, model) => expect(recognise(model()).sky).toBe(meshes))

  const room = (size) => inwards(new BoxGeometry(...size)).translate(0, size[1] / 2, 0)
  test.each([
    ['a room that is one box', () => withSeats(alone(room([12, 4, 12]), 'unlit'), 1, 3, 0)],
    ['a hall that is one box', () => addHouses(alone(room([300, 60, 300])))],
    ['a hall with a floor of its own', () => withShape(village(100), room([100, 20, 100]))],
    [
      'a room in millimetres',
      () => {
        const model = withShape(alone(flat(10_000)), room([10_000, 3000, 10_000]))
        model.box('Table', [1500, 750, 900], [0, 375, 0])
        return model
      },
    ],
    ['a cave', () => withShape(village(), roughened(sphere(70)))],
    ['a round cave', () => withShape(village(120), sphere(60))],
    ['a planetarium', () => withShape(withSeats(alone(disc(18)), 3, 12, 1), dome(18), 'emissive')],
    ['a planetarium in a town', () => withShape(withSeats(village(400), 60, 180, 10), dome(35), 'unlit')],
    ['a stadium', () => withShape(withSeats(alone(disc(140)), 70, 125, 30), dome(140))],
    ['the wall round an arena', () => withShape(village(), new CylinderGeometry(100, 100, 8, 32, 1, true))],
    ['a hill with houses on it', () => addHouses(alone(dome(300).scale(1, 0.3, 1)), 89)],
    ['a moon', () => withShape(village(), new SphereGeometry(40), 'unlit', { at: [0, 200, 300] })],
    ['a sun in its halo', () => withShape(alone(sphere(40), 'unlit'), sphere(10), 'unlit')],
    ['an unlit building', () => withShape(village(400), new BoxGeometry(90, 30, 90), 'unlit', { at: [0, 15, 0] })],
    ['a sphere by itself', () => alone(sphere(500), 'unlit')],
    ['a dome that is tagged as solid', () => withShape(village(), sphere(500), 'unlit', { name: 'Dome-col' })],
  ])('is not seen in %s', (_, model) => expect(recognise(model()).sky).toBe(0))

  test('leaves the zones, the start and the findings as they are without it', async () => {
    const shipped = ({ zones, manifest }) => [zones.map(({ id, bounds, solid }) => [id, bounds, solid]), manifest.start]
    const plain = await bake({ 'village.glb': village() })
    const joined = village()
    const ball = addShape(joined, sphere(5000))
    const [ground] = joined.document.getRoot().listNodes()
    ground.setExtras({ kind: 'lawn' }).getMesh().addPrimitive(ball.getMesh().listPrimitives()[0])
    ball.dispose()
    for (const files of [
      { 'village.glb': withShape(village(), sphere(5000), 'unlit') },
      { 'village.glb': village(), 'a-sky.glb': alone(sphere(5000)) },
      { 'village.glb': joined },
    ]) {
      const world = await bake(files)
      expect(shipped(world)).toEqual(shipped(plain))
      expect(world.sources.flatMap(({ baked }) => baked.warnings)).toEqual([])
      expect(await findingsOf(world)).toEqual([])
      const [{ asset }] = world.manifest.backdrops
      expect([(await drawsOf(world, asset)).length, asset.colliders]).toEqual([1, undefined])
    }
  })

  test('is looked for again when world.json moves it, or what is in it', async () => {
    const { bake, write } = await project({ 'village.glb': village(), 'sky.glb': alone(sphere(100), 'unlit') })
    expect((await bake()).manifest.backdrops).toHaveLength(1)
    await write({ 'world.json': { zones: { village: { position: [250, 0, 0] } } } })
    const { manifest, zones } = await bake()
    expect([manifest.backdrops, zones.map(({ id }) => id)]).toEqual([undefined, ['sky', 'village']])
  })

  test('shows its emissive image, unlit', async () => {
    const image = await noisyImage(64, 1)
    const world = await bake({ 'a.glb': withShape(village(), sphere(500), 'emissive', { image }) })
    const [material] = (await readBaked(world, world.manifest.backdrops[0].asset)).getRoot().listMaterials()
    expect(material.getBaseColorFactor()).toEqual([1, 1, 1, 1])
    expect(material.getBaseColorTexture()).not.toBeNull()
    expect(material.getExtension('KHR_materials_unlit')).not.toBeNull()
  })

  test('is drawn from every zone in it, with no fog and no shadow, and turns as it was animated', async () => {
    const sky = createModel()
    sky.spin(addShape(sky, sphere(900), 'lit', { name: 'Dome' }), 8, [0, 1, 0])
    const zones = { far: { position: [600, 0, 0] }, outside: { position: [9000, 0, 0] } }
    const files = { 'far.glb': village(), 'near.glb': village(), 'outside.glb': village(), 'sky.glb': sky }
    const page = await openWorld(await bake({ ...files, 'world.json': { start: 'near', zones } }))
    await page.settled()
    const drawn = page.scene.getObjectByName('Dome')
    expect(drawn).toMatchObject({ castShadow: false, frustumCulled: false, material: { fog: false } })
    const turn = drawn.quaternion.clone()
    await page.travel('far')
    await page.wait(0.2)
    expect(page.scene.getObjectByName('Dome')).toBe(drawn)
    expect(drawn.quaternion.equals(turn)).toBe(false)
    await page.travel('outside')
    expect(page.scene.getObjectByName('Dome')).toBeUndefined()
  })
})

describe('a sea', () => {
  const mound = (x, z) => [new SphereGeometry(4, 12, 8).scale(1, 0.4, 1), 'lit', { at: [x, 0, z] }]
  function tiles(model) {
    for (let i = 0; i < 25; i++)
      addShape(model, flat(200), 'lit', { at: [(i % 5) * 200 - 400, 0, Math.floor(i / 5) * 200 - 400] })
    return model
  }
  test.each([
    ['round land that rises out of it', 1, () => [withShape(island(), flat(100))]],
    ['round land that lies on it', 1, () => [withShape(island(0), flat(4000))]],
    ['just under the ground of a village', 1, () => [withShape(village(), flat(4000), 'lit', { at: [0, -0.05, 0] })]],
    ['far under it', 1, () => [withShape(village(), flat(4000), 'lit', { at: [0, -40, 0] })]],
    ['in a file of its own', 1, () => [island(), alone(flat(20_000))]],
    ['as a slab', 1, () => [withShape(island(), new BoxGeometry(3000, 2, 3000), 'lit', { at: [0, -1, 0] })]],
    ['as tiles', 1, () => [tiles(island())]],
    ['with its bed', 2, () => [withShape(withShape(island(), flat(4000)), flat(4000), 'lit', { at: [0, -3, 0] })]],
    ['under a sky that is wider', 1, () => [withShape(withShape(island(), flat(1000)), sphere(2000))]],
  ])('is found %s', (_, planes, models) => expect(recognise(...models()).seas).toBe(planes))

  test.each([
    ['a floor by itself', () => [alone(flat(4000))]],
    ['the only ground of a village', () => [village(4000)]],
    ['that ground in a file of its own', () => [addHouses(createModel()), alone(flat(4000))]],
    ['that ground with a paved square', () => [withShape(village(4000), new BoxGeometry(16, 0.2, 16))]],
    ['that ground with mounds', () => [withShape(withShape(village(), ...mound(0, 0)), ...mound(24, 24))]],
    ['the ground under houses that are sunk into it', () => [addHouses(alone(flat(4000)), -0.6)]],
    [
      'the ground under one flat roof',
      () => [withShape(alone(flat(4000)), new BoxGeometry(40, 6, 30).translate(0, 3, 0))],
    ],
    ['a floor with a stage', () => [withShape(alone(flat(60)), new BoxGeometry(20, 1, 20).translate(0, 0.5, 0))]],
    [
      'the plain round a hill, with a road on it',
      () => [withShape(withShape(island(), flat(4000)), new BoxGeometry(90, 0.1, 6), 'lit', { at: [60, 0.05, 0] })],
    ],
    ['a lake', () => [withShape(hills(400), flat(200), 'lit', { at: [0, 3, 0] })]],
  ])('is not seen in %s', (_, models) => expect(recognise(...models()).seas).toBe(0))

  test('does not decide the start, the splitting or the units, and stays solid', async () => {
    for (const [files, ids] of [
      [{ 'isle.glb': withShape(island(), flat(20_000)) }, ['isle']],
      [{ 'isle.glb': island(), 'a-sea.glb': alone(flat(20_000)) }, ['a-sea', 'isle']],
    ]) {
      const world = await bake(files)
      expect(world.zones.map(({ id }) => id)).toEqual(ids)
      expect(world.zones[0].solid.max[0]).toBe(10_000)
      expect(world.manifest.start).toMatchObject({ zone: 'isle', position: { 1: expect.closeTo(1, 2) } })
      expect(world.sources.flatMap(({ baked }) => baked.warnings)).toEqual([])
      expect(await findingsOf(world)).toEqual([])
    }
  })

  test('carries a player who walks out on it', async () => {
    const page = await openWorld(await bake({ 'isle.glb': withShape(island(), flat(40_000)) }), { with: 'player' })
    await page.settled()
    await page.travel([0, 1, 22])
    for (const to of [
      [0, 0, 60],
      [90, 0, 95],
    ])
      expect(await page.walkTo(to, 6)).toBe('arrived')
    expect((await page.settled()).player).toMatchObject({
      grounded: true,
      falls: 0,
      position: { 1: expect.closeTo(0, 1) },
    })
  })

  test('is shared out among the cells of a large island, and is cut up where world.json says so', async () => {
    const land = () => hills(500, (x, z) => 12 - Math.hypot(x, z) / 15)
    const bakeWith = (model, a = {}) => bake({ 'a.glb': model, 'world.json': { horizon: 50_000, zones: { a } } })
    const idsOf = ({ zones }) => zones.map(({ id }) => id)
    const world = await bakeWith(withShape(land(), flat(10_000)))
    expect(idsOf(world)).toEqual(idsOf(await bakeWith(land())))
    expect(world.manifest.start.position[1]).toBeGreaterThan(0.01)
    expect((await bakeWith(withShape(island(), flat(400)), { split: 200 })).zones).toHaveLength(4)
  })

  test('a wide floor under houses of the right size earns no hint about millimetres', async () => {
    const world = await bake({ 'a.glb': village(20_000), 'world.json': { zones: { a: { split: false } } } })
    expect(world.sources[0].baked.warnings).toEqual([])
    expect(world.manifest.start.position[1]).toBeCloseTo(0)
  })
})

describe.skipIf(!process.env.SEAMWALK_CORPUS)('the corpus', () => {
  const bakeFrom = async (folder) => (await project()).bake({ source: join(process.env.SEAMWALK_CORPUS, folder) })

  test.each(['sky-dome', 'small-dome'])('%s is one zone, and starts in the village', async (name) => {
    const { zones, manifest } = await bakeFrom(`reports/${name}`)
    expect(zones.map(({ id, bounds }) => [id, bounds.max[0]])).toEqual([['site', 30]])
    expect(manifest.start.position[1]).toBeCloseTo(0)
  })

  test('truck-town keeps its cells, since its race track lies on its outer ground', async () => {
    const document = await io.read(join(process.env.SEAMWALK_CORPUS, 'levels/truck-town/town_model.gltf'))
    expect(recognise({ document }).seas).toBe(0)
  })

  test('bridges starts on land, and not on its opaque water', async () => {
    expect((await bakeFrom('levels/bridges')).manifest.start.position[1]).toBeGreaterThan(0.9)
  })
})
