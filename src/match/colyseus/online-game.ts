import { type GameOptions, type GamePlugin, gameWithTransport } from '../game.ts'
import { openColyseusTransport } from './colyseus-transport.ts'

export interface OnlineGameOptions extends GameOptions {
  /** The URL of a `seamwalk serve`. */
  server: string
  /** Players who give the same room name play together. Default: `main`. */
  room?: string
}

/** In place of `game`: plays the world's modes on a server. */
export function onlineGame({ server, room = 'main', name, avatar }: OnlineGameOptions): GamePlugin {
  return gameWithTransport((options) => openColyseusTransport({ server, room }, options), { name, avatar })
}
