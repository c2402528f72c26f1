import type { Team } from './mode.ts'
import { displayNameFor } from './names.ts'
import type { PlayerSlot } from './player-slot.ts'
import type { Rules } from './rulebook.ts'

/**
 * How many players a match has when `humans` want to play; undefined if they are too few. A mode with bots rounds up to
 * a count that it allows. Otherwise it rounds down, and the last to join watch.
 */
export function playerCountFor({ playerCounts, bots }: Rules, humans: number): number | undefined {
  const wanted = Math.max(humans, bots)
  const withBots = bots > 0 ? playerCounts.find((count) => count >= wanted) : undefined
  return withBots ?? playerCounts.findLast((count) => count <= wanted)
}

const historyOf = (slot: PlayerSlot, { name }: Rules): Map<string, number> => slot.history.get(name) ?? new Map()

/** Asks the mode's distributor for each player's team. It throws if the answer does not keep to the sizes. */
function chooseTeams(rules: Rules, slots: readonly PlayerSlot[], random: () => number): string[] {
  if (!rules.teams) return slots.map(({ name }) => name)
  const teams = rules.teams.map(({ name, sizes }) => ({ name, size: sizes[slots.length] }))
  const players = slots.map((slot) => ({
    id: slot.id,
    name: slot.name,
    isBot: slot.isBot,
    history: historyOf(slot, rules),
  }))
  const chosen = rules.distributor.distribute({ players, teams, random })
  const isValid =
    Array.isArray(chosen) &&
    chosen.length === slots.length &&
    teams.every(({ name, size }) => chosen.filter((each) => each === name).length === size)
  if (isValid) return chosen
  const sizes = teams.map(({ name, size }) => `${size} × "${name}"`).join(' and ')
  throw new Error(`the distributor "${rules.distributor.name}" returned ${JSON.stringify(chosen)}, and not ${sizes}`)
}

/** Gives each of `slots` a team, and adds it to their history. If the distributor fails, it throws and changes nothing. */
export function assignTeams(rules: Rules, slots: readonly PlayerSlot[], random: () => number): void {
  const chosen = chooseTeams(rules, slots, random)
  for (const [i, slot] of slots.entries()) {
    const team = chosen[i]
    const history = historyOf(slot, rules)
    history.set(team, (history.get(team) ?? 0) + 1)
    slot.history.set(rules.name, history)
    slot.team = team
  }
}

export interface Vacancy {
  team: string
  /** The bot that the late joiner replaces. */
  bot?: PlayerSlot
}

/** A late joiner replaces a bot. With no bot to replace, they join if the mode allows more players. Null otherwise. */
export function findVacancy(rules: Rules, slots: readonly PlayerSlot[], playerName: string): Vacancy | null {
  const playing = slots.filter(({ team }) => team !== null)
  const humansOn = (team: string | null): number => playing.filter((slot) => slot.team === team && !slot.isBot).length
  const [bot] = playing.filter(({ isBot }) => isBot).sort((a, b) => humansOn(a.team) - humansOn(b.team))
  // Another player may have had this name when their team was made.
  const takenTeams = playing.flatMap(({ team }) => team ?? [])
  const ownTeam = displayNameFor(playerName, takenTeams)
  if (bot) return { team: rules.teams ? (bot.team as string) : ownTeam, bot }

  const nextCount = rules.playerCounts.find((count) => count > playing.length)
  if (nextCount === undefined) return null
  if (!rules.teams) return { team: ownTeam }
  const shortfallOf = ({ name, sizes }: Team): number => sizes[nextCount] - humansOn(name)
  const neediest = rules.teams.reduce((a, b) => (shortfallOf(b) > shortfallOf(a) ? b : a))
  return { team: neediest.name }
}
