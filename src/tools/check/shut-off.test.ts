import { describe, expect, test } from 'vitest'
import { ground } from '../../../fixtures/bake.ts'
import { blocks, check, checkPair, EAST, turnedBy, WEST, withSpawn } from '../../../fixtures/check.ts'

const shutOff = (findings) => findings.filter(({ code }) => code === 'no-way-on-foot')
const saying = (text, zone = 'b') => [{ severity: 'warning', zone, message: expect.stringMatching(text) }]
const wallAt = (x, height = 3, north = -30, south = 30) => [x, x + 0.4, north, south, height, height, 'Rampart']
const FAR = [7.5, 37.5, -30, 30]

describe('no-way-on-foot is raised', () => {
  // biome-ignore format: one case a line
  test.each([
    ['behind a gap', 0, [WEST], [FAR], 'a gap of 7.5 m parts it from "a"'],
    ['behind a slanting gap', 0.7, [WEST], [FAR], 'a gap of 7.5 m'],
    ['behind a wall of the first zone', 0, [WEST, wallAt(-2)], [EAST], 'a wall \\("Rampart"\\)'],
    ['behind its own slanting wall, with a strip outside it', 0.7, [WEST], [EAST, wallAt(2, 2)], 'a wall'],
    ['behind a slit', 0, [WEST], [EAST, wallAt(0, 3, -30, 0), wallAt(0, 3, 0.4, 30)], 'a wall|too narrow'],
    ['on a cliff', 0, [WEST], [[0, 30, -30, 30, 9, 10]], 'a rise of 9.0 m'],
    ['within the bounds of the first zone', 0, [[-30, 0, -30, 50], [0, 50, -30, 0]], [[20, 50, 20, 50]], 'a gap of 20.0 m'],
  ])('%s', async (_, angle, a, b, text) => {
    expect(shutOff(await check(turnedBy(angle, a, b)))).toMatchObject(saying(text))
  })

  test('once for the zones beyond a void, at the nearest', async () => {
    expect(await check({ 'a.glb': withSpawn(ground()), 'b.glb': ground(180), 'c.glb': ground(100) })).toMatchObject(
      saying(/^"c" and 1 zone beyond it cannot be reached on foot.*gap of 20.0 m.*"a"/, 'c'),
    )
  })

  test('once for a split file, in a world that ships no navmesh, and not where it is ignored', async () => {
    const settings = (b) => ({ 'world.json': { navigation: false, zones: { b } } })
    const files = turnedBy(0, [WEST], [FAR])
    expect(await check({ ...files, ...settings({ split: 16 }) })).toMatchObject(
      saying(/^"b" cannot/, expect.stringMatching(/^b@0_/)),
    )
    expect(await check({ ...files, ...settings({ split: 16, ignore: ['no-way-on-foot'] }) })).toEqual([])
  })

  test('for one version of a place, and not where some layer leads in', async () => {
    const layers = { layers: ['peace'], zones: { b: { layer: 'war' }, c: { layer: 'peace' } } }
    const files = turnedBy(0, [WEST], [FAR])
    expect(await check({ ...files, 'c.glb': blocks(EAST), 'world.json': layers })).toMatchObject(
      saying('while "war" is on'),
    )
    const bridge = { 'c.glb': blocks([0, 7.5, 0, 3]), 'world.json': { zones: { c: { layer: 'built' } } } }
    expect(await check({ ...files, ...bridge })).toEqual([])
  })
})

describe('no-way-on-foot is not raised', () => {
  // biome-ignore format: one case a line
  test.each([
    ['over a jump', [WEST], [[5, 30, -30, 30]]],
    ['over a longer jump onto lower ground', [WEST], [[7.5, 30, -30, 30, -5]]],
    ['over a low wall', [WEST, wallAt(-1, 1.1)], [EAST]],
    ['up a pile of crates', [WEST, [-4, -2, 0, 2, 1, 1], [-2, 0, 0, 2, 2, 2]], [[0, 30, -30, 30, 3, 4]]],
    ['over a thin plank', [WEST, [0, 20, 3.1, 3.4]], [[20, 50, -30, 30]]],
    ['through a door', [WEST], [EAST, wallAt(0, 3, -30, 0), wallAt(0, 3, 2, 30), [0, 0.2, 0, 2, 3, 3, 'Door-keep']]],
    ['for roofs', [WEST], [[-28, -14, -20, 20, 6, 6]]],
    ['for lamps and a wall off the ground', [WEST], [[3, 3.3, 0, 0.3, 4, 4], [0, 2, -30, 30, 4, 4]]],
  ])('%s', async (_, a, b) => {
    expect(shutOff(await checkPair(a, b))).toEqual([])
  })

  test('over a bridge that is a zone, or a path', async () => {
    expect(await check({ 'a.glb': ground(), 'b.glb': ground(100), 'c.glb': blocks([40, 60, 0, 2]) })).toEqual([])
    const [a, b] = [0, 100].map((x) => {
      const model = ground(x)
      model.add('ferry-exit', null, { at: [x + 5, 1, 0] })
      model.add('ferry-entrance', null, { at: [x + 2, 0, 0] })
      return model
    })
    expect(await check({ 'a.glb': a, 'b.glb': b })).toEqual([])
  })

  test.each([
    ['a lift', [0, 30, -30, 30, 9, 10], [0, 9, 0]],
    ['a ferry', [20, 50, -30, 30], [20, 0, 0]],
  ])('with %s', async (_, far, [x, y]) => {
    const files = turnedBy(0, [WEST], [far])
    const deck = files['a.glb'].box('Deck', [3, 0.2, 3], [-1.5, 0.1, 0])
    files['a.glb'].animate('Ride', 10, 2, [[deck, 'translation', (share) => [-1.5 + share * x, 0.1 + share * y, 0]]])
    expect(await check(files)).toEqual([])
  })
})
