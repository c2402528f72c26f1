import { BoxGeometry, PlaneGeometry } from 'three'
import { describe, expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { audit } from './audit.ts'

/** Each block is [west, east, north, south, top = 0, thickness = 1]. */
function blocks(...all) {
  const model = createModel()
  for (const [west, east, north, south, top = 0, thickness = 1] of all) {
    const centre = [(west + east) / 2, top - thickness / 2, (north + south) / 2]
    model.box('Block', [east - west, thickness, south - north], centre)
  }
  return model
}
function withSpawn(model, at = [-10, 0, 0]) {
  model.add('Spawn', null, { at })
  return model
}
const check = async (files) => audit(await bake(files), { mbps: 20, speed: 6 })
const checkPair = (a, b) => check({ 'a.glb': withSpawn(blocks(...a)), 'b.glb': blocks(...b) })

const WEST = [-30, 0, -30, 30]
const EAST = [0, 30, -30, 30]
const WEST_BANK = [-30, -5, -30, 30]
const EAST_BANK = [5, 30, -30, 30]

describe('seam-gap is found', () => {
  // biome-ignore format: one case a line
  test.each([
    ['under a ceiling', [WEST, [-30, 0, -30, 30, 3.5]], [[1, 30, -30, 30], [0, 30, -30, 30, 3.5]], 1, [0, 0]],
    ['under a roof of the far zone', [WEST], [[1, 30, -30, 30], [-3, 30, -30, 30, 3.5]], 1, [0, 0]],
    ['on an upper storey', [WEST, [-30, 0, -30, 30, -3]], [[1, 30, -30, 30], [0, 30, -30, 30, -3]], 1, [0, 0]],
    ['in a bridge 2 m wide', [WEST_BANK, [-5, 0, 7, 9]], [EAST_BANK, [1, 5, 7, 9]], 1, [0, 0, 8]],
    ['in a plank over a river bed', [WEST_BANK, [-5, 0, 7, 8], [-5, 5, -30, 30, -6]], [EAST_BANK, [1, 5, 7, 8]], 1, [0, 0, 7.5]],
    ['as a hole in the first zone', [[-30, -2, -30, 30], [-2, 0, -30, 10], [-2, 0, 13, 30]], [EAST], 2, [-2, 0, 11.5]],
    ['as a hole in the second zone', [WEST], [[3, 30, -30, 30], [0, 3, -30, 10], [0, 3, 12, 30]], 3, [0, 0, 11]],
    ['in the short side of a corner', [WEST], [[0, 30, -30, 60], [-5, 0, 31, 60]], 1, [-2.5, 0, 30]],
  ])('%s', async (_, a, b, metres, near) => {
    const findings = await checkPair(a, b)
    expect(findings).toMatchObject([{ code: 'seam-gap', message: expect.stringContaining(`up to ${metres}.00 m`) }])
    for (const [i, value] of near.entries()) expect(Math.abs(findings[0].position[i] - value)).toBeLessThan(1)
  })

  test('along a slanting border', async () => {
    function turned(offset) {
      const model = createModel()
      model.add('Ground', model.mesh(new BoxGeometry(30, 1, 30).translate(offset, -0.5, 0).rotateY(0.6)))
      return model
    }
    expect(await check({ 'a.glb': turned(0), 'b.glb': turned(31) })).toMatchObject([{ code: 'seam-gap' }])
    expect(await check({ 'a.glb': turned(0), 'b.glb': turned(30) })).toEqual([])
  })

  test('at each place along one border', async () => {
    const [{ message }] = await checkPair([WEST_BANK, [-5, 0, 7, 9], [-5, 0, -9, -7]], [[1, 30, -30, 30]])
    expect(message).toMatch(/along about 2 m, and at 1 more place\./)
  })
})

test('seam-step is found under a ceiling', async () => {
  const ceiling = [-30, 30, -30, 30, 5]
  expect(await checkPair([WEST, ceiling], [[0, 30, -30, 30, 0.8]])).toMatchObject([{ code: 'seam-step' }])
})

// biome-ignore format: one case a line
test.each([
  ['roofs across an alley', [WEST, [-9, -1, 0, 9, 6, 6]], [EAST, [1, 9, 0, 9, 6, 6]]],
  ['roofs of two heights', [WEST, [-9, 0, 0, 9, 6, 6]], [EAST, [0, 9, 0, 9, 8, 8]]],
  ['tables side by side', [WEST, [-2, -0.5, 0, 4, 0.8, 0.1]], [EAST, [0.5, 2, 0, 4, 0.8, 0.1]]],
  ['a crate that ends at the border', [WEST, [-3, 0, 0, 3, 1]], [EAST]],
  ['a gap behind a wall', [WEST, [-0.2, 0, -30, 30, 3, 3]], [[1, 30, -30, 30]]],
  ['a gap that a deck covers', [WEST, [-2, 3, -30, 30, 0.2, 0.2]], [[1, 30, -30, 30]]],
])('no flaw is found in %s', async (_, a, b) => {
  expect(await checkPair(a, b)).toEqual([])
})

test('a floor that is wound downwards is no gap, even under a roof', async () => {
  const b = blocks([2, 30, -30, 30], [0, 30, -30, 30, 9])
  b.add('Sill', b.mesh(new PlaneGeometry(2, 60).rotateX(Math.PI / 2)), { at: [1, 0, 0] })
  expect(await check({ 'a.glb': withSpawn(blocks(WEST)), 'b.glb': b })).toEqual([])
})

describe('no-way-on-foot', () => {
  test('is raised once for the zones beyond a void, at the nearest', async () => {
    expect(await check({ 'a.glb': withSpawn(ground()), 'b.glb': ground(180), 'c.glb': ground(100) })).toMatchObject([
      {
        code: 'no-way-on-foot',
        severity: 'warning',
        zone: 'c',
        message: expect.stringMatching(/^"c" and 1 zone beyond it cannot be reached on foot.*about 20 m.*"a"/),
      },
    ])
  })
  test('goes by the colliders, not by their bounds', async () => {
    const around = blocks([-30, 0, -30, 50], [0, 50, -30, 0])
    expect(await check({ 'a.glb': withSpawn(around), 'b.glb': blocks([20, 50, 20, 50]) })).toMatchObject([
      { code: 'no-way-on-foot', zone: 'b' },
    ])
  })
  test('is not raised over a jump, a thin plank, a bridge that is a zone, or a path', async () => {
    expect(await check({ 'a.glb': ground(), 'b.glb': ground(85) })).toEqual([])
    expect(await checkPair([WEST, [0, 20, 3.1, 3.4]], [[20, 50, -30, 30]])).toEqual([])
    expect(await check({ 'a.glb': ground(), 'b.glb': ground(100), 'c.glb': blocks([40, 60, 0, 2]) })).toEqual([])
    const [a, b] = [0, 100].map((x) => {
      const model = ground(x)
      model.add('ferry-exit', null, { at: [x + 5, 1, 0] })
      model.add('ferry-entrance', null, { at: [x + 2, 0, 0] })
      return model
    })
    expect(await check({ 'a.glb': a, 'b.glb': b })).toEqual([])
  })
})
