import { BoxGeometry, PlaneGeometry, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, collidersOf, drawsOf, ground, readBaked, surfaceOf } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { summarise } from '../summary.ts'

const split = (size, more) => ({ 'world.json': { horizon: 5000, zones: { a: { split: size, ...more } } } })

test('triangles larger than a cell are clipped, and no surface is lost', async () => {
  const model = createModel()
  model.add('Plain', model.mesh(new PlaneGeometry(200, 200).rotateX(-Math.PI / 2)))
  const world = await bake({ 'a.glb': model, ...split(50) })
  expect(world.zones).toHaveLength(16)
  expect(world.zones.find(({ id }) => id === 'a@-2_1').bounds).toMatchObject({
    min: [-100, expect.anything(), 50],
    max: [-50, expect.anything(), 100],
  })
  expect(await surfaceOf(world)).toBeCloseTo(40_000)
  expect(await surfaceOf(world, collidersOf)).toBeCloseTo(40_000)
})

test('objects that fit stay whole with their names, tags and instancing; animated ones however large', async () => {
  const model = ground(0, 0, 200)
  const tree = model.mesh(new SphereGeometry(2, 16, 12), model.material('#0a0'))
  for (let i = 0; i < 12; i++) model.add(`Tree${i}-nocol`, tree, { at: [i < 6 ? 1 : -70, 2, 10 + (i % 6) * 5] })
  model.spin(model.box('Beam', [180, 1, 1], [5, 9, 5]), 3)
  model.add('Gate-spawn', null, { at: [-70, 0, -70] })
  const world = await bake({ 'a.glb': model, ...split(50) })
  const cell = world.zones.find(({ id }) => id === 'a@0_0')
  const root = (await readBaked(world, cell.closeup)).getRoot()
  expect(root.listNodes().map((node) => node.getName())).toEqual(expect.arrayContaining(['Tree0-nocol', 'Beam']))
  expect(root.listAnimations()).toHaveLength(1)
  expect(cell.bounds.min[0]).toBe(-85)
  expect((await drawsOf(world, cell.closeup)).map((instances) => instances.length)).toContain(6)
  expect(await surfaceOf(world, collidersOf)).toBeCloseTo(2 * 200 * 200 + 4 * 200)
  expect(world.manifest.start).toMatchObject({ zone: 'a@-2_-2', position: [-70, 0, -70] })
})

test('a wide file is split unasked, and the bake says so; a trigger or false keeps it whole', async () => {
  expect(summarise(await bake({ 'a.glb': ground(0, 0, 300) }))[0]).toMatch(
    /a\.glb: is 300 m wide, so it was split into 16 zones/,
  )
  expect((await bake({ 'a.glb': ground(0, 0, 256) })).zones).toHaveLength(1)
  expect((await bake({ 'a.glb': ground(0, 0, 300), ...split(false) })).zones).toHaveLength(1)
  const triggered = ground(0, 0, 300)
  triggered.add('All-trigger', null, { scale: 160 })
  expect((await bake({ 'a.glb': triggered })).zones).toHaveLength(1)
})

test.each([undefined, 32])('a huge plane around a small town makes few zones, with split %s', async (size) => {
  const model = ground(0, 0, 8000)
  const house = model.mesh(new BoxGeometry(8, 8, 8))
  for (let i = 0; i < 36; i++) model.add('House', house, { at: [(i % 6) * 12, 4, Math.floor(i / 6) * 12] })
  const world = await bake({ 'a.glb': model, 'world.json': { horizon: 20_000, zones: { a: { split: size } } } })
  expect(world.zones.length).toBeLessThan(100)
  expect(Math.hypot(...world.manifest.start.position)).toBeLessThan(150)
})

test('a model in millimetres makes few zones, and earns a hint', async () => {
  const model = ground(0, 0, 30_000)
  model.box('Wall', [30_000, 3000, 200], [0, 1500, 0])
  const world = await bake({ 'a.glb': model, 'world.json': { horizon: 100_000 } })
  expect(world.zones.length).toBeLessThanOrEqual(100)
  expect(summarise(world).join('\n')).toMatch(/warning: .*millimetres, set "scale": 0\.001/)
})
