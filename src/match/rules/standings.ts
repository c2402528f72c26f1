import type { Rules } from './rulebook.ts'

/** The winner of each round that has been played, or null for a draw. */
export type Outcomes = readonly (string | null)[]

export const winsOf = (team: string, outcomes: Outcomes): number => outcomes.filter((each) => each === team).length

/** The teams that share the highest value. */
export function leaders(teams: readonly string[], valueFor: (team: string) => number): string[] {
  const best = Math.max(...teams.map(valueFor))
  return teams.filter((team) => valueFor(team) === best)
}

export type NextStep = { kind: 'round' | 'tie-breaker'; teams: string[] } | { kind: 'over'; winners: string[] }

/** Every round is played. Then the teams that share the most wins play tie-breakers, up to the mode's limit. */
export function nextStepOf(
  { rounds, tieBreakers }: Pick<Rules, 'rounds' | 'tieBreakers'>,
  teams: readonly string[],
  outcomes: Outcomes,
): NextStep {
  if (outcomes.length < rounds) return { kind: 'round', teams: [...teams] }
  const leading = leaders(teams, (team) => winsOf(team, outcomes))
  const isOver = leading.length <= 1 || outcomes.length >= rounds + tieBreakers
  return isOver ? { kind: 'over', winners: leading } : { kind: 'tie-breaker', teams: leading }
}
