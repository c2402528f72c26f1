// Decides what each addressable object is to the navmesh.
import type { AgentSize } from '../../format/body.ts'
import { type Box, boxOfPoints, distanceXZ, widthOf } from '../../format/space.ts'
import type { Solid } from './solids.ts'
import { boundsOfTriangle, type SolidPart, slopeOf, steepestRise } from './tile-triangles.ts'

/** Triangles that are walls and floors. With `restsOn`, its floors are there only while that switch is on. */
export interface Structure {
  corners: number[]
  restsOn?: string
}

/** Triangles that close the ground around them while a switch is on. */
export interface Obstacle {
  corners: number[]
  id: string
}

export interface TileGeometry {
  structures: Structure[]
  obstacles: Obstacle[]
}

/** Square metres of a solid that face upwards: in all, below head height, and within a step of its bottom. */
interface TopAreas {
  all: number
  low: number
  underfoot: number
  height: number
  width: number
}

/** With this much of one of those, it is there to be walked on. */
const FLOOR_AREAS = { all: 30, low: 4, underfoot: 0.25 }
/** A low object that is this many metres deep is a stair, if there is a lower one within as many metres of it. */
const TREAD = 0.15
/** Recast has 62 kinds of area. The other objects in a tile count as static. */
const MOST = { obstacles: 20, floors: 10 }

const knownAreas = new WeakMap<Solid, TopAreas>()

function topAreasOf(solid: Solid, agent: AgentSize): TopAreas {
  const known = knownAreas.get(solid)
  if (known) return known
  const { indices, attributes } = solid.geometry
  const corners = Array.from(indices).flatMap((vertex) => [
    ...attributes.POSITION.values.subarray(vertex * 3, vertex * 3 + 3),
  ])
  const bounds = boxOfPoints(corners)
  const areas = { all: 0, low: 0, underfoot: 0, height: bounds.max[1] - bounds.min[1], width: widthOf(bounds) }
  for (let at = 0; at < corners.length; at += 9) {
    const { area, rise } = slopeOf(corners, at)
    if (!(area > 0 && rise <= steepestRise(agent.maxSlope))) continue
    const above = boundsOfTriangle(corners, at).min[1] - bounds.min[1]
    areas.all += area / 2
    if (above < agent.height) areas.low += area / 2
    if (above <= agent.stepHeight) areas.underfoot += area / 2
  }
  knownAreas.set(solid, areas)
  return areas
}

function hasStairBelow(part: SolidPart, all: readonly SolidPart[], agent: AgentSize): boolean {
  const bounds: Box = boxOfPoints(part.corners)
  return all.some(({ corners }) => {
    for (let at = 0; corners !== part.corners && at < corners.length; at += 9) {
      const drop = bounds.max[1] - corners[at + 1]
      if (drop < 0.02 || drop > agent.stepHeight) continue
      const { area, rise } = slopeOf(corners, at)
      if (area > 0 && rise < 0.2 && distanceXZ(bounds, boundsOfTriangle(corners, at)) <= TREAD) return true
    }
    return false
  })
}

/** A bridge or a stair is a floor, and a door or a crate is an obstacle. */
function isFloor(part: SolidPart, all: readonly SolidPart[], agent: AgentSize): boolean {
  const areas = topAreasOf(part.solid, agent)
  if (areas.all >= FLOOR_AREAS.all || areas.low >= FLOOR_AREAS.low || areas.underfoot >= FLOOR_AREAS.underfoot)
    return true
  return areas.height <= agent.stepHeight || (areas.low / areas.width >= TREAD && hasStairBelow(part, all, agent))
}

/** The faces that are high enough for the ground under an obstacle to stay a floor too. */
function highFloorsOf({ corners }: SolidPart, agent: AgentSize): number[] {
  const lowest = boxOfPoints(corners).min[1] + agent.height + agent.stepHeight
  const high: number[] = []
  for (let at = 0; at < corners.length; at += 9) {
    if (boundsOfTriangle(corners, at).min[1] >= lowest) high.push(...corners.slice(at, at + 9))
  }
  return high
}

/** What is most like a door comes first: tall, and narrow for its height. */
function byLikenessToDoor(agent: AgentSize): (a: SolidPart, b: SolidPart) => number {
  const rankOf = ({ solid }: SolidPart): number => {
    const { height, width } = topAreasOf(solid, agent)
    return Math.abs(Math.log(height / (1.2 * agent.height))) + Math.abs(Math.log(width / agent.height)) / 2
  }
  return (a, b) => rankOf(a) - rankOf(b)
}

export function assignRoles(parts: readonly SolidPart[], agent: AgentSize): TileGeometry {
  const geometry: TileGeometry = { structures: parts.filter(({ solid }) => !solid.switch), obstacles: [] }
  let floors = 0
  for (const part of parts.filter(({ solid }) => solid.switch).sort(byLikenessToDoor(agent))) {
    const { corners } = part
    const { id, object } = part.solid.switch as NonNullable<Solid['switch']>
    const canBeWalkedOn = isFloor(part, parts, agent)
    if (!canBeWalkedOn && geometry.obstacles.length < MOST.obstacles) {
      geometry.obstacles.push({ corners, id })
      if (!object.isHidden) geometry.structures.push({ corners: highFloorsOf(part, agent) })
    } else if (canBeWalkedOn && floors < MOST.floors) {
      floors++
      geometry.structures.push({ corners, restsOn: id })
    } else if (!object.isHidden) {
      geometry.structures.push({ corners })
    }
  }
  return geometry
}
