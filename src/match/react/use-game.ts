import { useCallback, useMemo, useSyncExternalStore } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { useCandidateWorlds, type WorldChoice } from '../../react/context.ts'
import { type ClientState, type GameClient, selfIn } from '../client/client.ts'
import type { ConnectionState } from '../client/transport.ts'
import { oldestConnected } from '../rules/player-slot.ts'
import type { MatchView, PlayerView } from '../rules/view.ts'

const NO_GAME = createStore<ClientState>(() => ({ view: null, connection: 'local', error: null }))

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

/** The game of the world that is meant. Of several worlds that may be, the newest that has a game. */
function useGameClient(world: WorldChoice['world']): GameClient | null {
  const candidates = useCandidateWorlds(world)
  const subscribe = useCallback(
    (listener: () => void) => {
      const cancels = candidates.map(({ match }) => match.subscribe(listener))
      return () => {
        for (const cancel of cancels) cancel()
      }
    },
    [candidates],
  )
  const findClient = (): GameClient | null =>
    (candidates.map(({ match }) => match.getState().handle).findLast(Boolean) as GameClient | undefined) ?? null
  return useSyncExternalStore(subscribe, findClient, findClient)
}

/**
 * The state of the game. It may be used anywhere, and re-renders a few times a second at most. Outside the canvas, on a
 * page with several worlds, `world` says which is meant.
 */
export function useGame(world?: WorldChoice['world']): GameStatus {
  const client = useGameClient(world)
  const { view, connection, error } = useStore(client?.store ?? NO_GAME)
  return useMemo(() => {
    const start = client?.start ?? (() => Promise.reject(new Error('There is no <Game> in the <World>.')))
    const self = view ? selfIn(view) : null
    const canEndMatch = view !== null && view.phase !== 'lobby' && oldestConnected(view.players)?.id === view.you
    return { match: view, self: self ?? null, connection, error, canEndMatch, start }
  }, [client, view, connection, error])
}
