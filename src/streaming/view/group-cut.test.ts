import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cutGroups } from './group-cut.ts'

/** A square of `side` by `side` zones of 50 m. The name of a list of children is its square. */
const boundsOf = ([x, z, side]) => ({ min: [x * 50, 0, z * 50], max: [(x + side) * 50, 5, (z + side) * 50] })
function childrenOf(file) {
  const [x, z, side] = file.split(' ').map(Number)
  const quarters = [0, 1, 2, 3].map((i) => [x + ((i % 2) * side) / 2, z + ((i >> 1) * side) / 2, side / 2])
  if (side === 2) return { groups: [], zones: quarters.map(String) }
  const groupOf = (square) => ({
    id: square.join(' '),
    children: square.join(' '),
    bounds: boundsOf(square),
    error: square[2] / 5,
    count: 4,
  })
  return { groups: quarters.map(groupOf), zones: [] }
}

test('from anywhere, a cut holds every zone once, in a bounded number of parts however large the world', () => {
  const holds = fc.property(
    fc.constantFrom(8, 64, 1024),
    fc.nat(7),
    fc.nat(2000),
    fc.constantFrom(0.004, 0.0005),
    (side, at, height, pixel) => {
      const root = { bounds: boundsOf([0, 0, side]), children: `0 0 ${side}` }
      const viewpoint = { kind: 'perspective', position: [at * 50, height, at * 50], pixel, radius: 0 }
      const { groups, zones } = cutGroups(root, childrenOf, [viewpoint], [boundsOf([at, 3, 1])])
      expect(groups.reduce((sum, { id }) => sum + id.split(' ')[2] ** 2, zones.length)).toBe(side ** 2)
      expect(zones).toContain(String([at, 3, 1]))
      expect(groups.length + zones.length).toBeLessThan(130)
    },
  )
  fc.assert(holds, { seed: 1 })
})
