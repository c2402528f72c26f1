import type { WorldApi } from '../world/api/index.ts'

/** A game is past its lobby, and so decides where its players may be. */
export const isInMatch = (world: WorldApi): boolean => (world.game()?.snapshot()?.phase ?? 'lobby') !== 'lobby'
