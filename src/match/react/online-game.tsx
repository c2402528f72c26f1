import { type ReactNode, useMemo } from 'react'
import { colyseusTransport } from '../colyseus/colyseus-transport.ts'
import { type GameProps, GameWithTransport } from './game.tsx'

export interface OnlineGameProps extends GameProps {
  /** The URL of a `seamwalk serve`. */
  server: string
  /** Those who give the same name play together. Default: `main`. */
  room?: string
}

/** In place of `<Game>`: plays the world's modes on a server. A change of server, room or name joins anew. */
export function OnlineGame({ server, room = 'main', name = 'Player', avatar }: OnlineGameProps): ReactNode {
  const transport = useMemo(() => colyseusTransport({ server, room, name }), [server, room, name])
  return <GameWithTransport transport={transport} avatar={avatar} />
}
