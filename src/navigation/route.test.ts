import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, ground, project } from '../../fixtures/bake.ts'
import { crossingOf, lengthOf, navigationOf, walledYard } from '../../fixtures/navigation.ts'
import { createModel } from '../../scripts/art/model.ts'
import { outputOf, publish } from '../bake/publish.ts'
import { distance } from '../format/space.ts'
import { openNavigation } from './open-navigation.ts'

const near = (...place) => place.map((value) => expect.closeTo(value, 0.7))
const [WEST, EAST] = [-10, 10].map((x) => [x, 0, -5])

test('a route goes round a wall, is straight in the open, and is null where there is no way', async () => {
  const model = walledYard()
  model.box('Plinth', [6, 2, 6], [10, 1, 12])
  const { findRoute, nearestGround } = navigationOf(await bake({ 'yard.glb': model }))
  const route = await findRoute(WEST, EAST)
  expect([route[0], route.at(-1)]).toEqual([near(...WEST), near(...EAST)])
  expect(crossingOf(route)).toSatisfy((z) => z > 10.2 && z < 10.6)
  expect(await findRoute([-19, 0, -18], [-2, 0, 19])).toEqual([near(-19, 0, -18), near(-2, 0, 19)])
  expect(await findRoute(WEST, [10, 2, 12])).toBeNull()
  expect(await findRoute(WEST, [-30, 0, 0])).toBeNull()
  expect(await nearestGround([-21, 1.6, 0])).toEqual(near(-19.6, 0, 0))
  expect((await findRoute(WEST, [7.5, 2, 12], { nearest: true })).at(-1)).toEqual(near(6.7, 0, 12))
  await expect(findRoute(WEST, [1, 2])).rejects.toThrow('findRoute needs a place of three numbers, and got [1,2].')
})

test.each([
  [0.55, {}, false],
  [0.78, {}, true],
  [1.2, { radius: 0.7 }, false],
  [0.4, { height: 0.5 }, true],
])('a gap of %d m, for the size %j', async (gap, navigation, isPassed) => {
  const baked = await bake({ 'yard.glb': walledYard(10.03, 10.03 + gap), 'world.json': { navigation } })
  expect((await navigationOf(baked).findRoute(WEST, EAST)) !== null).toBe(isPassed)
})

test.each([0, 7_000_000])('storeys join across files and cells, and follow their ramp, %d m from zero', async (far) => {
  const upstairs = createModel()
  upstairs.box('Floor', [20, 0.2, 20], [-10, 3.9, 0])
  const slope = new PlaneGeometry(10, 3).rotateX(-Math.PI / 2)
  for (const corner of [0, 2]) slope.attributes.position.setY(corner, 4)
  upstairs.add('Ramp', upstairs.mesh(slope), { at: [5, 0, 0] })
  const position = [far + 60, 0, -far]
  const zones = { yard: { split: 16, position }, upstairs: { position } }
  const baked = await bake({ 'yard.glb': ground(0, 0, 60), 'upstairs.glb': upstairs, 'world.json': { zones } })
  const route = await navigationOf(baked).findRoute([far + 50, 0, -far], [far + 50, 4, -far])
  const local = route.map(([x, y, z]) => [x - far - 60, y, z + far])
  expect(local.at(-1)).toEqual(near(-10, 4, 0))
  expect(lengthOf(local)).toSatisfy((metres) => metres > 37 && metres < 43)
  for (const [x, y] of local.filter((point) => point[1] > 0.5)) expect(y).toBeCloseTo(Math.min(4, 4 - 0.4 * x), 0.3)
})

test('a long route is planned on the graph, is nearly the shortest, and reads only the navmesh along it', async () => {
  const files = {}
  for (let x = 0; x < 5; x++) for (let z = 0; z < 5; z++) files[`${x}_${z}.glb`] = ground(x * 200, z * 200, 200)
  files['2_2.glb'].box('Wall', [1, 5, 190], [400, 2.5, 400])
  files['4_4.glb'].box('Tower', [30, 8, 30], [780, 4, 780])
  const baked = await bake({ ...files, 'world.json': { horizon: 5000, start: '0_0' } })
  const { findRoute, reads } = navigationOf(baked)
  expect(await findRoute([0, 0, 0], [780, 8, 780])).toBeNull()
  // The index, and a page and a sector at each end.
  expect(reads).toHaveLength(5)
  const [from, to, corner] = [
    [-80, 0, 350],
    [880, 0, 400],
    [400, 0, 305],
  ]
  expect(lengthOf(await findRoute(from, to)) / (distance(from, corner) + distance(corner, to))).toSatisfy(
    (ratio) => ratio > 0.999 && ratio < 1.03,
  )
  expect(reads.filter((file) => !file.endsWith('.nav'))).toEqual([])
  expect(reads.length).toBeLessThan(40)
})

test('a route takes a path, one way, to a place that is far below, and never crosses an exit by chance', async () => {
  const [yard, cellar] = [ground(0, 0, 40), ground(0, 0, 20)]
  yard.box('stairs-exit', [2, 2, 2], [0, 1, 0])
  cellar.add('stairs-entrance', null, { at: [5, 0, 5] })
  const zones = { cellar: { position: [0, -5000, 0] } }
  const { findRoute } = navigationOf(await bake({ 'yard.glb': yard, 'cellar.glb': cellar, 'world.json': { zones } }))
  const route = await findRoute([-10, 0, 0], [-5, -5000, 5])
  expect(route.slice(-2)).toEqual([near(5, -5000, 5), near(-5, -5000, 5)])
  expect(distance(route.at(-3), [0, 0, 0])).toBeLessThan(2.5)
  expect(await findRoute([-5, -5000, 5], [-10, 0, 0])).toBeNull()
  expect(Math.abs(crossingOf(await findRoute([-10, 0, 0], [10, 0, 0])))).toBeGreaterThan(1)
})

test.each([2, 6])('routes follow any combination of %d layers in one place', async (count) => {
  const files = { 'yard.glb': walledYard(-count, count) }
  const names = Array.from({ length: count }, (_, i) => `plug${i}`)
  for (const [i, name] of names.entries()) {
    files[`${name}.glb`] = createModel()
    files[`${name}.glb`].box('Plug', [0.4, 3, 2], [0, 1.5, 2 * i + 1 - count])
  }
  const zones = Object.fromEntries(names.map((layer) => [layer, { layer }]))
  const baked = await bake({ ...files, 'world.json': { zones, layers: names } })
  const routeWith = async (layers) => navigationOf(baked, { layers }).findRoute(WEST, EAST)
  expect(await routeWith(undefined)).toBeNull()
  expect(crossingOf(await routeWith([]))).toBeLessThan(1.5 - count)
  expect(crossingOf(await routeWith(names.slice(0, -1)))).toBeGreaterThan(count - 2)
})

test('a change builds only the tiles that it touches, and a new colour none', async () => {
  const yardWith = (x, colour) => {
    const model = ground(0, 0, 100)
    model.box('Crate', [1, 1, 1], [x, 0.5, 8], colour)
    return model
  }
  const { bake: again, write } = await project({ 'yard.glb': yardWith(8, 'red'), 'far.glb': ground(300, 0, 20) })
  const first = await again()
  await write({ 'yard.glb': yardWith(8, 'blue') })
  expect((await again()).tilesBuilt).toBe(0)
  await write({ 'yard.glb': yardWith(9, 'blue') })
  expect([first.tilesBuilt > 60, (await again()).tilesBuilt]).toEqual([true, 1])
})

test('a published world opens in Node', async () => {
  const { root, bake: bakeIt, write } = await project({ 'yard.glb': walledYard() })
  const open = async () => {
    await publish(outputOf(await bakeIt()), join(root, 'site'))
    return openNavigation((path) => readFile(join(root, 'site', path)))
  }
  expect(crossingOf(await (await open()).findRoute(WEST, EAST))).toBeGreaterThan(10)
  await write({ 'world.json': { navigation: false } })
  await expect(open()).rejects.toThrow('This world has no navmesh.')
})

test('a world may go without a navmesh, and a vast plain gets one only around its start', async () => {
  const without = await bake({ 'a.glb': ground(), 'world.json': { navigation: false } })
  expect(without.files.filter((file) => file.endsWith('.nav'))).toEqual([])
  const plain = createModel()
  plain.box('Plain', [50_000, 10, 50_000], [0, -5, 0])
  plain.add('Start-spawn', null, { at: [9000, 0, 0] })
  const { nearestGround } = navigationOf(
    await bake({ 'a.glb': plain, 'world.json': { horizon: 50_000, zones: { a: { split: false } } } }),
  )
  expect([await nearestGround([9500, 0, 0]), await nearestGround([0, 0, 0])]).toEqual([near(9500, 0, 0), null])
})
