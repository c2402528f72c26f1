import { DoubleSide, Ray, Vector3 } from 'three'
import type { Vec3 } from '../../format/space.ts'
import { bvhOf } from '../mesh/bvh.ts'
import type { Geometry } from '../mesh/geometry.ts'

/** How much there is to see from a place, and which way most of it is. */
export interface Sight {
  amount: number
  yaw: number
}

const EYE = 1.6
const BEARINGS = 24
/** Radians above the horizon. */
const ELEVATIONS = [-0.12, 0.02, 0.14, 0.3, 0.55]
/** What is nearer fills the view and shows little. What is farther is small. */
const WELL_SEEN = { from: 6, to: 50 }
/** The bearings to each side that are in view. */
const IN_VIEW = 3
/** The metres that must be free ahead, and behind for a camera that follows. */
const FREE = { ahead: 6, behind: 4 }

const yawOf = (bearing: number): number => (2 * Math.PI * bearing) / BEARINGS
const directionOf = (bearing: number, elevation: number): Vector3 =>
  new Vector3().setFromSphericalCoords(1, Math.PI / 2 - elevation, yawOf(bearing) + Math.PI)

/**
 * Counts the different triangles of a painted mesh that rays meet: so detail counts, and a bare wall or the sky does not.
 * Nor does the back of a face that has one side, which is all that one sees from inside a wall.
 */
export function createSightMeter(painted: Geometry): (feet: Vec3) => Sight {
  const tree = bvhOf(painted)
  const surfaces = painted.attributes._SURFACE.values

  return ([x, y, z]) => {
    const eye = new Vector3(x, y + EYE, z)
    const seen = new Set<number | null | undefined>()
    function amountAlong(direction: Vector3): number {
      const hit = tree.raycastFirst(new Ray(eye, direction), DoubleSide)
      if (!hit?.face || seen.has(hit.faceIndex)) return 0
      seen.add(hit.faceIndex)
      const isDrawn = hit.face.normal.dot(direction) < 0 || surfaces[hit.face.a * 4 + 3] > 0.5
      return isDrawn ? Math.min(1, (hit.distance / WELL_SEEN.from) ** 2, WELL_SEEN.to / hit.distance) : 0
    }
    const bearings = Array.from({ length: BEARINGS }, (_, bearing) => ({
      amount: ELEVATIONS.reduce((sum, elevation) => sum + amountAlong(directionOf(bearing, elevation)), 0),
      free: tree.raycastFirst(new Ray(eye, directionOf(bearing, 0)), DoubleSide)?.distance ?? Infinity,
    }))
    const at = (bearing: number): (typeof bearings)[0] => bearings[(bearing + BEARINGS) % BEARINGS]
    const views = bearings.map(({ free }, bearing) => {
      // The little that it begins with lets free space decide where there is nothing to see.
      let amount = 0.01
      for (let off = -IN_VIEW; off <= IN_VIEW; off++)
        amount += at(bearing + off).amount * (1 - Math.abs(off) / (2 * IN_VIEW))
      return amount * Math.min(1, free / FREE.ahead) * Math.min(1, at(bearing + BEARINGS / 2).free / FREE.behind)
    })
    const amount = bearings.reduce((sum, bearing) => sum + bearing.amount, 0)
    return { amount, yaw: yawOf(views.indexOf(Math.max(...views))) }
  }
}
