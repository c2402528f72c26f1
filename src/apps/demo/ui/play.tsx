import type { ReactNode } from 'react'
import { useGame } from 'seamwalk/game/react'
import { type Session, urlOf } from '../session.ts'
import { Sheet } from './sheet.tsx'

export interface PlayProps {
  session: Session
  onJoin(session: Session): void
  onRename(name: string): void
  onClose(): void
}

const NameField = ({ name }: { name: string }): ReactNode => (
  <label>
    Your name <input name="name" defaultValue={name} maxLength={24} placeholder="Player" autoComplete="nickname" />
  </label>
)

function Join({ session, onJoin, error }: Pick<PlayProps, 'session' | 'onJoin'> & { error: Error | null }): ReactNode {
  function join(form: FormData): void {
    const [server, room, name] = ['server', 'room', 'name'].map((key) => String(form.get(key)))
    // Spaces alone are passed on, and refused with a message. Trimmed, they would mean no server or the default room.
    onJoin({ server: server.trim() || server, room: room.trim() || room, name: name.trim() })
  }
  return (
    <form action={join}>
      {error ? (
        <p className="trouble">{error.message}</p>
      ) : (
        <p>
          To play with friends, run <code>npx seamwalk serve</code>, and all give its address and the same room.
        </p>
      )}
      <div className="fields">
        <label>
          Server <input name="server" defaultValue={session.server || '127.0.0.1:2567'} autoCapitalize="off" required />
        </label>
        <label>
          Room <input name="room" defaultValue={session.room || 'main'} maxLength={64} autoCapitalize="off" required />
        </label>
        <NameField name={session.name} />
        <button type="submit">Join</button>
      </div>
    </form>
  )
}

/** Who is in the room, and its invitation. */
function Room({ session, onRename }: Pick<PlayProps, 'session' | 'onRename'>): ReactNode {
  const { match } = useGame()
  const rename = (form: FormData): void => onRename(String(form.get('name')).trim())
  return (
    <form action={rename}>
      <p>Here: {match?.players.map(({ name }) => name).join(', ') ?? 'connecting…'}</p>
      <div className="fields">
        <NameField name={session.name} />
        <button type="submit">Set name</button>
        <label>
          Invite <input readOnly value={urlOf({ ...session, name: '' })} onFocus={({ target }) => target.select()} />
        </label>
      </div>
    </form>
  )
}

/** Starts and ends modes, and joins and leaves a server. */
export function Play({ session, onJoin, onRename, onClose }: PlayProps): ReactNode {
  const { match, connection, error, canEndMatch, start } = useGame()
  const isOnline = session.server !== '' && connection !== 'closed'
  const modes = match?.phase === 'lobby' ? match.modes : []
  const choices = canEndMatch ? [{ name: 'lobby', title: 'End the match' }] : modes
  function choose(mode: string): void {
    // The HUD shows a refusal.
    start(mode).catch(() => {})
    onClose()
  }
  return (
    <Sheet title="Play" onClose={onClose}>
      <div className="choices">
        {choices.map(({ name, title }) => (
          <button key={name} type="button" disabled={connection === 'reconnecting'} onClick={() => choose(name)}>
            {title}
          </button>
        ))}
        {session.server && (
          <button type="button" className="quiet" onClick={() => onJoin({ ...session, server: '', room: '' })}>
            Play alone
          </button>
        )}
      </div>
      {isOnline ? (
        <Room session={session} onRename={onRename} />
      ) : (
        <Join session={session} onJoin={onJoin} error={error} />
      )}
    </Sheet>
  )
}
