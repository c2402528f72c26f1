import type { Vec3 } from '../../format/space.ts'
import { SLACK_METRES } from './moves.ts'
import type { PlayerSlot } from './player-slot.ts'

export interface Place {
  position: Vec3 | null
  yaw?: number | null
}

/** Moves a player with no transition. Whatever they send until their page has heard of it is stale. */
export function put(slot: PlayerSlot, { position, yaw }: Place): void {
  slot.spawnCommand = {
    sequence: slot.spawnCommand.sequence + 1,
    position,
    yaw: yaw ?? null,
    quiet: slot.status === 'synced',
  }
  slot.position = position ?? slot.position
  slot.yaw = yaw ?? slot.yaw
  slot.from = null
  slot.allowance = { metres: SLACK_METRES, ceiling: null }
}

/** Sends a player through a transition. They are out of play until they report that it has ended. */
export function summon(slot: PlayerSlot, place: Place): void {
  slot.status = 'loading'
  slot.failed = false
  put(slot, place)
  if (slot.isBot) slot.status = 'synced'
}

/** Takes a page's report, and says whether it has made the player ready. */
export function report(slot: PlayerSlot, sequence: number, outcome: 'synced' | 'failed'): boolean {
  if (sequence !== slot.spawnCommand.sequence || slot.status === 'synced' || !slot.connected) return false
  slot.failed = outcome === 'failed'
  if (!slot.failed) slot.status = 'synced'
  return !slot.failed
}

/**
 * Play waits for everyone, dropped players too, except those whose load has failed. Once `overdue` it waits only for
 * a first person, since a match of bots alone helps nobody.
 */
export function verdictOn(slots: readonly PlayerSlot[], overdue: boolean): 'wait' | 'go' | 'give up' {
  const hopeful = slots.filter(({ isBot, failed }) => !isBot && !failed)
  const synced = hopeful.filter(({ status }) => status === 'synced')
  if (hopeful.length === 0) return 'give up'
  return synced.length === hopeful.length || (overdue && synced.length > 0) ? 'go' : 'wait'
}
