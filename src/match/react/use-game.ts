import { useCallback, useSyncExternalStore } from 'react'
import { useCandidateWorlds, type WorldChoice } from '../../react/context.ts'
import { type GameStatus, gameStatusOf, NO_GAME, watchGame } from '../client/status.ts'

/**
 * The state of the game. It may be used anywhere, and re-renders a few times a second at most. Outside the canvas, on a
 * page with several worlds, `world` says which is meant: by default, the newest that has a game.
 */
export function useGame(world?: WorldChoice['world']): GameStatus {
  const candidates = useCandidateWorlds(world)
  const subscribe = useCallback(
    (listener: () => void) => {
      const cancels = candidates.map((each) => watchGame(each.world, listener))
      return () => {
        for (const cancel of cancels) cancel()
      }
    },
    [candidates],
  )
  function read(): GameStatus {
    const playing = candidates.findLast((each) => each.world.game())
    return playing ? gameStatusOf(playing.world) : NO_GAME
  }
  return useSyncExternalStore(subscribe, read, read)
}
