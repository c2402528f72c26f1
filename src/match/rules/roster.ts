import type { Place } from './barrier.ts'
import { createPlayerSlot, nameFor, type PlayerSlot } from './player-slot.ts'
import type { Rules } from './rulebook.ts'
import { chooseSpawn, isFree, type Presence } from './spawns.ts'
import { distribute, headcount, vacancy } from './teams.ts'

/** The list of players, and who is on which team. */
export interface Roster {
  /** In the order in which they came. */
  readonly slots: readonly PlayerSlot[]
  readonly people: readonly PlayerSlot[]
  find(id: string): PlayerSlot | undefined
  add(id: string, name: string): PlayerSlot
  /** In a mode with bots, one takes the leaver's place on their team, and is returned. */
  remove(slot: PlayerSlot, rules: Rules): PlayerSlot | null
  /** Sends the bots away, and takes everyone off their team. */
  disband(): void
  /** Adds bots and makes teams. */
  lineUp(rules: Rules): void
  /** Finds a team for someone who has none, if there is room. */
  admit(slot: PlayerSlot, rules: Rules): void
  /** Keeps a spawn point for a player, clear of `others`. Null in a mode that has none. */
  reserve(slot: PlayerSlot, rules: Rules, others: readonly PlayerSlot[]): Place | null
  /** Whether the point that was kept for a player has since been taken, or has an enemy near. */
  hasLostSpawn(slot: PlayerSlot, others: readonly PlayerSlot[]): boolean
}

const presences = (slots: readonly PlayerSlot[], but: PlayerSlot): Presence[] =>
  slots.flatMap((slot) => (slot !== but && slot.position ? { team: slot.team, position: slot.position } : []))

export function createRoster(random: () => number): Roster {
  let slots: PlayerSlot[] = []
  let bots = 0

  function add(id: string, name: string, isBot: boolean): PlayerSlot {
    const taken = slots.map((each) => each.name)
    const slot = createPlayerSlot(id, nameFor(name, taken), isBot)
    slots = [...slots, slot]
    return slot
  }
  const addBot = (): PlayerSlot => add(`bot ${++bots}`, `Bot ${bots}`, true)
  function drop(slot: PlayerSlot | undefined): void {
    slots = slots.filter((each) => each !== slot)
  }

  const roster: Roster = {
    get slots() {
      return slots
    },
    get people() {
      return slots.filter(({ isBot }) => !isBot)
    },
    find: (id) => slots.find((slot) => slot.id === id),
    add: (id, name) => add(id, name, false),
    remove(slot, rules) {
      drop(slot)
      return rules.bots > 0 && rules.teams && slot.team ? Object.assign(addBot(), { team: slot.team }) : null
    },
    disband() {
      slots = [...roster.people]
      bots = 0
      for (const slot of slots) slot.team = null
    },
    lineUp(rules) {
      const count = headcount(rules, slots.length) ?? 0
      while (slots.length < count) addBot()
      distribute(rules, slots.slice(0, count), random)
    },
    admit(slot, rules) {
      const place = vacancy(rules, slots, slot.name)
      drop(place?.bot)
      slot.team = place?.team ?? null
    },
    reserve(slot, { spawns }, others) {
      // Someone with no team watches from any point.
      const points = slot.team === null ? spawns.map((point) => ({ ...point, team: null })) : spawns
      slot.spawn = chooseSpawn(points, slot.team, presences(others, slot), random)
      return slot.spawn
    },
    hasLostSpawn: (slot, others) => slot.spawn !== null && !isFree(slot.spawn, slot.team, presences(others, slot)),
  }
  return roster
}
