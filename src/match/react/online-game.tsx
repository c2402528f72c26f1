import { type ReactNode, useMemo } from 'react'
import { type OnlineGameOptions, onlineGame } from '../colyseus/online-game.ts'
import { type GameProps, PlayGame } from './game.tsx'

export interface OnlineGameProps extends GameProps, Pick<OnlineGameOptions, 'server' | 'room'> {}

/** In place of `<Game>`: plays the world's modes on a server. A change of server or room joins again. */
export function OnlineGame({ server, room = 'main', name, avatar }: OnlineGameProps): ReactNode {
  const plugin = useMemo(() => onlineGame({ server, room }), [server, room])
  return <PlayGame plugin={plugin} name={name} avatar={avatar} />
}
