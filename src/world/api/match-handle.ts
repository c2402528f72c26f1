import type { SpawnPoint } from '../../format/manifest.ts'

/** A match, as the page handle shows it. */
export interface MatchSnapshot {
  mode: string
  phase: 'lobby' | 'loading' | 'intro' | 'countdown' | 'playing' | 'finished'
  round: number
  players: { id: string; team: string | null; status: 'loading' | 'synced' }[]
}

/** All that the page handle and the inspector know of a match, so that an app with none ships none of its code. */
export interface MatchHandle {
  snapshot(): MatchSnapshot | undefined
  spawns(): readonly (SpawnPoint & { colour: string })[]
  start(mode: string): Promise<void>
}
