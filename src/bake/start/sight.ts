import { DoubleSide, Ray, Vector3 } from 'three'
import type { Vec3 } from '../../format/space.ts'
import { bvhOf } from '../mesh/bvh.ts'
import type { Geometry } from '../mesh/geometry.ts'

/** How much there is to see from a place, and which way most of it is. */
export interface Sight {
  amount: number
  yaw: number
}

/** A triangle that a ray has met. */
interface Seen {
  colour: number
  worth: number
}

const EYE = 1.6
const BEARINGS = 24
/** Radians above the horizon. */
const ELEVATIONS = [-0.12, 0.02, 0.14, 0.3, 0.55]
/** What is nearer fills the view and shows little. What is farther is small. */
const WELL_SEEN = { from: 6, to: 50 }
/** The backs of faces are all that one sees from inside a wall. They count for this much where they are drawn at all. */
const BACK_WORTH = 0.1
/** The bearings to each side that are in view. */
const IN_VIEW = 3
/** The metres that must be free ahead, and behind for a camera that follows. */
const FREE = { ahead: 6, behind: 4 }

const yawOf = (bearing: number): number => (2 * Math.PI * bearing) / BEARINGS
const directionOf = (bearing: number, elevation: number): Vector3 =>
  new Vector3().setFromSphericalCoords(1, Math.PI / 2 - elevation, yawOf(bearing) + Math.PI)

/** Things of several colours are more to see than as many of one, such as the facets of a cliff. */
function amountOf(all: readonly Seen[]): number {
  const byColour = new Map<number, number>()
  for (const { colour, worth } of all) byColour.set(colour, (byColour.get(colour) ?? 0) + worth)
  return [...byColour.values()].reduce((sum, worth) => sum + Math.sqrt(worth), 0) ** 2
}

/** Counts the different triangles of a painted mesh that rays meet: so detail counts, and a bare wall or the sky does not. */
export function createSightMeter(painted: Geometry): (feet: Vec3) => Sight {
  const tree = bvhOf(painted)
  const { _SURFACE: surfaces, COLOR_0: colours } = painted.attributes
  const colourAt = (vertex: number): number =>
    colours.values
      .subarray(vertex * 4, vertex * 4 + 3)
      .reduce((key, value) => key * 5 + Math.round(Math.sqrt(value) * 4), 0)

  return ([x, y, z]) => {
    const eye = new Vector3(x, y + EYE, z)
    const faces = new Set<number | null | undefined>()
    function seenAlong(direction: Vector3): Seen[] {
      const hit = tree.raycastFirst(new Ray(eye, direction), DoubleSide)
      if (!hit?.face || faces.has(hit.faceIndex)) return []
      faces.add(hit.faceIndex)
      const { distance, face } = hit
      const side = face.normal.dot(direction) < 0 ? 1 : BACK_WORTH * Math.round(surfaces.values[face.a * 4 + 3])
      return [
        {
          colour: colourAt(face.a),
          worth: side * Math.min(1, (distance / WELL_SEEN.from) ** 2, WELL_SEEN.to / distance),
        },
      ]
    }
    const bearings = Array.from({ length: BEARINGS }, (_, bearing) => ({
      seen: ELEVATIONS.flatMap((elevation) => seenAlong(directionOf(bearing, elevation))),
      free: tree.raycastFirst(new Ray(eye, directionOf(bearing, 0)), DoubleSide, 0, FREE.ahead)?.distance ?? Infinity,
    }))
    const at = (bearing: number): (typeof bearings)[0] => bearings[(bearing + BEARINGS) % BEARINGS]
    const views = bearings.map(({ free }, bearing) => {
      const inView = Array.from({ length: 2 * IN_VIEW + 1 }, (_, i) => i - IN_VIEW).flatMap((off) =>
        at(bearing + off).seen.map(({ colour, worth }) => ({
          colour,
          worth: worth * (1 - Math.abs(off) / (2 * IN_VIEW)),
        })),
      )
      const room = Math.min(1, free / FREE.ahead) * Math.min(1, at(bearing + BEARINGS / 2).free / FREE.behind)
      // The little that is added lets the room decide where there is nothing to see.
      return (amountOf(inView) + 0.01) * room
    })
    return { amount: amountOf(bearings.flatMap(({ seen }) => seen)), yaw: yawOf(views.indexOf(Math.max(...views))) }
  }
}
