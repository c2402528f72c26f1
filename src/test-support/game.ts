import { seeded } from '../../scripts/art/nature.ts'
import { createManager } from '../game/manager.ts'
import { readRulebook } from '../game/rulebook.ts'
import { viewOf } from '../game/view.ts'

/** Teams A, B… from the sizes of all of them at each number of players. */
export const teamsOf = (rows) =>
  rows[0].map((_, team) => ({
    name: 'ABCD'[team],
    goal: `Goal ${team}`,
    sizes: Object.fromEntries(rows.map((row) => [row.reduce((sum, size) => sum + size), row[team]])),
  }))

export const EVEN = teamsOf([1, 2, 3, 4, 5, 6, 7, 8].map((count) => [Math.ceil(count / 2), count >> 1]))

export function volume(name, [x, y, z], half = 1) {
  const planes = [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((sign) => [...[0, 0, 0].with(axis, sign), sign * [x, y, z][axis] + half]),
  )
  return {
    name,
    properties: {},
    planes,
    bounds: { min: [x - half, y - half, z - half], max: [x + half, y + half, z + half] },
  }
}

/** A manager with one mode, `m`, and people `p0`, `p1`… who have synced in its lobby. */
export function game(mode, { people = 2, seed = 1, scenes = {}, distributors = {}, ...options } = {}) {
  const written = { modes: [['m', mode]], distributors: Object.entries(distributors) }
  const laid = Object.entries(scenes).map(([name, scene]) => ({ name, spawns: [], volumes: [], ...scene }))
  const errors = []
  const manager = createManager({
    rulebook: readRulebook(written, laid),
    random: seeded(seed),
    onError: ({ message }) => errors.push(message),
    ...options,
  })
  const seat = (id) => manager.seats.find((each) => each.id === id)
  const self = {
    manager,
    errors,
    seat,
    view: (id = 'p0') => viewOf(manager, seat(id)),
    sync: (id) => manager.report(id, seat(id).order.ticket, 'synced'),
    move: (id, to) => manager.move(id, seat(id).order.ticket, to, 0),
    syncAll() {
      for (const { id } of manager.seats) self.sync(id)
    },
    /** Lets time pass, with everyone loading at once, until a phase begins. */
    until(phase) {
      for (let ticks = 0; manager.match.phase !== phase; ticks++) {
        if (ticks > 5000) throw new Error(`It stays in ${manager.match.phase}.`)
        self.syncAll()
        manager.tick(0.25)
      }
      return self
    },
    play() {
      manager.start('p0', 'm')
      return self.until('playing')
    },
  }
  for (let i = 0; i < people; i++) manager.join(`p${i}`, `P${i}`)
  self.syncAll()
  return self
}
