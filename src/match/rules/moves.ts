import { type Box, boxDistance, distance, pointBox, type Vec3 } from '../../format/space.ts'
import type { MoveBudget, PlayerSlot } from './player-slot.ts'

/** A path's exit trigger, and the position to which it teleports a player. */
export interface ExitJump {
  bounds: Box
  to: Vec3
}

/** A page settles its player on the ground near their spawn, so this much movement is allowed at once. */
const SPAWN_SLACK_METRES = 1.5
/** Unused distance is kept for this long, so that moves which a stalled connection delivers together still pass. */
const SAVED_SECONDS = 2
/** A shorter move does not turn the player. */
const MIN_TURNING_METRES = 0.01

export const initialMoveBudget = (): MoveBudget => ({ metres: SPAWN_SLACK_METRES, highestY: null })

export function refillMoveBudget(budget: MoveBudget, topSpeed: number, seconds: number): void {
  // A top speed of Infinity times 0 seconds would be NaN.
  if (seconds > 0) budget.metres = Math.min(topSpeed * SAVED_SECONDS, budget.metres + topSpeed * seconds)
}

/**
 * The metres that a move takes: directly if the budget allows that, and otherwise by the best path. Falling is free,
 * and so is going back up to a height already reached, which is what the fall catcher does.
 */
function costOfMove(from: Vec3, to: Vec3, budget: MoveBudget, exits: readonly ExitJump[]): number {
  const climb = Math.max(0, to[1] - (budget.highestY ?? Infinity))
  const direct = Math.max(Math.hypot(to[0] - from[0], to[2] - from[2]), climb)
  if (direct <= budget.metres) return direct
  return Math.min(...exits.map((exit) => boxDistance(pointBox(from), exit.bounds) + distance(exit.to, to)))
}

/** Takes the cost of a move out of the player's budget. Returns false, and takes nothing, if the budget is too small. */
export function tryChargeMove({ position, moveBudget }: PlayerSlot, to: Vec3, exits: readonly ExitJump[]): boolean {
  if (!position) return true
  const cost = costOfMove(position, to, moveBudget, exits)
  if (cost > moveBudget.metres) return false
  moveBudget.metres -= cost
  moveBudget.highestY = Math.max(moveBudget.highestY ?? -Infinity, to[1])
  return true
}

/** Moves a player, and turns them to face the way they went. */
export function applyMove(slot: PlayerSlot, to: Vec3, time: number): void {
  if (slot.position) {
    const x = to[0] - slot.position[0]
    const z = to[2] - slot.position[2]
    if (Math.hypot(x, z) > MIN_TURNING_METRES) slot.yaw = Math.atan2(-x, -z)
  }
  slot.position = to
  slot.time = time
}

/** The point `metres` along the way to `to`, and no farther than `to`. */
export function moveTowards(from: Vec3, to: Vec3, metres: number): Vec3 {
  const share = Math.min(1, metres / (distance(from, to) || 1))
  return from.map((value, axis) => value + (to[axis] - value) * share) as Vec3
}
