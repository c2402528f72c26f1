import fc from 'fast-check'
import { expect, test } from 'vitest'
import { EVEN, game } from '../../../fixtures/match.ts'
import { seeded } from '../../../scripts/art/nature.ts'
import { distance } from '../../format/space.ts'
import { chooseSpawn } from './spawns.ts'

const position = fc.tuple(fc.nat(5), fc.constant(0), fc.nat(2))
const points = fc.array(
  fc.record({ position, team: fc.constantFrom(null, 'A', 'B'), priority: fc.nat(3), enemyRadius: fc.nat(4) }),
  { maxLength: 6 },
)
const others = fc.array(fc.record({ position, team: fc.constantFrom('A', 'B') }), { maxLength: 8 })

test('a spawn is the team’s, never occupied, clear of enemies if any is, and of the lowest such priority', () => {
  const property = fc.property(points, others, fc.nat(), (all, present, seed) => {
    const chosen = chooseSpawn(all, 'A', present, seeded(seed))
    const own = all.filter(({ team }) => team !== 'B')
    expect(chosen === null).toBe(own.length === 0)
    if (!chosen) return
    const near = (point, radius, who = present) =>
      who.some((other) => distance(other.position, point.position) < radius)
    const empty = own.filter((point) => !near(point, 1))
    const safe = empty.filter(
      (point) =>
        !near(
          point,
          point.enemyRadius,
          present.filter(({ team }) => team === 'B'),
        ),
    )
    const best = safe.length > 0 ? safe : empty
    expect([near(chosen, 1), chosen.team]).toEqual([false, expect.not.stringMatching('B')])
    if (best.length === 0) return
    expect(best).toContain(chosen)
    expect(chosen.priority).toBe(Math.min(...best.map(({ priority }) => priority)))
  })
  fc.assert(property, { seed: 3, numRuns: 1000 })
})

test('no two players of a match start in one place, however few the points', () => {
  const property = fc.property(
    fc.array(position, { minLength: 1, maxLength: 5 }),
    fc.integer({ min: 2, max: 8 }),
    (places, people) => {
      const { slots } = game({ teams: EVEN, spawns: places.map((at) => ({ position: at })) }, { people }).play().manager
      for (const [i, slot] of slots.entries())
        for (const other of slots.slice(0, i))
          expect(distance(slot.spawnCommand.position, other.spawnCommand.position)).toBeGreaterThanOrEqual(1)
    },
  )
  fc.assert(property, { seed: 3 })
})

test('a late player whose point was walked onto is given another', () => {
  const { manager, sync, move, slot } = game({ spawns: [0, 10, 20].map((x) => ({ position: [x, 0, 0], priority: x })) })
  manager.start('p0', 'm')
  sync('p0')
  for (let second = 0; second < 40; second++) manager.tick(1)
  expect(slot('p1').spawnCommand.position).toEqual([10, 0, 0])
  move('p0', [10, 0, 0])
  sync('p1')
  expect(slot('p1').spawnCommand.position).toEqual([0, 0, 0])
})
