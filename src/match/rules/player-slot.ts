import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'

/** Tells a page where to put its player. */
export interface SpawnCommand {
  /** Rises with each order. A report or a move that carries an earlier one is stale. */
  sequence: number
  /** Null leaves the player where they are. */
  position: Vec3 | null
  yaw: number | null
  /** No transition is shown. */
  quiet: boolean
}

/** All that a game knows of one player. */
export interface PlayerSlot {
  readonly id: string
  readonly name: string
  readonly isBot: boolean
  team: string | null
  connected: boolean
  status: 'loading' | 'synced'
  /** Its page has said that the load failed. It may still succeed later. */
  failed: boolean
  spawnCommand: SpawnCommand
  /** The point that is kept for it. */
  spawn: SpawnPoint | null
  /** Null until it is somewhere. */
  position: Vec3 | null
  /** Radians about Y; 0 faces -Z. */
  yaw: number
  /** Of `position`, in seconds on the player's own clock. */
  time: number
  /** Where it was when the rules last looked, or null if it has been put somewhere since. */
  from: Vec3 | null
  /** The metres that it may still move, and the highest that it has been since it was put down. */
  allowance: { metres: number; ceiling: number | null }
  /** Where it left the lobby. */
  home: Vec3 | null
  /** By mode, how many matches it has played on each team. */
  history: Map<string, Map<string, number>>
  notice: { serial: number; text: string } | null
}

export const LONGEST_NAME = 24

/** A name as it can be shown: with no control or direction characters, not too long, and unlike those that are taken. */
export function nameFor(typed: string, taken: readonly string[]): string {
  const plain = typed.normalize().replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ')
  const base = [...plain.trim()].slice(0, LONGEST_NAME).join('').trim() || 'Player'
  let name = base
  for (let copy = 2; taken.includes(name); copy++) name = `${base} ${copy}`
  return name
}

export const createPlayerSlot = (id: string, name: string, isBot = false): PlayerSlot => ({
  id,
  name,
  isBot,
  team: null,
  connected: true,
  status: 'loading',
  failed: false,
  spawnCommand: { sequence: 0, position: null, yaw: null, quiet: true },
  spawn: null,
  position: null,
  yaw: 0,
  time: 0,
  from: null,
  allowance: { metres: 0, ceiling: null },
  home: null,
  history: new Map(),
  notice: null,
})

export function notify(slot: PlayerSlot, text: string): void {
  slot.notice = { serial: (slot.notice?.serial ?? 0) + 1, text }
}
