import { PlaneGeometry } from 'three'
import { describe, expect, test } from 'vitest'
import { blocks, check, checkPair, EAST, turnedBy, WEST, withSpawn } from '../../../fixtures/check.ts'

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

  test.each([
    [0.15, 0],
    [1.1, 0],
    [1.1, 0.6],
    [2.7, Math.PI / 4],
    [5, 0],
    [5, 2],
  ])('and measured: %s m, turned by %s', async (metres, angle) => {
    const findings = await check(turnedBy(angle, [WEST], [[metres, 30, -30, 30]]))
    expect(findings).toMatchObject([{ code: 'seam-gap', message: expect.stringMatching(/along about (59|60) m\./) }])
    expect(Number(findings[0].message.match(/up to (\S+)/)[1])).toBeCloseTo(metres, 1.6)
  })

  test.each([0, 0.6])('as a hole and as a crack on one border, turned by %s', async (angle) => {
    // biome-ignore format: one zone a line
    const east = [[3, 30, -30, 30], [0.3, 3, -30, 10], [0.3, 3, 13, 30]]
    const findings = await check(turnedBy(angle, [WEST], east))
    expect(findings.map(({ message }) => message.match(/up to (\d\.\d)/)[1])).toEqual(['3.0', '0.3'])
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
  ['a gap behind a wall', [WEST, [-0.2, 0, -30, 27, 3, 3], [0, 1, 27, 30]], [[1, 30, -30, 30]]],
  ['a chasm with a bridge', [WEST, [0, 5, 7, 9]], [[5, 30, -30, 30]]],
  ['a gap that a deck covers', [WEST, [-2, 3, -30, 30, 0.2, 0.2]], [[1, 30, -30, 30]]],
])('no flaw is found in %s', async (_, a, b) => {
  expect(await checkPair(a, b)).toEqual([])
})

test('no flaw is found along a slanting border', async () => {
  expect(await check(turnedBy(0.6, [WEST], [EAST]))).toEqual([])
})

test('a floor that is wound downwards is no gap, even under a roof', async () => {
  const b = blocks([2, 30, -30, 30], [0, 30, -30, 30, 9])
  b.add('Sill', b.mesh(new PlaneGeometry(2, 60).rotateX(Math.PI / 2)), { at: [1, 0, 0] })
  expect(await check({ 'a.glb': withSpawn(blocks(WEST)), 'b.glb': b })).toEqual([])
})
