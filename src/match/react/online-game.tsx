import { type ReactNode, useMemo } from 'react'
import { playOnline } from '../colyseus/play-online.ts'
import { type GameProps, LinkedGame } from './game.tsx'

export interface OnlineGameProps extends GameProps {
  /** The URL of a `seamwalk serve`. */
  server: string
  /** Those who give the same name play together. Default: `main`. */
  room?: string
}

/** In place of `<Game>`: plays the world's modes on a server. A change of server, room or name joins anew. */
export function OnlineGame({ server, room = 'main', name = 'Player', avatar }: OnlineGameProps): ReactNode {
  const link = useMemo(() => playOnline({ server, room, name }), [server, room, name])
  return <LinkedGame link={link} avatar={avatar} />
}
