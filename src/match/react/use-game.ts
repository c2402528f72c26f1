import { useMemo } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { type ClientState, type GameClient, selfIn } from '../client/client.ts'
import type { ConnectionState } from '../client/transport.ts'
import type { MatchView, PlayerView } from '../rules/view.ts'

/** The game that mounted last. Context does not leave a `<Canvas>`, and a HUD is rendered outside it. */
export const latestGame = createStore<{ client: GameClient | null }>(() => ({ client: null }))

const NO_GAME = createStore<ClientState>(() => ({ view: null, connection: 'local', error: null }))

export interface GameStatus {
  /** Null until the game has begun, and in a world with no modes. */
  match: MatchView | null
  /** This page's player. */
  self: PlayerView | null
  connection: ConnectionState
  /** Why the connection is `closed`. */
  error: Error | null
  /** Starts a mode; `lobby` ends the match. It resolves once this page's player has spawned, and rejects if refused. */
  start(mode: string): Promise<void>
}

/** The state of the game. It may be used anywhere, and re-renders a few times a second at most. */
export function useGame(): GameStatus {
  const { client } = useStore(latestGame)
  const { view, connection, error } = useStore(client?.store ?? NO_GAME)
  return useMemo(() => {
    const start = client?.start ?? (() => Promise.reject(new Error('There is no <Game> in the <World>.')))
    const self = view ? selfIn(view) : null
    return { match: view, self: self ?? null, connection, error, start }
  }, [client, view, connection, error])
}
