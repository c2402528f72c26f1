import rapier from '@dimforge/rapier3d-compat'
import { expect, test } from 'vitest'
import { bake, project } from '../../../fixtures/bake.ts'
import { addBody, openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'

/** A model of boxes, each given as its size and its centre. */
function boxes(...all) {
  const model = createModel()
  for (const [i, [size, at]] of all.entries()) model.box(`Box.00${i}`, size, at)
  return model
}

const floorAt = (top, thickness = 1) => [
  [80, thickness, 80],
  [0, top - thickness / 2, 0],
]

/** Four walls around (10, 5), 8 m apart. The last leaves a gap of `door` metres. */
const walls = (door = 0) => [
  [
    [0.2, 3, 8],
    [6, 1.5, 5],
  ],
  [
    [0.2, 3, 8],
    [14, 1.5, 5],
  ],
  [
    [8, 3, 0.2],
    [10, 1.5, 1],
  ],
  [
    [8 - door, 3, 0.2],
    [10 + door / 2, 1.5, 9],
  ],
]
const roof = [
  [8.4, 0.2, 8.4],
  [10, 3.1, 5],
]

/** On the ground beside an edge, from `from` to `to` along X. The navmesh keeps the player's radius from edges. */
const standingBetween = (from, to, z) => ({
  ...standing([0, 0, z]),
  position: [expect.toSatisfy((x) => x > from && x < to), expect.closeTo(0, 1), expect.closeTo(z, 0)],
})

async function standAt(files, place = [11, 0, 5]) {
  const page = await openWorld(await bake(files), { with: 'player' })
  await page.settled()
  await page.travel(place)
  return page
}

async function exportAgain(page, files) {
  await page.redeploy(await bake(files))
  await page.settled()
  await page.wait(1)
  return page.handle.snapshot().player
}

const standing = (position) => ({
  position: position.map((value) => expect.closeTo(value, 1)),
  grounded: true,
  held: false,
  falls: 0,
})

test.each([
  [1.5, 1],
  [3, 6],
  [20, 1],
  [-30, 1],
])('ground that is exported %d m higher, %d m thick, and back again keeps the player on it', async (top, thickness) => {
  const page = await standAt({ 'a.glb': boxes(floorAt(0, thickness)) })
  expect(await exportAgain(page, { 'a.glb': boxes(floorAt(top, thickness)) })).toEqual(standing([11, top, 5]))
  expect(await exportAgain(page, { 'a.glb': boxes(floorAt(0, thickness)) })).toEqual(standing([11, 0, 5]))
  expect(await page.walkTo([20, 0, 5])).toBe('arrived')
})

test.each([
  [
    'a solid block',
    [
      [
        [8, 4, 8],
        [10, 2, 5],
      ],
    ],
  ],
  ['walls and a roof', [...walls(), roof]],
  ['walls alone', walls()],
])('a house of %s that is exported onto the player puts them outside its nearest wall', async (_, house) => {
  const page = await standAt({ 'a.glb': slab() })
  const player = await exportAgain(page, { 'a.glb': slab(), 'house.glb': boxes(...house) })
  expect(player).toEqual(standingBetween(14.3, 15, 5))
  expect(await page.walkTo([30, 0, 5])).toBe('arrived')
})

test('a player who is built over is held until the navmesh has followed the export', async () => {
  const { bake: again, write } = await project({ 'a.glb': slab() })
  const earlier = await again()
  const page = await openWorld(earlier, { with: 'player' })
  await page.settled()
  await page.travel([11, 0, 5])
  await write({ 'house.glb': boxes(...walls()) })
  const updates = []
  updates.push(await again({ earlier, onZonesBaked: (first) => updates.push(first) }))
  await page.redeploy(updates[0])
  await page.until(() => page.world.store.getState().held)
  await page.wait(2)
  expect(page.handle.snapshot().player).toMatchObject({ held: true, position: standing([11, 0, 5]).position })
  await page.redeploy(updates[1])
  await page.settled()
  await page.wait(1)
  expect(page.handle.snapshot().player).toEqual(standingBetween(14.3, 15, 5))
})

test('a house with a door, or a sealed room that was there before, leaves the player where they are', async () => {
  const page = await standAt({ 'a.glb': slab() })
  expect(await exportAgain(page, { 'a.glb': boxes(floorAt(0), ...walls(1.2), roof) })).toEqual(standing([11, 0, 5]))

  const room = [floorAt(0), ...walls(), roof]
  const inside = await standAt({ 'a.glb': boxes(...room) })
  const table = [
    [1, 1, 1],
    [8, 0.5, 3],
  ]
  expect(await exportAgain(inside, { 'a.glb': boxes(...room, table) })).toEqual(standing([11, 0, 5]))
  const { position } = await exportAgain(inside, {
    'a.glb': boxes(...room, [
      [0.5, 3, 0.5],
      [11, 1.5, 5],
    ]),
  })
  expect(Math.hypot(position[0] - 11, position[1], position[2] - 5)).toSatisfy((metres) => metres > 0.55 && metres < 1)
})

test('in the middle of a large new block the player is held and hidden, and then put beside it and in no other', async () => {
  const field = {
    'a.glb': boxes([
      [200, 1, 200],
      [0, -0.5, 0],
    ]),
  }
  const page = await standAt(field, [5, 0, 0])
  const framesInside = []
  page.onFrame = () => {
    const { held, transition } = page.world.store.getState()
    if (page.physics.isInsideSolid(page.world.position())) framesInside.push(held && transition !== null)
  }
  const blocks = boxes(
    [
      [130, 4, 130],
      [0, 1.9, 0],
    ],
    [
      [20, 4, 130],
      [75, 1.9, 0],
    ],
  )
  const { position, grounded } = await exportAgain(page, { ...field, 'blocks.glb': blocks })
  expect([position[1], Math.abs(position[2]), grounded]).toEqual([expect.closeTo(0, 1), expect.closeTo(65.5, 0), true])
  // The frame in which the block comes is the one exception.
  expect(new Set(framesInside.slice(1))).toEqual(new Set([true]))
  expect(page.world.store.getState().transition).toBe(null)
})

test('nothing of navigation is fetched for a change that leaves the player free', async () => {
  const page = await standAt({ 'a.glb': slab() })
  await exportAgain(page, { 'a.glb': boxes(floorAt(0), walls()[1], roof) })
  expect(page.site.requests.filter((file) => file.endsWith('.nav'))).toEqual([])
})

test("with no navmesh, a player who is built over is put at the nearest zone's start", async () => {
  const settings = { 'world.json': { navigation: false } }
  const page = await standAt({ 'a.glb': slab(), ...settings })
  const player = await exportAgain(page, {
    'a.glb': boxes(floorAt(0), [
      [8, 4, 8],
      [10, 2, 5],
    ]),
    ...settings,
  })
  expect(player).toEqual(standing(page.site.baked.zones[0].start.position))
})

test('the place in a deleted zone is kept until it is back, and returned to if that takes long', async () => {
  const both = { 'a.glb': slab(), 'b.glb': slab(80) }
  const page = await standAt(both)
  const errorOf = () => page.world.store.getState().error?.message
  await page.redeploy(await bake({ 'b.glb': slab(80) }))
  await page.wait(4)
  expect(page.handle.snapshot().player).toMatchObject({ ...standing([11, 0, 5]), held: true })
  expect(errorOf()).toContain('The ground here was removed')
  expect([await exportAgain(page, both), errorOf()]).toEqual([standing([11, 0, 5]), undefined])

  const travels = []
  page.world.on('travel', ({ to }) => travels.push(to))
  await page.redeploy(await bake({ 'b.glb': slab(80) }))
  await page.until(() => travels.length > 0)
  expect([travels, await page.settled()]).toMatchObject([['b'], { occupied: ['b'], player: { held: false, falls: 0 } }])
  expect(await exportAgain(page, both)).toEqual(standing([11, 0, 5]))
})

/** Beside a, whose trigger reaches to x = 52, world.json puts a model that is exported around its own origin. */
const beside = (id, model, position = [80, 0, 0]) => ({
  'a.glb': slab(),
  [`${id}.glb`]: model,
  'world.json': { zones: { [id]: { position } } },
})

test.each([
  ['exported 50 m away', 45, beside('b', slab(50))],
  ['exported 500 m away', 45, beside('b', slab(500))],
  ['given another position', 45, beside('b', slab(), [0, 0, 200])],
  ['exported 50 m away', 70, beside('b', slab(50))],
])('a floor that is %s from under x = %d drops nobody, and the fix brings them back', async (_, x, mistaken) => {
  const place = [x, 0, -25]
  const page = await standAt(beside('b', slab()), place)
  await exportAgain(page, mistaken)
  await page.wait(2)
  const { player } = await page.settled()
  expect(player).toMatchObject(x === 45 ? standingBetween(39, 40, -25) : standingBetween(90, 91, -25))
  expect(await exportAgain(page, beside('b', slab()))).toEqual(standing(place))
})

test('the first place outlasts a second bad export, but not a walk', async () => {
  const place = [70, 0, -25]
  const page = await standAt(beside('b', slab()), place)
  await exportAgain(page, beside('b', slab(50)))
  expect(await exportAgain(page, beside('b', slab(60)))).toEqual(standingBetween(100, 101, -25))
  expect(await exportAgain(page, beside('b', slab()))).toEqual(standing(place))

  await exportAgain(page, beside('b', slab(50)))
  await page.walkTo([110, 0, -25])
  await page.wait(1)
  const { position } = page.handle.snapshot().player
  expect(await exportAgain(page, beside('b', slab()))).toEqual(standing(position))
})

test('a deleted zone that is back under another name is returned to, but one with no floor drops nobody', async () => {
  const place = [100, 0, -25]
  const page = await standAt(beside('b', slab()), place)
  await page.redeploy(await bake({ 'a.glb': slab() }))
  await page.wait(12)
  expect(await page.settled()).toMatchObject({ occupied: ['a'] })

  // Its bounds cover the place, and its floors do not.
  const strip = (z) => [
    [80, 1, 10],
    [0, -0.5, z],
  ]
  await exportAgain(page, beside('c', boxes(strip(-32), strip(-16))))
  await page.wait(1)
  expect((await page.settled()).player).toMatchObject({ grounded: true, falls: 0 })
  await exportAgain(page, beside('c', slab()))
  expect((await page.settled()).player).toEqual(standing(place))
})

test("an app's body that catches its falls is held and freed in the same way", async () => {
  const page = await openWorld(await bake({ 'a.glb': slab(), 'b.glb': slab(80) }), { with: 'physics' })
  const body = addBody(page, rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5), [11, 0.5, 5])
  page.world.addObserver(body, { hold: true, catchFalls: true, originHeight: 0.5 })
  await page.settled()
  await page.redeploy(await bake({ 'b.glb': slab(80) }))
  await page.wait(4)
  await exportAgain(page, { 'a.glb': boxes(floorAt(4)), 'b.glb': slab(80) })
  expect(page.world.position()).toEqual(standing([11, 4, 5]).position)
})

test('a world with no zones says so, and a player who flew around its first prop walks once there is ground', async () => {
  const prop = boxes([
    [0.3, 0.3, 0.3],
    [0, 0.15, 0],
  ])
  const empty = await bake({ 'prop.glb': prop })
  Object.assign(empty.manifest, { start: null, pages: [] })
  const page = await openWorld(empty, { with: 'player' })
  await page.until(() => page.parts.travel.current.streamer)
  await page.frame()
  expect(page.world.store.getState().error.message).toContain('no zones')

  await exportAgain(page, { 'prop.glb': prop })
  expect(page.world.store.getState()).toMatchObject({ ready: true, flying: true, error: null })
  expect(await exportAgain(page, { 'prop.glb': prop, 'yard.glb': slab() })).toMatchObject({ grounded: true })
  expect(page.world.store.getState().flying).toBe(false)
})

test('a world that failed to bake does not say that it has no zones', async () => {
  const failed = await bake({ 'a.glb': slab() })
  Object.assign(failed.manifest, { start: null, pages: [], partial: true })
  const page = await openWorld(failed, { with: 'player' })
  await page.until(() => page.world.store.getState().error)
  expect(page.world.store.getState().error.message).toMatch(/^This world could not be baked/)
  expect(await exportAgain(page, { 'a.glb': slab() })).toMatchObject({ grounded: true })
})
