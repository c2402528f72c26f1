import fc from 'fast-check'
import { expect, test } from 'vitest'
import { EVEN, game, teamsOf } from '../../../fixtures/match.ts'
import { DISTRIBUTORS } from './distributors.ts'

const check = (property) => fc.assert(property, { seed: 7, numRuns: 120 })
/** For 1 to 8 players, any sizes of 1 to 4 teams that add up. */
const tables = fc.integer({ min: 1, max: 4 }).chain((teams) => {
  const row = (count) =>
    fc
      .array(fc.nat(teams - 1), { minLength: count, maxLength: count })
      .map((picks) => Array.from({ length: teams }, (_, team) => picks.filter((pick) => pick === team).length))
  return fc.tuple(...[1, 2, 3, 4, 5, 6, 7, 8].map(row))
})
const players = fc.integer({ min: 1, max: 8 })
const lineUp = ({ manager }) => manager.slots.map(({ team }) => team)
const sizesIn = (teams, count) =>
  [...'ABCD'.slice(0, count)].map((name) => teams.filter((team) => team === name).length)

test('teams have exactly their sizes, for 1 to 8 players and either distributor', () => {
  check(
    fc.property(tables, players, fc.constantFrom('random', 'balanced'), fc.nat(), (rows, people, distributor, seed) => {
      const played = game({ teams: teamsOf(rows), distributor }, { people, seed }).play()
      expect(sizesIn(lineUp(played), rows[0].length)).toEqual(rows[people - 1])
      expect(played.view().goal).toBe(`Goal ${'ABCD'.indexOf(lineUp(played)[0])}`)
    }),
  )
})

test('a table that does not add up is refused, with the mode and the number of players', () => {
  check(
    fc.property(tables, players, fc.constantFrom(1, 2, -9, 0.5), (rows, count, error) => {
      const teams = teamsOf(rows)
      teams[0].sizes[count] += error
      expect(() => game({ teams })).toThrow(new RegExp(`^Mode "m" .* for ${count} player`))
    }),
  )
})

test('the balanced distributor puts as many as can be on a team that is new to them', () => {
  const most = (histories, free) =>
    histories.length === 0
      ? 0
      : Math.max(
          ...free.map((places, team) =>
            places
              ? Number(!histories[0].has('ABCD'[team])) + most(histories.slice(1), free.with(team, places - 1))
              : -Infinity,
          ),
        )
  check(
    fc.property(tables, fc.integer({ min: 2, max: 6 }), fc.nat(), (rows, people, seed) => {
      const played = game({ teams: teamsOf(rows) }, { people, seed })
      const histories = Array.from({ length: people }, () => new Set())
      for (let match = 0; match < 4; match++) {
        const teams = lineUp(played.play())
        expect(teams.filter((team, i) => !histories[i].has(team)).length).toBe(most(histories, rows[people - 1]))
        for (const [i, team] of teams.entries()) histories[i].add(team)
      }
    }),
  )
})

test('a team that is new to one player counts for more than another’s many repeats', () => {
  const histories = [{ B: 1 }, { A: 1, B: 5 }]
  const people = histories.map((history) => ({ history: new Map(Object.entries(history)) }))
  const teams = ['A', 'B'].map((name) => ({ name, size: 1 }))
  expect(DISTRIBUTORS.balanced({ players: people, teams, random: () => 0 })).toEqual(['A', 'B'])
})

test('over many matches of two teams, nobody has had a side more than once more than anyone else', () => {
  check(
    fc.property(players, fc.nat(8), fc.nat(), (people, size, seed) => {
      const played = game({ teams: teamsOf([[size % (people + 1), people - (size % (people + 1))]]) }, { people, seed })
      const turns = new Array(people).fill(0)
      for (let match = 0; match < 12; match++) {
        for (const [i, team] of lineUp(played.play()).entries()) turns[i] += Number(team === 'A')
        expect(Math.max(...turns) - Math.min(...turns)).toBeLessThanOrEqual(1)
      }
    }),
  )
})

test.each(['random', 'balanced'])('%s draws a first match by lot', (distributor) => {
  const firsts = Array.from({ length: 300 }, (_, seed) =>
    lineUp(game({ teams: teamsOf([[2, 1]]), distributor }, { people: 3, seed: seed * 7919 }).play()),
  )
  for (const player of [0, 1, 2]) expect(firsts.filter((teams) => teams[player] === 'B').length).toBeGreaterThan(70)
})

test('a distributor of the user’s is used, and one that breaks the sizes ends in the lobby with its name', () => {
  const distributors = {
    seniors: ({ players: all }) => all.map((_, i) => 'BAA'[i]),
    greedy: ({ players: all }) => all.map(() => 'A'),
  }
  const [good, bad] = ['seniors', 'greedy'].map((distributor) =>
    game({ teams: EVEN, distributor }, { people: 3, distributors }),
  )
  expect(lineUp(good.play())).toEqual(['B', 'A', 'A'])
  bad.manager.start('p0', 'm')
  expect(bad.view()).toMatchObject({
    phase: 'lobby',
    notice: { text: expect.stringContaining('distributor "greedy"') },
  })
})

test('bots make up the numbers, give way to a latecomer and stand in for a leaver', () => {
  const played = game({ teams: EVEN, bots: 4 }, { people: 1 }).play()
  const bots = () => played.manager.slots.filter(({ isBot }) => isBot).length
  played.manager.join('late', 'Late')
  expect([bots(), sizesIn(lineUp(played), 2)]).toEqual([2, [2, 2]])
  expect(played.slot('late').team).not.toBe(played.slot('p0').team)
  played.manager.leave('p0')
  expect([bots(), sizesIn(lineUp(played), 2), played.manager.match.phase]).toEqual([3, [2, 2], 'playing'])
})

test('too few are told so, and one too many watches until there is room', () => {
  const mode = {
    teams: teamsOf([
      [1, 1],
      [2, 1],
    ]),
    rounds: 2,
    seconds: { playing: 1 },
  }
  const alone = game(mode, { people: 1 })
  alone.manager.start('p0', 'm')
  expect(alone.view()).toMatchObject({ phase: 'lobby', notice: { text: 'm needs at least 2 players.' } })
  const crowd = game(mode, { people: 4 }).play()
  expect(crowd.view().players[3]).toMatchObject({ team: null, inPlay: false })
  crowd.manager.leave(crowd.manager.slots.find(({ team }) => team === 'A').id)
  expect(crowd.until('loading').slot('p3').team).toBe('A')
})
