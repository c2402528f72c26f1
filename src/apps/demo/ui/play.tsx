import type { ReactNode } from 'react'
import { useGame } from 'seamwalk/game/react'
import { type Session, urlOf } from '../session.ts'
import { Sheet } from './sheet.tsx'

export interface PlayProps {
  session: Session
  onJoin(session: Session): void
  onClose(): void
}

function Join({ session, onJoin }: Omit<PlayProps, 'onClose'>): ReactNode {
  function join(form: FormData): void {
    const [server, room, name] = ['server', 'room', 'name'].map((key) => String(form.get(key)).trim())
    onJoin({ server, room, name })
  }
  return (
    <form action={join}>
      <p>
        Run <code>npx seamwalk serve</code>, and give its address. Those who name the same room play together.
      </p>
      <label>
        Server <input name="server" defaultValue={session.server || '127.0.0.1:2567'} required />
      </label>
      <label>
        Room <input name="room" defaultValue={session.room || 'main'} maxLength={64} required />
      </label>
      <label>
        Your name <input name="name" defaultValue={session.name} maxLength={24} placeholder="Player" />
      </label>
      <button type="submit">Join</button>
    </form>
  )
}

/** Starts and ends modes, and joins and leaves a server. */
export function Play({ session, onJoin, onClose }: PlayProps): ReactNode {
  const { match, connection, error, canEndMatch, start } = useGame()
  const isOnline = session.server !== '' && connection !== 'closed'
  const modes = match?.phase === 'lobby' ? match.modes : []
  const choices = canEndMatch ? [{ name: 'lobby', title: 'End the match' }] : modes
  function choose(mode: string): void {
    // The HUD shows a refusal.
    start(mode).catch(() => {})
    onClose()
  }
  const alone = (
    <button type="button" onClick={() => onJoin({ ...session, server: '', room: '' })}>
      Play alone
    </button>
  )
  return (
    <Sheet title="Play" onClose={onClose}>
      <div className="choices">
        {choices.map(({ name, title }) => (
          <button key={name} type="button" disabled={connection === 'reconnecting'} onClick={() => choose(name)}>
            {title}
          </button>
        ))}
      </div>
      <h3>With friends</h3>
      {error && <p className="trouble">{error.message}</p>}
      {isOnline ? (
        <>
          <p>Here: {match?.players.map(({ name }) => name).join(', ') ?? 'connecting…'}</p>
          <label>
            Invite <input readOnly value={urlOf({ ...session, name: '' })} onFocus={({ target }) => target.select()} />
          </label>
        </>
      ) : (
        <Join session={session} onJoin={onJoin} />
      )}
      {session.server && alone}
    </Sheet>
  )
}
