import { describe, expect, test } from 'vitest'
import { EVEN, game } from '../../../fixtures/match.ts'
import { displayNameFor, roomNameFor } from './names.ts'
import { handleRequest } from './protocol.ts'

const BLANKS = ['', '   ', '\t\n', '\u00a0\u3000', '\u200b', ' \u200d\ufe0f ', '\u3164', '\u2800', '\u202e\u0000']

test.each(BLANKS)('%j names no room and no player', (blank) => {
  expect([roomNameFor(blank), displayNameFor(blank, [])]).toEqual([null, 'Player'])
})

test('names that look the same are one room', () => {
  const typed = ['Zoë 1', ' Zoe\u0308  1 ', '\ufeffZoë\u00a01\u200b', 'Zoe\u200b\u0308\t1']
  expect(new Set(typed.map(roomNameFor))).toEqual(new Set(['Zoë 1']))
  expect([64, 65].map((length) => roomNameFor('x'.repeat(length))?.length)).toEqual([64, undefined])
})

test('a player’s name keeps its joiners', () => {
  expect(displayNameFor('👩\u200d🚀', [])).toBe('👩\u200d🚀')
})

describe('a player who changes their name in a match', () => {
  const spawns = [0, 5, 10, 15].map((x) => ({ position: [x, 0, 0] }))
  const rename = (manager, name) => handleRequest(manager, 'p0', { type: 'rename', name })

  test.each([
    ['a team for each player', 'each'],
    ['two teams', EVEN],
  ])('keeps their wins, score and place, and the bots stay, with %s', (_, teams) => {
    const played = game({ teams, spawns, bots: 4, rounds: 3 }).play()
    const { manager, slot, view, move } = played
    manager.match.activeRound.round.end(slot('p0'))
    played.until('loading').until('playing')
    manager.match.activeRound.round.score(slot('p0'), 7)
    move('p0', [1, 2, 3])
    const before = JSON.stringify(view())
    rename(manager, 'Anna')
    expect(view()).toEqual(JSON.parse(before.replaceAll('"P0"', '"Anna"')))
    expect(view().teams).toContainEqual(expect.objectContaining({ score: 7, wins: 1 }))
    expect(slot('p0').position).toEqual([1, 2, 3])
  })

  test('wins under it, and shares no score with a newcomer who takes the old one', () => {
    const { manager, sync, view } = game({ spawns }).play()
    const { round } = manager.match.activeRound
    round.score('P0', 1)
    rename(manager, 'Anna')
    round.score('Anna', 1)
    manager.join('late', 'P0')
    sync('late')
    expect(view().teams.map(({ name, score }) => `${name} ${score}`)).toEqual(['Anna 2', 'P1 0', 'P0 0'])
    round.end()
    manager.tick(0.05)
    expect(view().result.winners).toEqual(['Anna'])
  })
})
