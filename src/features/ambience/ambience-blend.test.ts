import { Box3, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { musicOf, sharesAt } from './ambience-blend.ts'

const at = (x) => new Vector3(x, 0, 0)
const zone = (x, half, music) => ({ triggerBounds: new Box3(at(x), at(x)).expandByScalar(half), ambience: { music } })
const sharesOn = (zones, x) =>
  sharesAt(
    [x, 0, 0],
    zones.filter(({ triggerBounds }) => triggerBounds.containsPoint(at(x))),
  )
const shareOf = (music, shares) => shares.find(({ ambience }) => ambience.music === music)?.share ?? 0
const row = [zone(0, 52, 'a'), zone(80, 52, 'b')]

test('a walk over a border blends with no jump, and the shares add up to 1', () => {
  const walk = Array.from({ length: 800 }, (_, i) => sharesOn(row, i / 10))
  const second = walk.map((shares) => shareOf('b', shares))
  expect([second[0], second[400], second[799]]).toEqual([0, expect.closeTo(0.5, 1), 1])
  expect(Math.max(...second.slice(1).map((share, i) => Math.abs(share - second[i])))).toBeLessThan(0.03)
  for (const shares of walk) expect(shareOf('a', shares) + shareOf('b', shares)).toBeCloseTo(1)
})

test('a small zone inside a large one has the middle of itself to itself', () => {
  expect(shareOf('cave', sharesOn([zone(0, 200, 'hill'), zone(0, 20, 'cave')], 5))).toBe(1)
})

test('pacing on a border does not change the music, and a place that has none of it does', () => {
  let playing: ReturnType<typeof musicOf>
  const heard = [0, 39, 41, 39, 41, 48, 41, 39, 30].map((x) => {
    playing = musicOf(sharesOn(row, x), playing)
    return playing
  })
  expect(heard.join('')).toBe('aaaaabbba')
  expect(musicOf(sharesOn(row, 41), 'elsewhere')).toBe('b')
  expect(musicOf(sharesOn([zone(0, 9)], 0), 'a')).toBe(null)
})
