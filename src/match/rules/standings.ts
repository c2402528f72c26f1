import type { Rules } from './rulebook.ts'

/** The winner of each round that has been played, or null for a draw. */
export type Outcomes = readonly (string | null)[]

export const winsOf = (team: string, outcomes: Outcomes): number => outcomes.filter((each) => each === team).length

/** Those who share the highest value. */
export function leaders(teams: readonly string[], valueFor: (team: string) => number): string[] {
  const best = Math.max(...teams.map(valueFor))
  return teams.filter((team) => valueFor(team) === best)
}

export type Next = { is: 'round' | 'tie-breaker'; teams: string[] } | { is: 'over'; winners: string[] }

/** Every round is played. Then those who share the most wins play on among themselves, as far as the mode allows. */
export function whatIsNext(
  { rounds, tieBreakers }: Pick<Rules, 'rounds' | 'tieBreakers'>,
  teams: readonly string[],
  outcomes: Outcomes,
): Next {
  if (outcomes.length < rounds) return { is: 'round', teams: [...teams] }
  const ahead = leaders(teams, (team) => winsOf(team, outcomes))
  const isOver = ahead.length <= 1 || outcomes.length >= rounds + tieBreakers
  return isOver ? { is: 'over', winners: ahead } : { is: 'tie-breaker', teams: ahead }
}
