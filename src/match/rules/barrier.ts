import type { Vec3 } from '../../format/space.ts'
import { SLACK_METRES } from './moves.ts'
import type { Seat } from './player-slot.ts'

export interface Place {
  position: Vec3 | null
  yaw?: number | null
}

/** Moves a player with no transition. Whatever they send until their page has heard of it is stale. */
export function put(seat: Seat, { position, yaw }: Place): void {
  seat.order = { ticket: seat.order.ticket + 1, position, yaw: yaw ?? null, quiet: seat.status === 'synced' }
  seat.position = position ?? seat.position
  seat.yaw = yaw ?? seat.yaw
  seat.from = null
  seat.allowance = { metres: SLACK_METRES, ceiling: null }
}

/** Sends a player through a transition. They are out of play until they report that it has ended. */
export function summon(seat: Seat, place: Place): void {
  seat.status = 'loading'
  seat.failed = false
  put(seat, place)
  if (seat.isBot) seat.status = 'synced'
}

/** Takes a page's report, and says whether it has made the player ready. */
export function report(seat: Seat, ticket: number, outcome: 'synced' | 'failed'): boolean {
  if (ticket !== seat.order.ticket || seat.status === 'synced' || !seat.connected) return false
  seat.failed = outcome === 'failed'
  if (!seat.failed) seat.status = 'synced'
  return !seat.failed
}

/**
 * Play waits for everyone, dropped players too, except those whose load has failed. Once `overdue` it waits only for
 * a first person, since a match of bots alone helps nobody.
 */
export function verdictOn(seats: readonly Seat[], overdue: boolean): 'wait' | 'go' | 'give up' {
  const hopeful = seats.filter(({ isBot, failed }) => !isBot && !failed)
  const synced = hopeful.filter(({ status }) => status === 'synced')
  if (hopeful.length === 0) return 'give up'
  return synced.length === hopeful.length || (overdue && synced.length > 0) ? 'go' : 'wait'
}
