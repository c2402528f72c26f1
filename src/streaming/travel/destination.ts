import type { Start } from '../../format/manifest.ts'
import { type Box, type Vec3, wrapAngle } from '../../format/space.ts'

/** How a travel ended: `superseded` if a later one won, or the world was closed. */
export type TravelResult = 'arrived' | 'superseded'

/** Which way someone looks, in radians. `yaw` turns about Y, and 0 faces -Z. `pitch` is above 0 for a look upwards. */
export interface Direction {
  yaw: number
  pitch: number
}

/** Where a travel ends. */
export interface Destination extends Partial<Start> {
  position: Vec3
  /** The height is meant as it is. Otherwise a place in the air means the ground below it. */
  isExact?: boolean
  /** What the app asked for, which overrules `yaw`. */
  direction?: Partial<Direction>
  /** The path that led there, and the bounds of the exit that was taken. */
  through?: { path: string; bounds: Box }
}

/** A zone, a place, a start from the bake, or with null the world's own start. */
export type Goal = string | Vec3 | Destination | null

export interface TravelSettings {
  /** The URL of the manifest of the world to go to. Default: the current one. */
  url?: string
  /** A start, a rescue or a respawn within one world: no transition is shown. */
  quiet?: boolean
  direction?: Partial<Direction>
}

/** What a travel moves: the primary observer. */
export interface Traveller {
  /** It has no position until the world starts it, like the player. */
  spawns?: boolean
  position(): Vec3 | null
  place(destination: Destination): void
}

export function checkPlace(place: Vec3): void {
  if (place.length !== 3 || !place.every(Number.isFinite)) {
    throw new Error(`Cannot travel to [${place}]: a place is three finite numbers.`)
  }
}

/** Brings the angles that are given into their ranges. */
export function checkedDirection(given: Partial<Direction>): Partial<Direction> {
  for (const [name, angle] of Object.entries(given)) {
    if (!Number.isFinite(angle)) throw new Error(`Cannot travel with a ${name} of ${angle}: it is a number of radians.`)
  }
  const direction = { ...given }
  if (given.yaw !== undefined) direction.yaw = wrapAngle(given.yaw)
  if (given.pitch !== undefined) direction.pitch = Math.max(-Math.PI / 2, Math.min(given.pitch, Math.PI / 2))
  return direction
}

/** A goal as the `travel` event names it. */
export function nameOf(goal: Goal): string | Vec3 | null {
  if (goal === null || typeof goal === 'string' || Array.isArray(goal)) return goal
  return goal.zone ?? goal.position
}
