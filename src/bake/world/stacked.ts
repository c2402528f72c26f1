import { type Box, centreOf, pointBox, union } from '../../format/space.ts'

/** Whether zones lie above one another for farther than the horizon, and farther than they lie behind one another. */
export function areStacked(zones: readonly { bounds: Box }[], horizon: number): boolean {
  const { min, max } = union(zones.map(({ bounds }) => pointBox(centreOf(bounds))))
  const [width, height, depth] = max.map((value, axis) => value - min[axis])
  return height > horizon && height > Math.min(width, depth)
}
