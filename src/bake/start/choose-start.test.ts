import { CylinderGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { openFileStore } from '../file-store.ts'
import { searchAreaOf } from './choose-start.ts'
import { findPlace } from './find-place.ts'

/** A square with pillars in one corner, and a kiosk with a flat roof. The kiosk's file comes first. */
function square() {
  const kiosk = createModel()
  kiosk.box('Kiosk', [8, 5, 8], [-20, 2.5, -20])
  const street = ground()
  const pillar = street.mesh(new CylinderGeometry(0.6, 0.6, 8, 6), street.material('white'))
  for (let i = 0; i < 25; i++) street.add('Pillar', pillar, { at: [20 + (i % 5) * 4, 4, 20 + Math.floor(i / 5) * 4] })
  return { 'a-kiosk.glb': kiosk, 'street.glb': street }
}

test('with no spawn, the start is on the large ground, near what there is to see, and faces it', async () => {
  const { zone, position, yaw } = (await bake(square())).manifest.start
  expect([zone, position[1]]).toEqual(['street', 0])
  const [x, z] = [28 - position[0], 28 - position[2]]
  expect(Math.hypot(x, z)).toBeLessThan(25)
  const pillarsAhead = Array.from({ length: 25 }, (_, i) => [
    20 + (i % 5) * 4 - position[0],
    20 + Math.floor(i / 5) * 4 - position[2],
  ]).filter(([dx, dz]) => (-Math.sin(yaw) * dx - Math.cos(yaw) * dz) / Math.hypot(dx, dz) > 0.7)
  expect(pillarsAhead.length).toBeGreaterThan(8)
})

test('a start that world.json names, and a spawn, stay as they are', async () => {
  expect((await bake({ ...square(), 'world.json': { start: 'a-kiosk' } })).manifest.start).toMatchObject({
    zone: 'a-kiosk',
    position: { 1: 5 },
  })
  const files = square()
  files['a-kiosk.glb'].add('Spawn', null, { at: [-20, 5, -20] })
  expect((await bake(files)).manifest.start).toEqual({ zone: 'a-kiosk', position: [-20, 5, -20], yaw: 0 })
})

test('it is in a hall, and not on its roof or in the larger, sealed space around it', async () => {
  const model = ground(0, 0, 30)
  const wall = (size, at) => model.box('Wall', size, at)
  for (const half of [9, 15]) {
    for (const side of [-half, half]) {
      wall([0.2, 6, 2 * half], [side, 3, 0])
      wall([2 * half, 6, 0.2], [0, 3, side])
    }
  }
  wall([30, 0.2, 30], [0, 6, 0])
  const pillar = model.mesh(new CylinderGeometry(0.4, 0.4, 6, 12), model.material('white'))
  for (let i = 0; i < 20; i++)
    model.add('Pillar', pillar, { at: [7.5 * Math.sin(i * 0.314), 3, 7.5 * Math.cos(i * 0.314)] })
  const { position } = (await bake({ 'hall.glb': model })).manifest.start
  expect([Math.abs(position[0]) < 9, position[1], Math.abs(position[2]) < 9]).toEqual([true, 0, true])
})

test('it is on the land, and not on the water around it', async () => {
  const files = square()
  const sea = createModel()
  const [water] = sea.box('Sea', [240, 0.1, 240], [0, -0.3, 0]).getMesh().listPrimitives()
  water.getMaterial().setAlphaMode('BLEND').setAlpha(0.5)
  expect((await bake({ ...files, '0-sea.glb': sea })).manifest.start).toMatchObject({
    zone: 'street',
    position: { 1: 0 },
  })
})

test('of two grounds with much the same view, it is on the one that is the smaller download', async () => {
  const east = ground(20, 0, 40)
  const pillar = east.mesh(new CylinderGeometry(0.6, 0.6, 8, 6), east.material('white'))
  for (let i = 0; i < 9; i++) east.add('Pillar', pillar, { at: [1, 4, i * 4 - 16] })
  const { zones, store, manifest } = await bake({ 'east.glb': east, 'west.glb': ground(-20, 0, 40) })
  async function startIfHeavy(heavy) {
    const weighed = zones.map((zone) =>
      zone.id === heavy ? { ...zone, closeup: { ...zone.closeup, bytes: 1e6 } } : zone,
    )
    const { start } = zones.find(({ id }) => id === heavy)
    const { area } = searchAreaOf(zones, start.position)
    return (await findPlace(weighed, area, start, manifest.navmesh, openFileStore(store))).zone
  }
  expect([await startIfHeavy('east'), await startIfHeavy('west')]).toEqual(['west', 'east'])
})

test.each([
  ['far from them', -400],
  ['behind a gap', -45],
])('it is on three joined zones, and not on a stray one %s that has more to see', async (_, x) => {
  const stray = ground(x, 0, 40)
  const pillar = stray.mesh(new CylinderGeometry(0.6, 0.6, 8, 24), stray.material('white'))
  for (let i = 0; i < 25; i++) stray.add('Pillar', pillar, { at: [x - 16 + (i % 5) * 4, 4, Math.floor(i / 5) * 4 - 8] })
  const joined = Object.fromEntries([0, 1, 2].map((i) => [`joined${i}.glb`, ground(i * 40, 0, 40)]))
  expect((await bake({ 'a-stray.glb': stray, ...joined })).manifest.start.zone).toMatch(/^joined/)
})

test('it is not inside a block that covers most of the ground, nor on the roof of a bare hall', async () => {
  const block = createModel()
  block.box('Block', [30, 6, 30], [0, 2.9, 0])
  const { position } = (await bake({ 'a.glb': ground(0, 0, 40), 'block.glb': block })).manifest.start
  expect(position).toSatisfy(([x, y, z]) => y > 5 || Math.max(Math.abs(x), Math.abs(z)) > 15)

  const hall = ground(0, 0, 20)
  hall.box('Roof', [24, 0.2, 24], [0, 4, 0])
  expect((await bake({ 'hall.glb': hall })).manifest.start.position[1]).toBe(0)
})

test('with no navmesh, it is the own start of the zone with the large ground', async () => {
  const { start } = (await bake({ ...square(), 'world.json': { navigation: false } })).manifest
  expect(start).toMatchObject({ zone: 'street', position: { 1: expect.closeTo(0) } })
})
