import type { Vec3 } from '../../format/space.ts'
import { initialMoveBudget } from './moves.ts'
import type { PlayerSlot } from './player-slot.ts'

export interface SpawnTarget {
  /** Null leaves the player where they are. */
  position: Vec3 | null
  yaw?: number | null
}

/**
 * Issues a spawn command, which shows no transition to a player who is synced. Whatever their page sends before it has
 * received the command is stale.
 */
export function teleport(slot: PlayerSlot, { position, yaw }: SpawnTarget): void {
  const sequence = slot.spawnCommand.sequence + 1
  slot.spawnCommand = { sequence, position, yaw: yaw ?? null, quiet: slot.status === 'synced' }
  slot.position = position ?? slot.position
  slot.yaw = yaw ?? slot.yaw
  slot.previousPosition = null
  slot.hasJustJoined = false
  slot.moveBudget = initialMoveBudget()
}

/** Sends a player through a loading transition. They are out of play until their page reports that it has ended. */
export function spawnWithTransition(slot: PlayerSlot, target: SpawnTarget): void {
  slot.status = 'loading'
  teleport(slot, target)
  if (slot.isBot) slot.status = 'synced'
}

/** Whether a page's load report is about the spawn command that it is still being waited on for. */
export const awaitsLoadReport = (slot: PlayerSlot, sequence: number): boolean =>
  sequence === slot.spawnCommand.sequence && slot.status !== 'synced' && slot.connected

/**
 * The ready barrier waits for every connected human, except those whose load has failed. Past the deadline, one synced
 * human opens it. It never opens for bots alone.
 */
export function barrierState(slots: readonly PlayerSlot[], isPastDeadline: boolean): 'waiting' | 'open' | 'failed' {
  const present = slots.filter(({ isBot, connected }) => !isBot && connected)
  if (present.length === 0) return 'waiting'
  const awaited = present.filter(({ status }) => status !== 'failed')
  if (awaited.length === 0) return 'failed'
  const synced = awaited.filter(({ status }) => status === 'synced')
  const needed = isPastDeadline ? 1 : awaited.length
  return synced.length >= needed ? 'open' : 'waiting'
}
