import { describe, expect, test } from 'vitest'
import { EVEN, game, volume } from '../../../fixtures/match.ts'

const spawns = [0, 5, 10, 15].map((x) => ({ position: [x, 0, 0] }))

test('players and their teams keep their colours, all different, while others come and go', () => {
  const { manager, view } = game({ spawns, bots: 4 }, { people: 3 }).play()
  const colours = () => Object.fromEntries(view('p2').players.map(({ name, colour }) => [name, colour]))
  const { P1, P2, 'Bot 1': bot } = colours()
  manager.leave('p0')
  expect(colours()).toEqual({ P1, P2, 'Bot 1': bot })
  manager.join('late', 'Late')
  const { Late } = colours()
  manager.join('later', 'Later')
  expect(colours()).toEqual({ P1, P2, Late, Later: expect.any(String) })
  expect(new Set(Object.values(colours())).size).toBe(4)
  expect(Object.fromEntries(view('p2').teams.map(({ name, colour }) => [name, colour]))).toEqual(colours())
})

describe('a pad starts its mode for a player who stands on it', () => {
  const withPad = () => game({ spawns }, { people: 1, modeScenes: { lobby: { volumes: [volume('M', [50, 1, 0])] } } })
  const stand = ({ manager, move }, seconds) => {
    for (let second = 0; second < seconds; second++) {
      move('p0', [50, 0, 0])
      manager.tick(1)
    }
    return manager.match.phase
  }

  test('as they join', () => {
    const played = withPad()
    played.manager.tick(1)
    expect(stand(played, 4)).toBe('loading')
  })

  test('as they come back from a drop', () => {
    const played = withPad()
    stand(played, 1)
    played.manager.setConnected('p0', false)
    expect(stand(played, 4)).toBe('lobby')
    played.manager.setConnected('p0', true)
    played.syncAll()
    expect(stand(played, 4)).toBe('loading')
  })
})

describe('a player who has dropped', () => {
  test('is left out of the next match, and joins it late', () => {
    const { manager, sync, view } = game({ teams: EVEN, spawns, bots: 2 })
    manager.setConnected('p1', false)
    manager.start('p0', 'm')
    sync('p0')
    manager.tick(0.05)
    const teamed = () => view().players.flatMap(({ name, team }) => (team ? name : []))
    expect([view().phase, teamed()]).toEqual(['intro', ['P0', 'Bot 1']])
    manager.setConnected('p1', true)
    sync('p1')
    expect([teamed(), view().players[1].inPlay]).toEqual([['P0', 'P1'], true])
  })

  test('keeps their team, and does not hold up the next round', () => {
    const played = game({ teams: EVEN, spawns, rounds: 2, seconds: { playing: 1 } }).play()
    const { manager, slot, sync } = played
    const { team } = slot('p1')
    manager.setConnected('p1', false)
    played.until('loading')
    sync('p0')
    manager.tick(0.05)
    expect([manager.match.phase, slot('p1').team]).toEqual(['intro', team])
  })

  test('does not count towards the players that a mode needs', () => {
    const { manager, view } = game({ players: { min: 2 } })
    manager.setConnected('p1', false)
    manager.start('p0', 'm')
    expect(view()).toMatchObject({ phase: 'lobby', notice: { text: 'm needs at least 2 players.' } })
  })
})

test('the others are told who has ended a match, but not of a start that was refused', () => {
  const { manager, view } = game({ spawns }).play()
  manager.start('p0', 'nothing')
  expect(view('p1').notice).toBeNull()
  const { notice } = view('p0')
  manager.start('p0', 'lobby')
  expect([view('p0').notice, view('p1').notice?.text]).toEqual([notice, 'P0 ended the match.'])
})
