import { expect, test } from 'vitest'
import { grow, pointBox } from '../../format/space.ts'
import { clustersOf } from './spatial-groups.ts'

const gridOf = (side) =>
  Array.from({ length: side ** 2 }, (_, id) => ({
    id,
    at: [((id % side) - (side >> 1)) * 50, 0, (Math.floor(id / side) - (side >> 1)) * 50],
  }))
const listsOf = (zones) =>
  clustersOf(zones, ({ at }) => grow(pointBox(at), 25), 32).map(({ members }) => members.map(({ id }) => id).join())

test.for([31, 50])('a zone that is moved, added or removed leaves nearly all clusters of %i rows alone', (side) => {
  const zones = gridOf(side)
  const before = new Set(listsOf(zones))
  expect(before.size).toBeLessThan(zones.length / 16)
  const changed = (some) => listsOf(some).filter((list) => !before.has(list)).length
  const middle = zones[zones.length >> 1]
  for (const by of [-3, 3]) {
    expect(changed(zones.with(middle.id, { ...middle, at: middle.at.map((value) => value + by) }))).toBe(0)
  }
  for (const gone of [zones[0], middle]) expect(changed(zones.filter((zone) => zone !== gone))).toBeLessThanOrEqual(2)
  for (const x of [zones[0].at[0] - 50, zones.at(-1).at[0] + 50, 90_000]) {
    expect(changed([...zones, { id: 'new', at: [x, 0, 0] }])).toBeLessThanOrEqual(4)
  }
})

test('zones that all lie at one place are split too', () => {
  expect(listsOf(gridOf(10).map(({ id }) => ({ id, at: [0, 0, 0] })))).toHaveLength(4)
})
