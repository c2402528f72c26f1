// An observer of a 2D world is a line and not a point: an orthographic camera sees the same from any distance.
import type { ZoneEntry } from '../../format/manifest.ts'
import { distanceAlong, pointBox, type Vec3 } from '../../format/space.ts'

/** A camera that looks down by more than this, as an isometric one does, sees a map and not a wall. */
const LOOKING_DOWN = 0.3

/** The axis that a 2D observer ignores, given the unit vector that it looks along. */
export function flatAxisOf([x, y, z]: Vec3): number {
  if (Math.abs(y) > LOOKING_DOWN) return 1
  return Math.abs(x) > Math.abs(z) ? 0 : 2
}

/** Where the line from `position` along `direction` meets the plane of the world, which `start` lies in. */
export function onPlane(position: Vec3, direction: Vec3, start: Vec3): Vec3 {
  const axis = flatAxisOf(direction)
  const along = (start[axis] - position[axis]) / direction[axis]
  return position.map((value, i) => value + along * direction[i]) as Vec3
}

/** The zones whose triggers lie on the line through `position` along `axis`, such as the layers of a level. */
export const zonesOnLine = (zones: Iterable<ZoneEntry>, position: Vec3, axis: number): ZoneEntry[] =>
  [...zones].filter(({ triggerBounds }) =>
    [0, 1, 2].every((each) => each === axis || distanceAlong(pointBox(position), triggerBounds, each) === 0),
  )
