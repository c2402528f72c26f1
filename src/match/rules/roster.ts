import type { Place } from './barrier.ts'
import { createSeat, nameFor, type Seat } from './player-slot.ts'
import type { Rules } from './rulebook.ts'
import { chooseSpawn, isFree, type Presence } from './spawns.ts'
import { distribute, headcount, vacancy } from './teams.ts'

/** The list of players, and who is on which team. */
export interface Roster {
  /** In the order in which they came. */
  readonly seats: readonly Seat[]
  readonly people: readonly Seat[]
  find(id: string): Seat | undefined
  add(id: string, name: string): Seat
  /** In a mode with bots, one takes the leaver's place on their team, and is returned. */
  remove(seat: Seat, rules: Rules): Seat | null
  /** Sends the bots away, and takes everyone off their team. */
  disband(): void
  /** Adds bots and makes teams. */
  lineUp(rules: Rules): void
  /** Finds a team for someone who has none, if there is room. */
  admit(seat: Seat, rules: Rules): void
  /** Keeps a spawn point for a player, clear of `others`. Null in a mode that has none. */
  reserve(seat: Seat, rules: Rules, others: readonly Seat[]): Place | null
  /** Whether the point that was kept for a player has since been taken, or has an enemy near. */
  hasLostSpawn(seat: Seat, others: readonly Seat[]): boolean
}

const presences = (seats: readonly Seat[], but: Seat): Presence[] =>
  seats.flatMap((seat) => (seat !== but && seat.position ? { team: seat.team, position: seat.position } : []))

export function createRoster(random: () => number): Roster {
  let seats: Seat[] = []
  let bots = 0

  function add(id: string, name: string, isBot: boolean): Seat {
    const taken = seats.map((each) => each.name)
    const seat = createSeat(id, nameFor(name, taken), isBot)
    seats = [...seats, seat]
    return seat
  }
  const addBot = (): Seat => add(`bot ${++bots}`, `Bot ${bots}`, true)
  function drop(seat: Seat | undefined): void {
    seats = seats.filter((each) => each !== seat)
  }

  const roster: Roster = {
    get seats() {
      return seats
    },
    get people() {
      return seats.filter(({ isBot }) => !isBot)
    },
    find: (id) => seats.find((seat) => seat.id === id),
    add: (id, name) => add(id, name, false),
    remove(seat, rules) {
      drop(seat)
      return rules.bots > 0 && rules.teams && seat.team ? Object.assign(addBot(), { team: seat.team }) : null
    },
    disband() {
      seats = [...roster.people]
      bots = 0
      for (const seat of seats) seat.team = null
    },
    lineUp(rules) {
      const count = headcount(rules, seats.length) ?? 0
      while (seats.length < count) addBot()
      distribute(rules, seats.slice(0, count), random)
    },
    admit(seat, rules) {
      const place = vacancy(rules, seats, seat.name)
      drop(place?.bot)
      seat.team = place?.team ?? null
    },
    reserve(seat, { spawns }, others) {
      // Someone with no team watches from any point.
      const points = seat.team === null ? spawns.map((point) => ({ ...point, team: null })) : spawns
      seat.spawn = chooseSpawn(points, seat.team, presences(others, seat), random)
      return seat.spawn
    },
    hasLostSpawn: (seat, others) => seat.spawn !== null && !isFree(seat.spawn, seat.team, presences(others, seat)),
  }
  return roster
}
