import type { WorldApi } from '../../world/api/index.ts'
import { oldestConnected } from '../rules/player-slot.ts'
import type { MatchView, PlayerView } from '../rules/view.ts'
import { type ClientState, GameClient, selfIn } from './client.ts'
import type { ConnectionState } from './transport.ts'

export interface GameStatus {
  /** Null until the game has begun, and in a world with no modes. */
  match: MatchView | null
  /** This page's player. */
  self: PlayerView | null
  connection: ConnectionState
  /** Why the connection is `closed`. */
  error: Error | null
  /** A match is on, and this player may end it: of those who are connected, they have been in the room longest. */
  canEndMatch: boolean
  /** Starts a mode; `lobby` ends the match. It resolves once this page's player has spawned, and rejects if refused. */
  start(mode: string): Promise<void>
}

export const NO_GAME: GameStatus = {
  match: null,
  self: null,
  connection: 'local',
  error: null,
  canEndMatch: false,
  start: () => Promise.reject(new Error('There is no <Game> in the <World>, and no game plugin.')),
}

const statuses = new WeakMap<ClientState, GameStatus>()

function clientOf(world: WorldApi): GameClient | null {
  const game = world.game()
  return game instanceof GameClient ? game : null
}

function describe({ view, connection, error }: ClientState, start: GameStatus['start']): GameStatus {
  const canEndMatch = view !== null && view.phase !== 'lobby' && oldestConnected(view.players)?.id === view.you
  return { match: view, self: (view && selfIn(view)) ?? null, connection, error, canEndMatch, start }
}

/** The state of a world's game. It is the same object until something in it changes. */
export function gameStatusOf(world: WorldApi): GameStatus {
  const client = clientOf(world)
  if (!client) return NO_GAME
  const state = client.store.getState()
  const status = statuses.get(state) ?? describe(state, client.start)
  statuses.set(state, status)
  return status
}

/** Calls `listener` at once, and after each change: a few times a second at most. Returns the cancel. */
export function watchGame(world: WorldApi, listener: (status: GameStatus) => void): () => void {
  const notify = (): void => listener(gameStatusOf(world))
  let client = clientOf(world)
  let stopFollowingClient = client?.store.subscribe(notify)
  const stopFollowingWorld = world.store.subscribe(() => {
    if (clientOf(world) === client) return
    stopFollowingClient?.()
    client = clientOf(world)
    stopFollowingClient = client?.store.subscribe(notify)
    notify()
  })
  notify()
  return () => {
    stopFollowingWorld()
    stopFollowingClient?.()
  }
}
