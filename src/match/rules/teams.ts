import type { PlayerSlot } from './player-slot.ts'
import type { Rules } from './rulebook.ts'

/** How many take part when `people` want to: bots make up the numbers, and otherwise the last to come sit out. */
export function headcount({ counts, bots }: Rules, people: number): number | undefined {
  const wanted = Math.max(people, bots)
  const filled = bots > 0 ? counts.find((count) => count >= wanted) : undefined
  return filled ?? counts.findLast((count) => count <= wanted)
}

/** Gives each of `slots` a team. It throws, and changes nothing, if a distributor does not keep to the sizes. */
export function distribute(rules: Rules, slots: readonly PlayerSlot[], random: () => number): void {
  const historyOf = (slot: PlayerSlot): Map<string, number> => slot.history.get(rules.name) ?? new Map()
  const teams = rules.teams?.map(({ name, sizes }) => ({ name, size: sizes[slots.length] }))
  const players = slots.map((slot) => ({ id: slot.id, name: slot.name, isBot: slot.isBot, history: historyOf(slot) }))
  const chosen = teams ? rules.distributor.distribute({ players, teams, random }) : slots.map(({ name }) => name)
  const fits = ({ name, size }: { name: string; size: number }): boolean =>
    chosen.filter((each) => each === name).length === size
  if (!Array.isArray(chosen) || chosen.length !== slots.length || teams?.every(fits) === false) {
    const sizes = teams?.map(({ name, size }) => `${size} × "${name}"`).join(' and ')
    throw new Error(`the distributor "${rules.distributor.name}" returned ${JSON.stringify(chosen)}, and not ${sizes}`)
  }
  for (const [i, slot] of slots.entries()) {
    const history = historyOf(slot)
    slot.team = chosen[i]
    slot.history.set(rules.name, history.set(chosen[i], (history.get(chosen[i]) ?? 0) + 1))
  }
}

/** The team of someone who comes during a match, and the bot whose place that is. Null if there is no room. */
export function vacancy(
  rules: Rules,
  slots: readonly PlayerSlot[],
  name: string,
): { team: string; bot?: PlayerSlot } | null {
  const playing = slots.filter(({ team }) => team !== null)
  const peopleOn = (team: string | null): number => playing.filter((slot) => slot.team === team && !slot.isBot).length
  const [bot] = playing.filter(({ isBot }) => isBot).sort((a, b) => peopleOn(a.team) - peopleOn(b.team))
  if (bot) return { team: rules.teams ? (bot.team as string) : name, bot }
  const count = rules.teams ? rules.counts.find((each) => each > playing.length) : playing.length + 1
  if (count === undefined || count > rules.counts[rules.counts.length - 1]) return null
  const lack = ({ name: team, sizes }: NonNullable<Rules['teams']>[number]): number => sizes[count] - peopleOn(team)
  return { team: rules.teams?.reduce((a, b) => (lack(b) > lack(a) ? b : a)).name ?? name }
}
