import type { SpawnPoint } from '../../format/manifest.ts'
import { displayNameFor } from './names.ts'
import { createPlayerSlot, type PlayerSlot } from './player-slot.ts'
import type { Rules } from './rulebook.ts'
import { chooseSpawn, isFree, type Occupant } from './spawns.ts'
import { assignTeams, findVacancy, playerCountFor } from './teams.ts'

/** The list of players, and who is on which team. */
export interface Roster {
  /** Oldest first. */
  readonly slots: readonly PlayerSlot[]
  readonly humans: readonly PlayerSlot[]
  readonly connectedHumans: readonly PlayerSlot[]
  /** Undefined for a bot's id, and for that of a player who has left. */
  findHuman(id: string): PlayerSlot | undefined
  addHuman(id: string, name: string): PlayerSlot
  rename(slot: PlayerSlot, name: string): void
  /** In a mode with teams and bots, a new bot replaces the leaver on their team, and is returned. */
  remove(slot: PlayerSlot, rules: Rules): PlayerSlot | null
  /** Removes the bots, and takes everyone off their team. */
  clearTeams(): void
  /** Adds bots and makes teams. A player who has dropped gets none, since they may never come back. */
  formTeams(rules: Rules): void
  /** Gives a team to a player who has none, if there is room. */
  fillVacancy(slot: PlayerSlot, rules: Rules): void
  /** Reserves a spawn point for a player, clear of `others`. Null in a mode that has none. */
  reserveSpawn(slot: PlayerSlot, rules: Rules, others: readonly PlayerSlot[]): SpawnPoint | null
  /** Whether a player's reserved point has since been occupied, or has an enemy near. */
  hasLostSpawn(slot: PlayerSlot, others: readonly PlayerSlot[]): boolean
}

const occupantsOf = (slots: readonly PlayerSlot[], except: PlayerSlot): Occupant[] =>
  slots.flatMap((slot) => (slot !== except && slot.position ? { team: slot.team, position: slot.position } : []))

export function createRoster(random: () => number): Roster {
  // Replaced on each change, so that a loop over it may add and remove players.
  let slots: PlayerSlot[] = []
  let botsAdded = 0

  const humans = (): PlayerSlot[] => slots.filter(({ isBot }) => !isBot)
  const connectedHumans = (): PlayerSlot[] => humans().filter(({ connected }) => connected)

  function freeColourIndex(): number {
    const taken = new Set(slots.map(({ colourIndex }) => colourIndex))
    let index = 0
    while (taken.has(index)) index++
    return index
  }

  function add(id: string, name: string, isBot: boolean): PlayerSlot {
    const taken = slots.map((each) => each.name)
    const slot = createPlayerSlot(id, displayNameFor(name, taken), isBot, freeColourIndex())
    slots = [...slots, slot]
    return slot
  }

  function addBot(): PlayerSlot {
    botsAdded++
    return add(`bot ${botsAdded}`, `Bot ${botsAdded}`, true)
  }

  function removeSlot(slot: PlayerSlot): void {
    slots = slots.filter((each) => each !== slot)
  }

  return {
    get slots() {
      return slots
    },
    get humans() {
      return humans()
    },
    get connectedHumans() {
      return connectedHumans()
    },
    findHuman: (id) => slots.find((slot) => slot.id === id && !slot.isBot),
    addHuman: (id, name) => add(id, name, false),
    rename(slot, name) {
      const taken = slots.filter((each) => each !== slot).map((each) => each.name)
      slot.name = displayNameFor(name, taken)
    },
    remove(slot, rules) {
      removeSlot(slot)
      const needsBot = rules.bots > 0 && rules.teams && slot.team
      if (!needsBot) return null
      const bot = addBot()
      bot.team = slot.team
      return bot
    },
    clearTeams() {
      slots = humans()
      botsAdded = 0
      for (const slot of slots) slot.team = null
    },
    formTeams(rules) {
      const players = connectedHumans()
      const count = playerCountFor(rules, players.length) ?? 0
      while (players.length < count) players.push(addBot())
      assignTeams(rules, players.slice(0, count), random)
    },
    fillVacancy(slot, rules) {
      const vacancy = findVacancy(rules, slots, slot.name)
      if (vacancy?.bot) removeSlot(vacancy.bot)
      slot.team = vacancy?.team ?? null
    },
    reserveSpawn(slot, { spawns }, others) {
      // A spectator has no team, and may use any team's point.
      const points = slot.team === null ? spawns.map((point) => ({ ...point, team: null })) : spawns
      slot.reservedSpawn = chooseSpawn(points, slot.team, occupantsOf(others, slot), random)
      return slot.reservedSpawn
    },
    hasLostSpawn: (slot, others) =>
      slot.reservedSpawn !== null && !isFree(slot.reservedSpawn, slot.team, occupantsOf(others, slot)),
  }
}
