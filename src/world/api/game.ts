import type { SpawnPoint } from '../../format/manifest.ts'
import type { TriggerVolume } from './zones.ts'

/** A match, as the page handle shows it. */
export interface MatchSnapshot {
  mode: string
  phase: 'lobby' | 'loading' | 'intro' | 'countdown' | 'playing' | 'finished'
  round: number
  players: { id: string; team: string | null; status: 'loading' | 'synced' }[]
}

/** The game that is played in a world. It is only an interface, so that an app with no game ships none of its code. */
export interface RunningGame {
  /** Undefined until the game has begun. */
  snapshot(): MatchSnapshot | undefined
  /** The spawn points of the mode that is on, in their teams' colours. */
  spawns(): readonly (SpawnPoint & { colour: string })[]
  /** Those of the mode's scene. It is the same list until the mode or the bake changes. */
  triggers(): readonly TriggerVolume[]
  /** Starts a mode; `lobby` ends the match. It resolves once this page's player has spawned, and rejects if refused. */
  start(mode: string): Promise<void>
}

/** `ready` means attached and solid. One that has `failed` is still being retried. */
export type ModeSceneState = 'ready' | 'loading' | 'failed'
