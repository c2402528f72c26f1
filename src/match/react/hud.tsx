import { type CSSProperties, type ReactNode, useEffect, useState } from 'react'
import type { MatchView, PlayerView } from '../rules/view.ts'
import { useGame } from './use-game.ts'

const STYLE = `
:where(.seamwalk-match){position:fixed;inset:12px;z-index:997;display:flex;flex-direction:column;align-items:center;gap:8px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#fff;pointer-events:none}
:where(.seamwalk-match > :not(style)){max-width:min(100%,560px);box-sizing:border-box;margin:0;padding:6px 14px;border-radius:12px;background:#14202bcc}
:where(.seamwalk-match) > :empty{display:none}
:where(.seamwalk-match ul){display:flex;flex-wrap:wrap;justify-content:center;gap:2px 16px;list-style:none}
:where(.seamwalk-match li[style]){border-bottom:3px solid var(--team)}
:where(.seamwalk-match b){font-variant-numeric:tabular-nums}
:where(.seamwalk-match section){margin-top:9vh;padding:14px 28px}
:where(.seamwalk-match section > *){margin:2px 0}
:where(.seamwalk-match h2){font-size:28px;line-height:1.2}
:where(.seamwalk-match[data-phase=countdown] h2){font-size:64px}
:where(.seamwalk-match nav){display:flex;flex-wrap:wrap;justify-content:center;gap:6px;padding:6px}
:where(.seamwalk-match button){padding:4px 12px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}`

const NOTICE_MS = 6000

const clockOf = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
const listOf = (names: string[]): string => new Intl.ListFormat('en').format(names)
const roundOf = ({ isTieBreaker, round, rounds }: MatchView): string =>
  isTieBreaker ? 'Tie-breaker' : rounds > 1 ? `Round ${round} of ${rounds}` : ''

/** A heading, and lines under it. */
function announcement(match: MatchView, self: PlayerView): string[] {
  const { phase, title, goal, result, players, secondsLeft } = match
  const role = !self.inPlay ? 'You are watching this round.' : self.team === self.name ? '' : `You are on ${self.team}.`
  if (phase === 'intro') return [title, roundOf(match), role, self.inPlay ? goal : '']
  if (phase === 'countdown') return [String(Math.max(1, secondsLeft ?? 1)), goal]
  if (phase === 'loading') {
    const slow = players.filter(({ status, id }) => status === 'loading' && id !== self.id).map(({ name }) => name)
    return self.status === 'synced' && slow.length > 0 ? [title, `Waiting for ${listOf(slow)} (${secondsLeft} s)`] : []
  }
  if (!result) return []
  const [{ winners, isFinal }, what] = [result, result.isFinal ? 'match' : 'round']
  if (winners.length !== 1) return ['A draw', isFinal && winners.length > 0 ? `between ${listOf(winners)}` : '']
  return winners[0] === self.team ? [`You win the ${what}!`] : [`${winners[0]} wins the ${what}`]
}

function Scores({ match, self }: { match: MatchView; self: PlayerView }): ReactNode {
  return (
    <ul aria-label="Scores">
      {match.teams.map(({ name, colour, score, wins }) => (
        <li key={name} style={{ '--team': colour } as CSSProperties} aria-current={name === self.team}>
          <bdi>{name}</bdi> <b>{score}</b> {match.rounds > 1 && '★'.repeat(wins)}
        </li>
      ))}
      {match.phase === 'playing' && match.secondsLeft !== null && (
        <li>
          <b>{clockOf(match.secondsLeft)}</b>
        </li>
      )}
    </ul>
  )
}

export interface MatchHudProps {
  /** Shows a button for each mode in the lobby, and one to end a match. */
  menu?: boolean
  /** Added to its own class, `seamwalk-match`. */
  className?: string
}

/** The goal, countdown, score and result of a game, and the state of its connection. It stands outside the canvas. */
export function MatchHud({ menu = false, className = '' }: MatchHudProps): ReactNode {
  const { match, self, connection, error, start } = useGame()
  const [stale, setStale] = useState(0)
  const serial = match?.notice?.serial ?? 0
  useEffect(() => {
    const timer = setTimeout(() => setStale(serial), serial && NOTICE_MS)
    return () => clearTimeout(timer)
  }, [serial])
  const trouble = { connecting: 'Connecting…', reconnecting: 'Reconnecting…', closed: error?.message }
  const status = Reflect.get(trouble, connection) ?? (serial !== stale ? match?.notice?.text : '')
  const [heading, ...lines] = match && self ? announcement(match, self) : []
  const choices =
    !menu || !match ? [] : match.phase === 'lobby' ? match.modes : [{ name: 'lobby', title: 'End the match' }]
  return (
    <div className={`seamwalk-match ${className}`.trim()} data-phase={match?.phase}>
      <style>{STYLE}</style>
      {match && self && match.phase !== 'lobby' && <Scores match={match} self={self} />}
      <nav>
        {choices.map(({ name, title }) => (
          // A refusal comes back as a notice. A button that kept the focus would take the next jump for a click.
          <button
            key={name}
            type="button"
            onClick={() => start(name).catch(() => {})}
            onMouseDown={(event) => event.preventDefault()}
          >
            {title}
          </button>
        ))}
      </nav>
      <div>{match?.hint}</div>
      {status && <div role="alert">{status}</div>}
      <section aria-live="polite">
        {heading && <h2>{heading}</h2>}
        {lines.filter(Boolean).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </section>
    </div>
  )
}
