import { join } from 'node:path'
import { landscape, slab, stillLevel } from '../../fixtures/worlds.ts'
import { difference, isSky, shareOf } from '../support/pictures.ts'
import { compareWithReference } from '../support/reference.ts'
import { entriesOf } from '../support/sites.ts'
import { groundAtStart } from '../support/start.ts'
import { CORPUS, expect, statesOf, test } from '../support/test.ts'

/** Adds tests that take minutes, and that others of their kind stand for in a usual run. */
const THOROUGH = process.env.SEAMWALK_THOROUGH

const LEVELS = [
  'bridges',
  'dive-arena',
  'ecctrl-test-map',
  'fantasy-game-inn',
  'gdquest-playground',
  'nav-test',
  'proto-level',
  'racing-track',
  'tower',
  'truck-town',
  'zdm2',
]

/** The floor of proto-level is blue too, but a stronger one. */
const isPaleSky = (r, g, b) => isSky(r, g, b) && g < r + 60

/** Two tests share it, since its skyboxes take long to bake. */
const publishTrack = (publish) =>
  publish(async () => ({ 'track-draco.glb': await stillLevel('racing-track') }), 'track')

test.describe('the corpus', () => {
  test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')

  for (const level of LEVELS) {
    test(`${level} opens with the player standing on its main ground`, async ({ publish, world }) => {
      const site = await (level === 'racing-track' ? publishTrack(publish) : publish(join(CORPUS, 'levels', level)))
      // The tower's top, which no route leads to, is half as large again as the ground at its foot.
      expect(await groundAtStart(site)).toBeGreaterThan(level === 'tower' ? 0.6 : 0.75)
      const { player } = await world.open(site)
      expect(player).toMatchObject({ grounded: true, held: false, falls: 0 })
      expect(await shareOf(await world.picture(), isPaleSky)).toBeLessThan(0.8)
      const [x, y, z] = player.position
      expect(await world.walkTo([x + 0.25, y, z], 2)).toBe('arrived')
      expect((await world.settled()).player.position[1]).toBeCloseTo(y, 0)
    })
  }

  test('levels side by side stream as one world', async ({ publish, world }) => {
    const names = ['ecctrl-test-map', 'bridges', 'tower', 'gdquest-playground']
    const files = { 'world.json': { start: 'street0', zones: {} } }
    for (const [i, name] of names.entries()) {
      files[`${name}.glb`] = await stillLevel(name)
      files[`street${i}.glb`] = slab(i * 80, 0)
      files['world.json'].zones[name] = { position: [i * 80, 0, i === 0 ? -70 : -50] }
    }
    await world.open(await publish(files))
    for (const [i, name] of names.entries()) {
      expect(await world.walkTo([i * 80, 0, 0], 40)).toBe('arrived')
      const snapshot = await world.settled()
      expect(statesOf(snapshot).attached).toEqual([`street${i}`])
      expect(snapshot.zones[name]).toEqual({ state: 'ready', shown: expect.stringMatching(/blockout|closeup/) })
    }
    const there = await world.travel('ecctrl-test-map')
    expect(there.player).toMatchObject({ grounded: true, falls: 0 })
    expect(there.zones['gdquest-playground'].state).toBe('unloaded')
  })

  for (const [level, cell, margin] of [
    ['racing-track', 100, 12],
    ['proto-level', 24, 12],
    ['zdm2', 16, 3],
    ['truck-town', 64, 12],
  ]) {
    test(`${level}, split, looks like the uncut file and is walked like it`, async ({ publish, world }) => {
      test.skip(!THOROUGH && level !== 'zdm2', 'needs SEAMWALK_THOROUGH')
      const model = await stillLevel(level)
      const [whole, cut] = await Promise.all(
        [false, cell].map((split) =>
          publish(
            { 'a.glb': model, 'world.json': { margin, horizon: 5000, zones: { a: { split } } } },
            `${level} ${split}`,
          ),
        ),
      )
      expect(Object.keys(entriesOf(cut)).length).toBeGreaterThan(8)
      const [x, y, z] = (await world.open(whole, 'quality=low&ui=0&stream=off')).player.position
      const views = [
        [
          [x, y + 1.7, z],
          [x + 9, y + 1, z + 3],
        ],
        [
          [x, y + 1.7, z],
          [x - 4, y + 1, z - 9],
        ],
        [
          [x + 2 * cell, y + 2 * cell, z + 2 * cell],
          [x, y, z],
        ],
      ]
      const pictures = []
      for (const view of views) pictures.push(await world.picture(...view))

      // Short walks over the seams nearest the start: those that the uncut file allows must end alike in the split one.
      await world.picture([0, 9000, 0], [0, 9999, 0])
      const walks = []
      for (const along of [0, 3, -3, 6, -6, 9, -9, 14, -14]) {
        for (const [axis, at] of [
          [0, [x, y + 1, z + along]],
          [2, [x + along, y + 1, z]],
        ]) {
          if (walks.length === 4) continue
          const seam = Math.round(at[axis] / cell) * cell
          const from = (await world.travel(at.with(axis, seam - 2))).player
          const to = from.position.with(axis, seam + 2)
          if (!from.grounded || from.falls > 0 || (await world.walkTo(to, 8)) !== 'arrived') continue
          const end = (await world.settled()).player
          if (end.grounded && Math.abs(end.position[1] - from.position[1]) < 1.5)
            walks.push([from.position, end.position])
        }
      }
      expect(walks.length).toBeGreaterThan(1)

      await world.open(cut, 'quality=low&ui=0&stream=off')
      for (const [i, view] of views.entries())
        expect(await difference(await world.picture(...view), pictures[i])).toBeLessThan(0.01)
      await world.open(cut)
      await world.picture([0, 9000, 0], [0, 9999, 0])
      for (const [from, to] of walks) {
        await world.travel(from)
        expect(await world.walkTo(to, 8)).toBe('arrived')
        const { player } = await world.snapshot()
        expect(player.falls).toBe(0)
        expect(player.position[1]).toBeCloseTo(to[1], 0)
      }
    })
  }
})

test('racing-track looks whole', async ({ page, world, publish }) => {
  test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')
  const around = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]
  const places = [
    ['track-draco', ...around],
    [[-110, 3, 220], ...around],
    [[-27, 3, 180], ...around],
    [[50, 3, -5], ...around],
  ]
  const site = await publishTrack(publish)
  expect((await compareWithReference({ page, world }, site, places)).worst).toBeLessThan(0.015)
})

test('a landscape in one file looks whole, with a fraction of its triangles', async ({ page, world, publish }) => {
  test.skip(!THOROUGH, 'needs SEAMWALK_THOROUGH')
  const places = [
    [
      [60, 9, 60],
      [1, 0],
      [-1, -1],
    ],
    [
      [-148, 9, 48],
      [0, 1],
      [1, 0],
    ],
    [
      [20, 9, -230],
      [0, 1],
      [-1, 0],
    ],
  ]
  const { worst, triangles } = await compareWithReference({ page, world }, await publish(landscape), places)
  expect(worst).toBeLessThan(0.015)
  expect(triangles).toBeLessThan(0.15)
})
