import { type Box, boxDistance, distance, pointBox, type Vec3 } from '../../format/space.ts'
import type { PlayerSlot } from './player-slot.ts'

/** A path's exit, and where it comes out. */
export interface PathExit {
  bounds: Box
  to: Vec3
}

/** A page settles its player on the ground near where it was told, so this much is allowed at once. */
export const SLACK_METRES = 1.5
/** Unspent distance is kept for this long, so that moves which a stalled line delivers together still pass. */
const SAVED_SECONDS = 2

export function earn({ allowance }: PlayerSlot, topSpeed: number, seconds: number): void {
  if (seconds > 0) allowance.metres = Math.min(topSpeed * SAVED_SECONDS, allowance.metres + topSpeed * seconds)
}

/**
 * Whether a player can have got to `to`; if so, the distance is spent. Falling is free, and so is going back up to a
 * height already reached, which is what the fall catcher does.
 */
export function spend({ position, allowance }: PlayerSlot, to: Vec3, doors: readonly PathExit[]): boolean {
  if (!position) return true
  const climb = Math.max(0, to[1] - (allowance.ceiling ?? Infinity))
  const walked = Math.max(Math.hypot(to[0] - position[0], to[2] - position[2]), climb)
  const cost =
    walked <= allowance.metres
      ? walked
      : Math.min(...doors.map((door) => boxDistance(pointBox(position), door.bounds) + distance(door.to, to)))
  if (cost > allowance.metres) return false
  allowance.metres -= cost
  allowance.ceiling = Math.max(allowance.ceiling ?? -Infinity, to[1])
  return true
}

/** Moves a player, who faces the way they went. */
export function step(slot: PlayerSlot, to: Vec3, time: number): void {
  const [x, z] = slot.position ? [to[0] - slot.position[0], to[2] - slot.position[2]] : [0, 0]
  if (Math.hypot(x, z) > 0.01) slot.yaw = Math.atan2(-x, -z)
  Object.assign(slot, { position: to, time })
}

/** The place `metres` along the way to `to`. */
export function towards(from: Vec3, to: Vec3, metres: number): Vec3 {
  const share = Math.min(1, metres / (distance(from, to) || 1))
  return from.map((value, axis) => value + (to[axis] - value) * share) as Vec3
}
