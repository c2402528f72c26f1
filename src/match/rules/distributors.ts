import type { Distributor } from './mode.ts'

export function shuffled<Each>(items: readonly Each[], random: () => number): Each[] {
  const keyed = items.map((item) => ({ item, key: random() }))
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item)
}

const random: Distributor = ({ teams, random: next }) =>
  shuffled(
    teams.flatMap(({ name, size }) => new Array<string>(size).fill(name)),
    next,
  )

/** A team that a player has been on costs more than any number of further repeats. */
const FIRST_REPEAT = 1e6

/** Puts as many as possible on a team that is new to them, and then repeats the least. Equal ways are drawn by lot. */
const balanced: Distributor = ({ players, teams, random: next }) => {
  // The lots together weigh less than one repeat.
  const costs = players.map(({ history }) =>
    teams.map(
      ({ name }) => (history.has(name) ? FIRST_REPEAT : 0) + (history.get(name) ?? 0) + next() / players.length,
    ),
  )
  const known = new Map<string, { cost: number; names: string[] }>()
  function cheapest(player: number, free: number[]): { cost: number; names: string[] } {
    if (player === players.length) return { cost: 0, names: [] }
    let best = known.get(String(free))
    if (best) return best
    best = { cost: Infinity, names: [] }
    for (const [team, places] of free.entries()) {
      if (places === 0) continue
      const rest = cheapest(player + 1, free.with(team, places - 1))
      const cost = costs[player][team] + rest.cost
      if (cost < best.cost) best = { cost, names: [teams[team].name, ...rest.names] }
    }
    known.set(String(free), best)
    return best
  }
  const sizes = teams.map(({ size }) => size)
  return cheapest(0, sizes).names
}

export const DISTRIBUTORS: Record<string, Distributor> = { random, balanced }
