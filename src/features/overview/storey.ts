import { Vector3 } from 'three'
import { DOWN, isFloor, type SurfacePoint, type Surfaces, UP } from '../pointing/surfaces.ts'

/** Heights at one place of the map. */
export interface Storey {
  floor: number
  /** Where to cut, to look in. Null in the open, where a cut would only slice the hills. */
  cut: number | null
}

/** Metres above the floor. What is lower than `least` is furniture, and a cut at `most` leaves doors their lintels. */
const CUT = { least: 1.6, most: 2.3, belowCeiling: 0.15 }
/** Metres within which floors and roofs are looked for, and walls. */
const REACH = { vertical: 200, sideways: 30 }
const SIDES = Array.from({ length: 6 }, (_, i) => new Vector3().setFromCylindricalCoords(1, i * (Math.PI / 3) + 0.2, 0))

const heightOf = ({ point }: SurfacePoint): number => point.y

/** Tells a room under a pitched roof from the ground under a tree. */
function hasWallsAround(surfaces: Surfaces, head: Vector3): boolean {
  const walls = SIDES.filter((side) => {
    const [first] = surfaces.along(head, side, REACH.sideways)
    return first && Math.abs(first.normal.y) < 0.2
  })
  return walls.length > SIDES.length / 2
}

/** The storey that is nearest in height to a place. Null if nothing is drawn above or below that. */
export function storeyAt(surfaces: Surfaces, place: Vector3): Storey | null {
  const fromAbove = surfaces.along(place.clone().addScaledVector(UP, REACH.vertical), DOWN, 2 * REACH.vertical)
  const floors = fromAbove.filter(isFloor).map(heightOf)
  const [floor] = floors.sort((a, b) => Math.abs(a - place.y) - Math.abs(b - place.y))
  if (floor === undefined) return null
  const head = place.clone().setY(floor + CUT.least)
  // A ceiling may have no top, and a roof no underside.
  const overhead = [...surfaces.along(head, UP, REACH.vertical), ...fromAbove.filter((each) => heightOf(each) > head.y)]
  if (overhead.length === 0) return { floor, cut: null }
  const isIndoors = overhead.some(({ normal }) => Math.abs(normal.y) > 0.999) || hasWallsAround(surfaces, head)
  const ceiling = Math.min(...overhead.map(heightOf))
  return { floor, cut: isIndoors ? Math.min(floor + CUT.most, ceiling - CUT.belowCeiling) : null }
}

/** Eighths of a full turn, the least first. */
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4]
/** Metres. */
const ROOM_AHEAD = 2.5

/** The yaw nearest to a given one at which someone who stands at a place does not stare at a wall. */
export function yawWithRoom(surfaces: Surfaces, feet: Vector3, yaw: number): number {
  const head = feet.clone().addScaledVector(UP, CUT.least)
  const hasRoom = (each: number): boolean =>
    surfaces.along(head, new Vector3().setFromCylindricalCoords(1, each + Math.PI, 0), ROOM_AHEAD).length === 0
  return TURNS.map((eighths) => yaw + (eighths * Math.PI) / 4).find(hasRoom) ?? yaw
}
