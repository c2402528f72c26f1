import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BoxGeometry, PlaneGeometry, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import {
  areaOf,
  bake,
  collidersOf,
  detailOf,
  drawsOf,
  ground,
  project,
  readBaked,
  readJson,
  surfaceOf,
} from '../../fixtures/bake.ts'
import { noisyImage } from '../../fixtures/worlds.ts'
import { createModel } from '../../scripts/art/model.ts'
import { outputOf, publish } from './publish.ts'
import { summarise } from './summary.ts'

const neighboursOf = ({ zones }) => Object.fromEntries(zones.map(({ id, neighbours }) => [id, neighbours]))

import { decodeKtx2 } from './read/basis.ts'

test('ids are paths, and neighbours are the zones whose triggers overlap', async () => {
  const world = await bake({
    'a.glb': ground(0),
    'town/b #1 100%.GLB': ground(103),
    '森.glb': ground(208),
    'prefabs/lamp.glb': ground(),
    '._a.glb': 'junk',
    'a.blend1': 'junk',
    '.DS_Store': 'junk',
  })
  expect(neighboursOf(world)).toEqual({ a: ['town/b #1 100%'], 'town/b #1 100%': ['a'], 森: [] })
  expect(world.zones[0]).toMatchObject({
    bounds: { min: [-40, -1, -40], max: [40, 0, 40] },
    triggerBounds: { max: [52, 12, 52] },
    triangles: 12,
  })
})

test('turned triggers are neighbours only where their shapes overlap, not their boxes', async () => {
  const diamond = (x, z) => {
    const model = ground(x, z)
    model.add('Area-trigger', null, { at: [x, 0, z], turn: Math.PI / 4, scale: 10 })
    return model
  }
  expect(
    neighboursOf(await bake({ 'a.glb': diamond(0, 0), 'b.glb': diamond(15, 15), 'c.glb': diamond(-27, 0) })),
  ).toEqual({ a: ['c'], b: [], c: ['a'] })
})

test('world.json moves, turns and scales a file with its spawn', async () => {
  const model = createModel()
  model.box('Floor', [20_000, 1000, 10_000], [0, -500, 0])
  model.add('Spawn', null, { at: [5000, 0, 0] })
  const world = await bake({
    'room.glb': model,
    'world.json': { zones: { room: { position: [100, -40, 0], rotationY: 90, scale: 0.001, margin: 2 } } },
  })
  expect(world.zones[0]).toMatchObject({
    bounds: { min: [95, -41, -10], max: [105, -40, 10] },
    triggerBounds: { min: [93, -43, -12] },
  })
  expect(world.manifest.start.position.map(Math.round)).toEqual([100, -40, -5])
  expect(world.manifest.start.yaw).toBeCloseTo(Math.PI / 2)
})

test('the start is the named zone, else the first with a spawn, else the first', async () => {
  const spawned = ground(200)
  spawned.add('Here-spawn', null, { at: [200, 0, 0] })
  const { bake, write, source } = await project({ 'a.glb': ground(), 'b.glb': ground(100), 'c.glb': spawned })
  expect((await bake()).manifest.start.zone).toBe('c')
  rmSync(join(source, 'c.glb'))
  expect((await bake()).manifest.start.zone).toBe('a')
  await write({ 'world.json': { start: 'b' } })
  expect((await bake()).manifest.start.zone).toBe('b')
})

test('a start is found beside a building, not in it or on it; with nowhere to stand, the camera flies', async () => {
  const model = ground()
  model.box('Keep', [30, 8, 30], [0, 4, 0])
  const [x, y, z] = (await bake({ 'a.glb': model })).manifest.start.position
  expect(y).toBeCloseTo(0)
  expect(Math.max(Math.abs(x), Math.abs(z))).toBeGreaterThan(17)

  const wall = createModel()
  wall.add('Painting', wall.mesh(new PlaneGeometry(4, 4)))
  expect((await bake({ 'a.glb': wall })).manifest.start.flyTowards).toEqual([0, 0, 0])
})

test('"collide": "tagged" makes only tagged objects solid, and what is animated is not solid by default', async () => {
  const model = createModel()
  model.box('Plain', [1, 1, 1], [0, 0, 0])
  model.box('Tagged-col', [2, 2, 2], [5, 0, 0])
  model.spin(model.box('Vane', [3, 3, 3], [10, 0, 0]), 2)
  expect(await surfaceOf(await bake({ 'a.glb': model }), collidersOf)).toBeCloseTo(6 + 24)
  expect(await surfaceOf(await bake({ 'a.glb': model, 'world.json': { collide: 'tagged' } }), collidersOf)).toBeCloseTo(
    24,
  )
})

test('colliders come in small parts that together are the whole surface', async () => {
  const model = createModel()
  model.add('Land', model.mesh(new PlaneGeometry(80, 80, 100, 100).rotateX(-Math.PI / 2)))
  const world = await bake({ 'a.glb': model })
  const parts = (await collidersOf(world, world.zones[0].closeup)).flat()
  expect(Math.max(...parts.map(({ indices }) => indices.length / 3))).toBeLessThanOrEqual(2048)
  expect(areaOf(parts)).toBeCloseTo(6400)
})

test('the bake lists the tags that it applied, and warns of one with no partner', async () => {
  const model = ground()
  model.box('Bush-nocol', [1, 1, 1], [0, 0, 0])
  model.box('Door-BL', [1, 1, 1], [3, 0, 0])
  const world = await bake({ 'a.glb': model })
  expect(summarise(world).join('\n')).toMatch(
    /a\.glb: nocol on "Bush-nocol"\nwarning: .*a\.glb: "Door-BL" has no "Door-CL", so it stays an ordinary object/,
  )
  expect(world.zones[0].triangles).toBe(36)
})

test('static meshes merge by material, and objects that an app addresses stay', async () => {
  const model = createModel()
  const materials = Array.from({ length: 20 }, (_, i) => model.material(i * 5000))
  for (let i = 0; i < 300; i++)
    model.add(`Rock.${100 + i}`, model.mesh(new SphereGeometry(1 + i / 300, 8, 6), materials[i % 20]), {
      at: [i % 20, 0, i / 20],
    })
  model.add('Chest', model.mesh(new BoxGeometry(), materials[0]), { extras: { gold: 3 } })
  model.add('Lever-keep', model.mesh(new BoxGeometry(), materials[0]))
  model.spin(model.add('Fan', model.mesh(new BoxGeometry(), materials[0])), 1)
  const world = await bake({ 'a.glb': model })
  expect(await drawsOf(world, world.zones[0].closeup)).toHaveLength(23)
  const nodes = (await readBaked(world, world.zones[0].closeup)).getRoot().listNodes()
  const find = (name) => nodes.find((node) => node.getName() === name)
  expect(['Chest', 'Lever-keep', 'Fan'].map((name) => Boolean(find(name).getMesh()))).toEqual([true, true, true])
  expect(find('Chest').getExtras()).toEqual({ gold: 3, seamwalkBaked: { marker: { index: 0, parts: 0 } } })
  expect(find('Rock.147').getWorldTranslation()[0]).toBe(7)
})

test('a geometry or an image that several zones use is one file, mirrored copies included', async () => {
  const image = await noisyImage(64, 1)
  const street = (x) => {
    const model = createModel()
    const lamp = model.mesh(new SphereGeometry(1, 12, 8), model.material('#fff', image))
    for (let i = 0; i < 4; i++) model.add('Lamp', lamp, { at: [x + i * 5, 0, 0], scale: [i < 2 ? 1 : -1, 1, 1] })
    return model
  }
  const world = await bake({ 'a.glb': street(0), 'b.glb': street(30) })
  const [a, b] = world.zones.map(({ closeup }) =>
    Object.keys(closeup.shared).filter((file) => file !== closeup.colliders),
  )
  expect(a.map((file) => file.split('.')[1])).toEqual(['glbz', 'jpg'])
  expect(b).toEqual(a)
  expect(await surfaceOf(world, collidersOf)).toBeCloseTo(await surfaceOf(world), 2)
  expect((await drawsOf(world, world.zones[1].closeup)).map((instances) => instances.length)).toEqual([2, 2])
})

test('"textures": "ktx2" ships KTX2 with its transcoder, in a quarter of the memory', async () => {
  const model = ground()
  model.add('Sign', model.mesh(new PlaneGeometry(), model.material('#fff', await noisyImage(256, 1))))
  const { bake, write } = await project({ 'a.glb': model })
  const levelsIn = async (world) => detailOf(await readBaked(world, world.zones[0].closeup)).images[0].streamed.levels
  const plain = await levelsIn(await bake())
  await write({ 'world.json': { textures: 'ktx2' } })
  const world = await bake()
  const levels = await levelsIn(world)
  expect(levels.map(({ file, error }) => [file.split('.')[1], 1 / error])).toEqual([
    ['ktx2', 128],
    ['ktx2', 256],
  ])
  for (const [i, { file, memory, error }] of levels.entries()) {
    expect(memory / plain[i].memory).toBeCloseTo(0.25, 2)
    expect((await decodeKtx2(readFileSync(join(world.store, file)), 4096)).width).toBe(1 / error)
  }
  expect(world.files).toEqual(expect.arrayContaining(Object.values(world.manifest.transcoder)))
})

test('only what changed is baked again, and a bake from the cache equals a cold one', async () => {
  const { bake, write, root } = await project({ 'a.glb': ground(), 'b.glb': ground(80), 'c.glb': ground(160) })
  const baked = async () => (await bake()).sources.filter(({ cached }) => !cached).map(({ source }) => source.id)
  expect(await baked()).toEqual(['a', 'b', 'c'])
  await write({ 'a.glb': ground() })
  expect(await baked()).toEqual([])
  await write({ 'b.glb': ground(81), 'world.json': { zones: { c: { margin: 3 } } } })
  expect(await baked()).toEqual(['b', 'c'])
  const warm = await bake()
  rmSync(join(warm.store, warm.zones[0].closeup.file))
  expect(await baked()).toEqual(['a'])
  expect((await bake({ cache: join(root, 'cold') })).manifest).toEqual(warm.manifest)
})

test('a sky is captured again only when something that it shows has changed', async () => {
  const tower = (x, height) => {
    const model = ground(x, 0, 20)
    model.box('Tower', [20, height, 20], [x, height / 2, 0])
    model.add('Spawn', null, { at: [x, 0, 10] })
    return model
  }
  const { bake, write, root } = await project({
    'home.glb': tower(0, 1),
    'wall.glb': tower(600, 200),
    'hut.glb': tower(640, 5),
    'west.glb': tower(-600, 200),
  })
  const skies = (world) =>
    Object.fromEntries(
      world.manifest.pages.flatMap(({ file }) => readJson(world, file).regions).map(({ id, sky }) => [id, sky?.file]),
    )
  const first = await bake()
  expect((await bake()).facesCaptured).toBe(0)
  // From home, the hut is behind the wall.
  await write({ 'hut.glb': tower(640, 6) })
  expect((await bake()).facesCaptured).toBe(0)
  await write({ 'hut.glb': tower(640, 400) })
  const grown = await bake()
  // From home and from the west, on the one face that looks east.
  expect(grown.facesCaptured).toBe(2)
  expect(skies(grown)['0/0_0']).not.toBe(skies(first)['0/0_0'])
  expect(skies(grown)).toEqual(skies(await bake({ cache: join(root, 'cold') })))
  // A new first zone renumbers all the others, which must still be known for what they are.
  await write({ 'a.glb': tower(641, 2) })
  expect((await bake()).facesCaptured).toBe(0)
  await write({ 'west.glb': tower(-600, 100) })
  expect(skies(await bake())).toEqual(skies(await bake({ cache: join(root, 'colder') })))
})

test('the index is paged: no page grows with the world', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 144 }, (_, i) => [`z${i}.glb`, ground((i % 12) * 10, Math.floor(i / 12) * 10, 10)]),
  )
  const world = await bake(files)
  const sizes = world.manifest.pages.map(({ file }) => readJson(world, file).zones.length)
  expect(Math.max(...sizes)).toBeLessThanOrEqual(32)
  expect(sizes.reduce((a, b) => a + b)).toBe(144)
})

test("publishing removes its own stale files, and never the user's", async () => {
  const { bake, write, root } = await project({ 'a.glb': ground() })
  const out = join(root, 'out')
  const first = await bake()
  await publish(outputOf(first), out)
  writeFileSync(join(out, 'files', 'mine.txt'), 'mine')
  await write({ 'a.glb': ground(5) })
  const second = await bake()
  await publish(outputOf(second), out)
  expect(readdirSync(join(out, 'files')).sort()).toEqual([...second.published, 'mine.txt'].sort())
  expect(existsSync(join(out, 'files', first.zones[0].closeup.file))).toBe(false)

  writeFileSync(join(out, 'index.html'), 'mine')
  await expect(publish([{ name: 'index.html', text: 'ours' }], out)).rejects.toThrow(
    /index\.html was not written by Seamwalk/,
  )
  expect(readFileSync(join(out, 'index.html'), 'utf8')).toBe('mine')
})

test('a blended material becomes opaque only if nothing in it is see-through', async () => {
  const model = createModel()
  for (const alpha of [1, 0.5])
    model.add('Pane', model.mesh(new BoxGeometry(), model.material('#fff').setAlphaMode('BLEND').setAlpha(alpha)))
  const world = await bake({ 'a.glb': model })
  const materials = (await readBaked(world, world.zones[0].closeup)).getRoot().listMaterials()
  expect(materials.map((each) => `${each.getAlpha()} ${each.getAlphaMode()}`).sort()).toEqual(['0.5 BLEND', '1 OPAQUE'])
})

test('an opaque image that a cut-out shares with another material is one texture', async () => {
  const model = ground()
  const wall = model.material('#fff', await noisyImage(64, 1))
  for (const material of [wall, wall.clone().setName('Hedge').setAlphaMode('MASK')]) {
    model.add(material.getName(), model.mesh(new BoxGeometry(), material))
  }
  const world = await bake({ 'a.glb': model })
  expect((await readBaked(world, world.zones[0].closeup)).getRoot().listTextures()).toHaveLength(1)
})
