import type { Distributor } from './mode.ts'

export function shuffled<Each>(items: readonly Each[], random: () => number): Each[] {
  const keyed = items.map((item) => ({ item, key: random() }))
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item)
}

const distributeRandomly: Distributor = ({ teams, random }) => {
  const places = teams.flatMap(({ name, size }) => new Array<string>(size).fill(name))
  return shuffled(places, random)
}

/** Repeating a team at all costs more than any number of further repeats. */
const FIRST_REPEAT_COST = 1e6

function repeatCost(history: ReadonlyMap<string, number>, team: string): number {
  const matches = history.get(team)
  return matches === undefined ? 0 : FIRST_REPEAT_COST + matches
}

interface Assignment {
  cost: number
  teamNames: string[]
}

/** Gives as many players as it can a team that is new to them, and then keeps repeats fewest. Ties fall at random. */
const distributeBalanced: Distributor = ({ players, teams, random }) => {
  // The random terms of all players add up to less than one repeat, so they only break ties.
  const costs = players.map(({ history }) =>
    teams.map(({ name }) => repeatCost(history, name) + random() / players.length),
  )
  const cache = new Map<string, Assignment>()

  /** The cheapest assignment of the players from index `player` on, given each team's free places. */
  function cheapest(player: number, freePlaces: number[]): Assignment {
    if (player === players.length) return { cost: 0, teamNames: [] }
    const cached = cache.get(String(freePlaces))
    if (cached) return cached
    let best: Assignment = { cost: Infinity, teamNames: [] }
    for (const [team, places] of freePlaces.entries()) {
      if (places === 0) continue
      const rest = cheapest(player + 1, freePlaces.with(team, places - 1))
      const cost = costs[player][team] + rest.cost
      if (cost < best.cost) best = { cost, teamNames: [teams[team].name, ...rest.teamNames] }
    }
    cache.set(String(freePlaces), best)
    return best
  }

  const sizes = teams.map(({ size }) => size)
  return cheapest(0, sizes).teamNames
}

export const DISTRIBUTORS: Record<string, Distributor> = { random: distributeRandomly, balanced: distributeBalanced }
