import { BoxGeometry, CylinderGeometry, PlaneGeometry, SphereGeometry } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { bake, collidersOf, ground, surfaceOf } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { meshInstancesIn, takeInventory } from './inventory.ts'
import { makePlatformsSolid } from './platforms.ts'

const box = (...size) => new BoxGeometry(...size)
const toAndFro = (share) => 1 - Math.abs(1 - 2 * share)

const travels = (by) => (model, node) => {
  const from = node.getTranslation()
  model.animate('Move', 8, 3, [[node, 'translation', (share) => from.map((at, i) => at + by[i] * toAndFro(share))]])
}
const spins =
  (seconds, axis = [0, 1, 0]) =>
  (model, node) =>
    model.spin(node, seconds, axis)
const swings = (degrees, axis) => (model, node) => {
  const half = (share) => (toAndFro(share) * degrees * Math.PI) / 360
  model.animate('Swing', 8, 3, [
    [node, 'rotation', (share) => [...axis.map((each) => each * Math.sin(half(share))), Math.cos(half(share))]],
  ])
}
const pulses = (model, node) => model.animate('Pulse', 2, 3, [[node, 'scale', (share) => [1 + toAndFro(share), 1, 1]]])

function add(model, name, geometry, animate, height = 1) {
  const node = model.add(name, model.mesh(geometry, model.material('red')), { at: [0, height, 0] })
  animate(model, node)
  return node
}

function solidNames({ document }) {
  const inventory = takeInventory(document, { collide: 'all' }, 'a', [])
  makePlatformsSolid(inventory, document)
  const solids = meshInstancesIn(inventory).filter(({ solid }) => solid)
  return solids.map(({ node }) => node.getName()).filter((name) => name !== 'Ground')
}

const planks = mergeGeometries(Array.from({ length: 12 }, (_, i) => box(0.17, 0.05, 3).translate(i * 0.2, 0, 0)))
const blades = mergeGeometries([box(3, 0.02, 0.25), box(0.25, 0.02, 3)])

test.each([
  ['Lift', box(3, 0.2, 3), travels([0, 12, 0])],
  ['Stepping stone', box(0.8, 0.8, 0.8), travels([6, 0, 0])],
  ['Plane', new PlaneGeometry(2, 2, 30, 30).rotateX(-Math.PI / 2), travels([0, 4, 0])],
  ['Raft', planks, travels([0, 0.1, 0])],
  ['WaterTaxi', box(2, 1, 6), travels([200, 0, 0])],
  ['Turntable', new CylinderGeometry(2, 2, 0.3, 48), spins(6)],
  ['Drawbridge', box(3, 0.3, 8), swings(80, [1, 0, 0])],
  ['Piston', box(2, 5, 2), travels([0, 3, 0])],
])('%s is solid with no tag', (name, geometry, animate) => {
  const model = ground()
  add(model, name, geometry, animate)
  expect(solidNames(model)).toEqual([name])
})

test.each([
  ['Door', box(1, 2, 0.1), swings(90, [0, 1, 0])],
  ['Gate', box(4, 3, 0.3), travels([4, 0, 0])],
  ['Flag', new PlaneGeometry(3, 2), swings(20, [0, 1, 0])],
  ['Bird', box(1.6, 0.05, 0.4), travels([30, 0, 0])],
  ['Slow fan', blades, spins(10)],
  ['Rotor', new CylinderGeometry(2, 2, 0.02), spins(0.5)],
  ['Paddle', box(4, 0.1, 4), spins(12, [1, 0, 0])],
  ['Spinning crate', box(1.2, 1.2, 1.2), spins(5)],
  ['Bobbing crate', box(1, 1, 1), travels([0, 0.4, 0])],
  ['Statue', box(4, 9, 4), spins(30)],
  ['Lopsided statue', box(8, 12, 8).translate(1, 0, 0), spins(30)],
  ['Coin', new CylinderGeometry(0.5, 0.5, 0.1), spins(5)],
  ['Ball', new SphereGeometry(1), travels([9, 0, 0])],
  ['Ripple', box(3, 0.1, 3), pulses],
  ['BigCloud.003', box(8, 1, 5), travels([40, 0, 0])],
  ['Pond', new PlaneGeometry(30, 30).rotateX(-Math.PI / 2), travels([0, 0.2, 0])],
  ['Lift-nocol', box(3, 0.2, 3), travels([0, 12, 0])],
])('%s is not solid', (name, geometry, animate) => {
  const model = ground()
  add(model, name, geometry, animate)
  expect(solidNames(model)).toEqual([])
})

test('what is see-through, or skinned, or hangs on a joint, is not solid', () => {
  const model = ground()
  const [beam, giant, bone] = ['Beam', 'Giant', 'Shield'].map((name) =>
    add(model, name, box(3, 1, 3), travels([9, 0, 0])),
  )
  beam.getMesh().listPrimitives()[0].getMaterial().setAlphaMode('BLEND').setAlpha(0.4)
  model.skin(giant, [bone])
  expect(solidNames(model)).toEqual([])
})

test('a platform is solid if it is within reach of the ground or of another, or has a file of its own', () => {
  const [model, alone] = [ground(), createModel()]
  for (const height of [40, 18, 12, 6]) add(model, `At ${height}`, box(6, 1, 4), travels([20, 0, 0]), height)
  add(alone, 'At 40', box(6, 1, 4), travels([20, 0, 0]), 40)
  expect([solidNames(model), solidNames(alone)]).toEqual([['At 18', 'At 12', 'At 6'], ['At 40']])
})

test("a cabin's walls are solid with its floor, but not its sliding door; and authored colliders are enough", () => {
  const model = ground()
  const [cabin, ferry] = ['Cabin', 'Ferry'].map((name) => model.add(name, null))
  for (const parent of [cabin, ferry]) travels([0, 9, 0])(model, parent)
  cabin.addChild(model.box('Floor', [2, 0.1, 2], [0, 0, 0])).addChild(model.box('Wall', [2, 2, 0.1], [0, 1, -1]))
  cabin.addChild(add(model, 'Door', box(1, 2, 0.1), travels([1, 0, 0])))
  ferry.addChild(model.box('Deck', [3, 1, 9], [0, 0, 0])).addChild(model.box('Deck-colonly', [3, 1, 9], [0, 0, 0]))
  expect(solidNames(model)).toEqual(['Floor', 'Wall', 'Deck-colonly'])
})

test('an untagged lift in a prefab carries the player up, unless only tagged objects are solid', async () => {
  const [zone, lift] = [ground(), createModel()]
  zone.add('lift-prefab', null)
  zone.add('Spawn', null, { at: [0, 9, 0] })
  add(lift, 'Lift', box(3, 0.2, 3), travels([0, 6, 0]))
  const files = { 'a.glb': zone, 'prefabs/lift.glb': lift }
  const page = await openWorld(await bake(files), { with: 'player' })
  await page.settled()
  await page.wait(2)
  const heights = []
  page.onFrame = () => heights.push(page.handle.snapshot().player.position[1])
  await page.wait(8)
  expect([Math.min(...heights), Math.max(...heights)]).toEqual([expect.closeTo(1.1, 0), expect.closeTo(7.1, 0)])

  const tagged = await bake({ ...files, 'world.json': { collide: 'tagged' } })
  expect(await surfaceOf(tagged, collidersOf)).toBe(0)
})
