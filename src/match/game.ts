import type { Plugin } from '../world/api/index.ts'
import { GameClient } from './client/client.ts'
import { openLocalTransport } from './client/local-transport.ts'
import type { OpenTransport } from './client/transport.ts'
import { type CreateAvatar, createCapsule } from './scene/avatar.ts'
import { MatchObjects } from './scene/match-objects.ts'

export interface GameOptions {
  /** The player's name. */
  name?: string
  /** Makes what draws another player or a bot. Default: a capsule in the team's colour. */
  avatar?: CreateAvatar
}

/** Removing it from the world leaves the game. */
export interface GamePlugin extends Plugin {
  /** Renames the player, in a match too. */
  setName(name: string): void
  /** Undefined brings back the capsule. */
  setAvatar(avatar: CreateAvatar | undefined): void
}

/** Of the one player of a game with no server. */
export const DEFAULT_NAME = 'You'

/** What `game` and `onlineGame` share. */
export function gameWithTransport(openTransport: OpenTransport, { name = '', avatar }: GameOptions): GamePlugin {
  let running: { client: GameClient; objects: MatchObjects } | null = null
  return {
    setName(next) {
      name = next
      running?.client.setName(next)
    },
    setAvatar(next) {
      avatar = next
      running?.objects.removePlayers()
    },
    setup(context) {
      const client = new GameClient(context, openTransport)
      const objects = new MatchObjects(context, client)
      running = { client, objects }
      client.setName(name)
      const unsetGame = context.setGame(client)
      return {
        update: (seconds) => client.update(seconds),
        lateUpdate: (seconds) => objects.update(avatar ?? createCapsule, seconds),
        dispose() {
          if (running?.client === client) running = null
          unsetGame()
          client.dispose()
          objects.dispose()
        },
      }
    },
  }
}

/** Plays the world's modes in this page, against bots. It goes beside the player. */
export function game({ name = DEFAULT_NAME, avatar }: GameOptions = {}): GamePlugin {
  return gameWithTransport(openLocalTransport, { name, avatar })
}
