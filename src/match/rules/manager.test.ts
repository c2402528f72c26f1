import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { EVEN, game, volume } from '../../../fixtures/match.ts'

const spawns = [0, 5, 10, 15].map((x) => ({ position: [x, 0, 0], priority: x }))

test('every round is played, and then the tied alone play on until one leads or the limit is reached', () => {
  const scores = fc.array(fc.array(fc.nat(2), { minLength: 4, maxLength: 4 }), { minLength: 8, maxLength: 8 })
  const property = fc.property(
    fc.integer({ min: 1, max: 4 }),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(3),
    scores,
    (people, rounds, tieBreakers, table) => {
      const seen = []
      function round(it) {
        seen.push({ teams: it.teams, isTieBreaker: it.isTieBreaker })
        it.timer(1, () => {
          for (const player of it.players) it.score(player, table[it.number - 1][player.id[1]])
          it.end()
        })
      }
      const played = game({ rounds, tieBreakers, round, spawns }, { people }).play()
      while (!played.until('finished').view().result.isFinal) played.until('playing')

      const all = Array.from({ length: people }, (_, i) => i)
      const top = (among, values) => among.filter((i) => values[i] === Math.max(...among.map((k) => values[k])))
      const [wins, expected] = [all.map(() => 0), []]
      for (let n = 0; n < rounds || (top(all, wins).length > 1 && n < rounds + tieBreakers); n++) {
        const among = n < rounds ? all : top(all, wins)
        expected.push({ teams: among.map((i) => `P${i}`), isTieBreaker: n >= rounds })
        if (top(among, table[n]).length === 1) wins[top(among, table[n])[0]]++
      }
      expect(seen).toEqual(expected)
      expect(played.view().result.winners).toEqual(top(all, wins).map((i) => `P${i}`))
      expect(
        played
          .until('lobby')
          .view()
          .players.map(({ team }) => team),
      ).toEqual(all.map(() => null))
    },
  )
  fc.assert(property, { seed: 5, numRuns: 200 })
})

test('under any order of events, play waits for all who are connected until the deadline, and only a current report makes a player ready', () => {
  const verbs = fc.constantFrom(
    'join',
    'leave',
    'drop',
    'back',
    'sync',
    'sync',
    'sync',
    'stale',
    'early',
    'fail',
    'start',
    'start',
    'tick',
    'tick',
    'tick',
  )
  const property = fc.property(
    fc.array(fc.tuple(verbs, fc.nat(3), fc.constantFrom(0.05, 1, 4, 11)), { maxLength: 80, size: 'max' }),
    fc.nat(3),
    (events, bots) => {
      const played = game({ teams: EVEN, spawns, bots, rounds: 2, seconds: { playing: 9 } }, { people: 2 })
      const { manager, slot } = played
      /** By player, the last sequence for which they said each thing. */
      const said = {
        synced: new Map(manager.slots.map(({ id, spawnCommand }) => [id, spawnCommand.sequence])),
        failed: new Map(),
      }
      const say = (id, outcome, shift = 0) => {
        if (shift === 0 && slot(id).connected) said[outcome].set(id, slot(id).spawnCommand.sequence)
        manager.reportLoad(id, slot(id).spawnCommand.sequence + shift, outcome)
      }
      let waited = 0
      for (const [verb, who, seconds] of events) {
        const [id, { match }, { phase }] = [`p${who}`, manager, manager.match]
        const people = () => manager.slots.filter(({ isBot }) => !isBot)
        const loading = people().filter(({ status }) => status !== 'synced')
        const failed = loading.filter((each) => said.failed.get(each.id) === each.spawnCommand.sequence)
        const awaited = loading.filter((each) => each.connected && !failed.includes(each))
        const ready = people().filter(({ status, connected }) => status === 'synced' && connected).length
        const haveAllFailed = ready + awaited.length === 0 && people().some(({ connected }) => connected)
        const sequences = new Map(loading.map((each) => [each, each.spawnCommand.sequence]))
        // Whoever joins under this id later has reported nothing.
        if (verb === 'leave') said.failed.delete(id)
        if (verb === 'tick') manager.tick(seconds)
        else if (!slot(id)) verb === 'join' && manager.join(id, id)
        else if (verb === 'leave') manager.leave(id)
        else if (verb === 'drop' || verb === 'back') manager.setConnected(id, verb === 'back')
        else if (verb === 'start') manager.start(id, 'm')
        else if (verb !== 'join') say(id, verb === 'fail' ? 'failed' : 'synced', { stale: -1, early: 1 }[verb])

        for (const [each, sequence] of sequences)
          if (each.status === 'synced') expect([verb, said.synced.get(each.id)]).toEqual(['sync', sequence])
        for (const each of manager.slots) if (each.status !== 'synced') expect(manager.isInPlay(each)).toBe(false)
        if (phase === 'loading' && verb === 'tick') {
          waited += seconds
          const goes = ready > 0 && (awaited.length === 0 || waited >= 30)
          expect(manager.match.phase).toBe(goes ? 'intro' : haveAllFailed ? 'lobby' : 'loading')
        } else if (phase === 'loading' && manager.match === match)
          expect(['loading', 'finished']).toContain(match.phase)
        if (manager.match !== match || phase !== 'loading') waited = 0
      }
      for (const { id } of manager.slots) manager.setConnected(id, true)
      expect(played.until('lobby').errors).toEqual([])
    },
  )
  fc.assert(property, { seed: 11, numRuns: 500 })
})

describe('on a server, a move', () => {
  const exits = [{ bounds: volume('', [4, 1, 0]).bounds, to: [900, 50, 0] }]
  const racing = () => game({ spawns, topSpeed: 10 }, { exits })

  test('goes no farther than the top speed allows, whatever is sent', () => {
    const steps = fc.array(
      fc.tuple(fc.constantFrom(0, 0.05, 0.5), fc.double({ min: 0, max: 30, noNaN: true }), fc.boolean()),
      { maxLength: 60, size: 'max' },
    )
    const property = fc.property(steps, (moves) => {
      const { manager, move, slot } = racing().play()
      let seconds = 0
      for (const [wait, metres, reconnects] of moves) {
        manager.tick(wait)
        seconds += wait
        if (reconnects) manager.setConnected('p0', true)
        manager.reportLoad('p0', slot('p0').spawnCommand.sequence, 'synced')
        move('p0', [0, 0, slot('p0').position[2] + metres])
        expect(slot('p0').position[2]).toBeLessThanOrEqual(1.5 + 10 * seconds + 1e-9)
      }
    })
    fc.assert(property, { seed: 2 })
  })

  test('is refused before play, and passes after a stall, through a path and back from a fall', () => {
    const played = racing()
    const { manager, move, slot } = played
    manager.start('p0', 'm')
    played.until('countdown')
    move('p0', [0, 0, 3])
    expect(slot('p0').spawnCommand).toMatchObject({ position: [0, 0, 0], quiet: true })
    played.until('playing')
    const { sequence } = slot('p0').spawnCommand
    manager.tick(2)
    for (const to of [
      [0, 0, 4],
      [0, -90, 5],
      [0, 0, 4],
      [3, 0, 0],
      [900, 50, 0],
    ])
      move('p0', to)
    expect([slot('p0').spawnCommand.sequence, slot('p0').position]).toEqual([sequence, [900, 50, 0]])
    move('p0', [900, 90, 0])
    expect(slot('p0').position).toEqual([900, 50, 0])
  })
})

test('an area is not jumped over, and neither a teleport across it nor a spawn in it enters it', () => {
  const entered = []
  const round = (it) => it.area('gate').onEnter(({ id }) => entered.push(id))
  const { manager, move } = game(
    { spawns, round },
    { people: 3, modeScenes: { m: { volumes: [volume('Gate', [5, 1, 0])] } } },
  ).play()
  manager.tick(0.05)
  move('p0', [9, 0, 0])
  move('p2', [-40, 0, 0])
  manager.tick(0.05)
  expect(entered).toEqual(['p0'])
})

test('the lobby starts a mode when its area is stood in, not crossed, and takes players back to where they were', () => {
  const played = game(
    { spawns, seconds: { playing: 1 } },
    { modeScenes: { lobby: { volumes: [volume('M', [50, 1, 0])] } } },
  )
  const { manager, move, view } = played
  for (const x of [45, 50, 55, 55, 55, 55, 50]) {
    move('p0', [x, 0, 0])
    manager.tick(1)
  }
  expect(view()).toMatchObject({ phase: 'lobby', hint: 'm starts in 2…' })
  played.until('playing').until('lobby').syncAll()
  expect(view().spawnCommand.position).toEqual([50, 0, 0])
  for (let second = 0; second < 5; second++) manager.tick(1)
  expect(view().phase).toBe('lobby')
})

test('a team that is left alone wins, and only the senior player can end a match', () => {
  const { manager, view, slot } = game({ teams: EVEN }).play()
  manager.start('p1', 'lobby')
  expect(view('p1')).toMatchObject({ phase: 'playing', notice: { text: expect.stringContaining('here longest') } })
  manager.leave('p1')
  expect(view().result).toEqual({ winners: [slot('p0').team], isFinal: true })
})

test.each(['round', 'update', 'camera'])('a mode that throws in %s ends in the lobby, and says why', (where) => {
  const boom = (at) => (at === where ? null.boom : undefined)
  const played = game({
    spawns,
    round: () => boom('round') ?? { update: () => boom('update'), camera: () => boom('camera') },
  })
  played.manager.start('p0', 'm')
  for (let second = 0; second < 12; second++) {
    played.syncAll()
    played.manager.tick(1)
    played.view()
  }
  expect([played.view().phase, played.errors]).toEqual([
    'lobby',
    [expect.stringMatching(/^Mode "m" has failed: .*boom/)],
  ])
})
