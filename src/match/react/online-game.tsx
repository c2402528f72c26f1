import { type ReactNode, useCallback } from 'react'
import type { OpenTransport } from '../client/transport.ts'
import { openColyseusTransport } from '../colyseus/colyseus-transport.ts'
import { type GameProps, GameWithTransport } from './game.tsx'

export interface OnlineGameProps extends GameProps {
  /** The URL of a `seamwalk serve`. */
  server: string
  /** Players who give the same room name play together. Default: `main`. */
  room?: string
}

/** In place of `<Game>`: plays the world's modes on a server. A change of server or room joins again. */
export function OnlineGame({ server, room = 'main', name, avatar }: OnlineGameProps): ReactNode {
  const openTransport = useCallback<OpenTransport>(
    (options) => openColyseusTransport({ server, room }, options),
    [server, room],
  )
  return <GameWithTransport openTransport={openTransport} name={name} avatar={avatar} />
}
