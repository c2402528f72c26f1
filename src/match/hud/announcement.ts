import type { MatchView, PlayerView } from '../rules/view.ts'

/** What the HUD shows in the middle of the screen. Empty lines are not drawn. */
export interface Announcement {
  heading: string
  lines: string[]
}

const listOf = (names: string[]): string => new Intl.ListFormat('en').format(names)

function roundTextOf({ isTieBreaker, round, rounds }: MatchView): string {
  if (isTieBreaker) return 'Tie-breaker'
  return rounds > 1 ? `Round ${round} of ${rounds}` : ''
}

function announceLoading({ title, players, secondsLeft }: MatchView, self: PlayerView): Announcement | null {
  const awaited = players.filter(({ connected, id }) => connected && id !== self.id)
  const loading = awaited.filter(({ status }) => status === 'loading').map(({ name }) => name)
  if (self.status !== 'synced' || loading.length === 0) return null
  return { heading: title, lines: [`Waiting for ${listOf(loading)} (${secondsLeft} s)`] }
}

function announceIntro(match: MatchView, self: PlayerView): Announcement {
  const round = roundTextOf(match)
  if (!self.inPlay) return { heading: match.title, lines: [round, 'You are watching this round.'] }
  // With a team for each player, a team has its player's name.
  const team = self.team === self.name ? '' : `You are on ${self.team}.`
  return { heading: match.title, lines: [round, team, match.goal] }
}

function announceResult({ winners, isFinal }: NonNullable<MatchView['result']>, self: PlayerView): Announcement {
  if (winners.length !== 1) {
    return { heading: 'A draw', lines: isFinal && winners.length > 0 ? [`between ${listOf(winners)}`] : [] }
  }
  const [winner] = winners
  const contest = isFinal ? 'match' : 'round'
  return { heading: winner === self.team ? `You win the ${contest}!` : `${winner} wins the ${contest}`, lines: [] }
}

export function announcementOf(match: MatchView, self: PlayerView, hasMissedIntro: boolean): Announcement | null {
  if (match.phase === 'playing' && hasMissedIntro) return announceIntro(match, self)
  if (match.phase === 'loading') return announceLoading(match, self)
  if (match.phase === 'intro') return announceIntro(match, self)
  if (match.phase === 'countdown') return { heading: String(Math.max(1, match.secondsLeft ?? 1)), lines: [match.goal] }
  return match.result ? announceResult(match.result, self) : null
}
