import { Vector3 } from 'three'
import type { Navigation, Vec3 } from '../../world/api/index.ts'
import { type Surfaces, UP } from './surfaces.ts'

/** What to ask of `goTo`, and where that walk would end. */
export interface WalkGoal {
  to: Vec3
  nearest: boolean
  end: Vector3
}

/** Nearer than this many metres, no wall fits between a place and its ground. */
const SAME_PLACE = 0.3

/** The navmesh's nearest ground may be in the next room, or under a roof that was clicked. */
function isOnSameSide(surfaces: Surfaces, place: Vector3, end: Vector3): boolean {
  return place.distanceTo(end) < SAME_PLACE || surfaces.isClearBetween(place.clone().add(UP), end.clone().add(UP))
}

/** The navmesh's own ground for a place, which is quick to find. There may be no way to it. */
export async function groundGoal(navigation: Navigation, surfaces: Surfaces, place: Vector3): Promise<WalkGoal | null> {
  const to = place.toArray()
  const ground = await navigation.nearestGround(to)
  const end = ground && new Vector3(...ground)
  return end && isOnSameSide(surfaces, place, end) ? { to, nearest: false, end } : null
}

/** Ground that can be reached at or beside a place, as beside a table. `eye` is where the place was seen from. */
export async function reachableGoal(
  navigation: Navigation,
  surfaces: Surfaces,
  { from, place, eye }: { from: Vec3; place: Vector3; eye: Vector3 },
): Promise<WalkGoal | null> {
  // From a shelf, the nearest ground is often behind the wall. That of a place a metre nearer is in front of it.
  const nearer = eye.clone().sub(place).setY(0).clampLength(0, 1).add(place)
  for (const to of [place.toArray(), nearer.toArray()]) {
    const last = (await navigation.findRoute(from, to, { nearest: true }))?.at(-1)
    const end = last && new Vector3(...last)
    if (end && isOnSameSide(surfaces, place, end)) return { to, nearest: true, end }
  }
  return null
}
