import { type CSSProperties, type ReactNode, useEffect, useState } from 'react'
import { addStyles } from '../../features/dom.ts'
import type { WorldChoice } from '../../react/context.ts'
import type { MatchView, PlayerView } from '../rules/view.ts'
import { announcementOf } from './announcement.ts'
import { DEFAULT_NAME } from './game.tsx'
import { type GameStatus, useGame } from './use-game.ts'

const STYLE = `
:where(.seamwalk-match){position:fixed;inset:12px;z-index:997;display:flex;flex-direction:column;align-items:center;gap:8px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#fff;pointer-events:none}
:where(.seamwalk-match > *){max-width:min(100%,560px);box-sizing:border-box;margin:0;padding:6px 14px;border-radius:12px;background:#14202bcc}
:where(.seamwalk-match) > :empty{display:none}
:where(.seamwalk-match ul){display:flex;flex-wrap:wrap;justify-content:center;gap:2px 16px;list-style:none}
:where(.seamwalk-match li[style]){border-bottom:3px solid var(--team)}
:where(.seamwalk-match li[aria-current=true]){padding:0 8px;border-radius:6px 6px 0 0;color:#14202b;background:#fff}
:where(.seamwalk-match b){font-variant-numeric:tabular-nums}
:where(.seamwalk-match section){margin-top:9vh;padding:14px 28px}
:where(.seamwalk-match section > *){margin:2px 0}
:where(.seamwalk-match h2){font-size:28px;line-height:1.2}
:where(.seamwalk-match[data-phase=countdown] h2){font-size:64px}
:where(.seamwalk-match nav){display:flex;flex-wrap:wrap;justify-content:center;gap:6px;padding:6px}
:where(.seamwalk-match button){padding:4px 12px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}`

function styleHud(hud: HTMLDivElement): () => void {
  const root = hud.getRootNode()
  return addStyles(STYLE, root instanceof ShadowRoot ? root : document)
}

const NOTICE_MS = 6000
const LATE_INTRO_MS = 6000

const clockOf = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`

function Scores({ match, self }: { match: MatchView; self: PlayerView }): ReactNode {
  return (
    <ul aria-label="Scores">
      {match.teams.map(({ name, colour, score, wins }) => (
        <li key={name} style={{ '--team': colour } as CSSProperties} aria-current={name === self.team}>
          <bdi>{name}</bdi> <b>{score}</b> {match.rounds > 1 && '★'.repeat(wins)}
          {name === self.team && name !== DEFAULT_NAME && ' (you)'}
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

/** The text of the latest notice, for a few seconds after it has come. */
function useRecentNotice(match: MatchView | null): string | undefined {
  const serial = match?.notice?.serial ?? 0
  const [expiredSerial, setExpiredSerial] = useState(0)
  useEffect(() => {
    // With no notice, the count is reset at once, since a new game's serials begin again.
    const timer = setTimeout(() => setExpiredSerial(serial), serial === 0 ? 0 : NOTICE_MS)
    return () => clearTimeout(timer)
  }, [serial])
  return serial === expiredSerial ? undefined : match?.notice?.text
}

/** True for a few seconds after a player has spawned in a round that began without them. */
function useMissedIntro({ match, self }: GameStatus): boolean {
  const isPastIntro = match?.phase === 'countdown' || match?.phase === 'playing'
  const isLoadingLate = isPastIntro && self?.status === 'loading'
  const [wasLate, setWasLate] = useState(false)
  useEffect(() => {
    if (isLoadingLate) {
      setWasLate(true)
      return
    }
    const timer = setTimeout(() => setWasLate(false), LATE_INTRO_MS)
    return () => clearTimeout(timer)
  }, [isLoadingLate])
  return wasLate && !isLoadingLate
}

function connectionTextOf({ connection, error }: GameStatus): string | undefined {
  if (connection === 'connecting') return 'Connecting…'
  if (connection === 'reconnecting') return 'Reconnecting…'
  return connection === 'closed' ? error?.message : undefined
}

function menuItemsOf({ match, canEndMatch }: GameStatus): MatchView['modes'] {
  if (match?.phase === 'lobby') return match.modes
  return canEndMatch ? [{ name: 'lobby', title: 'End the match' }] : []
}

export interface MatchHudProps extends WorldChoice {
  /** Shows a button for each mode in the lobby, and one to end a match for the player who may. */
  menu?: boolean
  /** Added to its own class, `seamwalk-match`. */
  className?: string
}

/** The goal, countdown, score and result of a game, and the state of its connection. Render it outside the canvas. */
export function MatchHud({ world, menu = false, className = '' }: MatchHudProps): ReactNode {
  const game = useGame(world)
  const { match, self, start } = game
  const notice = useRecentNotice(match)
  const alertText = connectionTextOf(game) ?? notice
  const hasMissedIntro = useMissedIntro(game)
  // Without the server, a countdown or a hint would stand still, and a button would do nothing.
  const isLive = game.connection !== 'reconnecting'
  const announcement = isLive && match && self ? announcementOf(match, self, hasMissedIntro) : null
  const menuItems = isLive && menu ? menuItemsOf(game) : []
  return (
    <div className={`seamwalk-match ${className}`.trim()} data-phase={match?.phase} ref={styleHud}>
      {match && self && match.phase !== 'lobby' && <Scores match={match} self={self} />}
      <nav>
        {menuItems.map(({ name, title }) => (
          // A refusal is shown as a notice. The button must not take the focus, or the next jump would click it.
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
      <div>{isLive && match?.hint}</div>
      {alertText && <div role="alert">{alertText}</div>}
      <section aria-live="polite">
        {announcement?.heading && <h2>{announcement.heading}</h2>}
        {announcement?.lines.filter(Boolean).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </section>
    </div>
  )
}
