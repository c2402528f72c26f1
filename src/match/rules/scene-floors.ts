// A mode's scene is not in the navmesh. The bounds of its solids tell where it may be the floor.
import { type Box, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'

/** Metres by which feet may miss a floor, and up to which a place above a solid is over it. */
const SLACK = 0.3
const HEADROOM = 2
/** A line is tried at these shares of its length. */
const SAMPLES = [0.25, 0.5, 0.75]

const solidsAt = (solids: readonly Box[], place: Vec3): Box[] =>
  solids.filter((solid) => distanceXZ(solid, pointBox(place)) <= SLACK)

/** Whether a place is within the bounds of a solid, as on a ramp, or a little above them. */
export const isOverScene = (solids: readonly Box[], place: Vec3): boolean =>
  solidsAt(solids, place).some(({ min, max }) => place[1] >= min[1] - SLACK && place[1] <= max[1] + HEADROOM)

/** Whether most of a straight line lies on top of solids, as on a platform or a bridge. */
export function runsOverScene(solids: readonly Box[], from: Vec3, to: Vec3): boolean {
  return SAMPLES.every((share) => {
    const place = from.map((value, axis) => value + (to[axis] - value) * share) as Vec3
    return solidsAt(solids, place).some(({ max }) => Math.abs(place[1] - max[1]) <= SLACK)
  })
}
