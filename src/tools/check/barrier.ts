// Finds what parts a file's ground from that which the player reaches.
import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import type { Ground } from '../../bake/navmesh/grounds.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import type { AgentSize } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { boxDistance, distance, grow, minus, pointBox, type Vec3 } from '../../format/space.ts'
import type { CheckContext } from './finding.ts'
import { advanced, dot, endOfFloor, type FloorEdge, turned } from './floor-edges.ts'
import { edgesOf } from './ground-map.ts'
import { highestLedge } from './jumps.ts'
import type { Reach } from './reach.ts'
import { DOWN, type Terrain } from './terrain.ts'

/** Where the two come nearest. */
interface NearestEdges {
  zone: LinkedZone
  from: FloorEdge
  to: Vec3
  metres: number
}

export interface Barrier {
  /** The zone behind it, and a place there. */
  zone: LinkedZone
  position: Vec3
  /** The id of the zone before it. */
  from?: string
  /** Such as `a gap of 7.5 m`. */
  what: string
  object?: string
}

/** Reached ground is looked for within each of these metres in turn. */
const SEARCHES = [32, 256]
const MOST_EDGES = 500

async function approachesTo(
  zone: LinkedZone,
  shut: ReadonlySet<Ground>,
  within: number,
  { groundMap }: CheckContext,
  reach: Reach,
): Promise<NearestEdges[]> {
  const box = navmeshAreaOf(zone)
  const area = await (await groundMap()).read(grow(box, within))
  const inside = area.polygonsIn(box).flatMap((polygon) => (shut.has(polygon.ground) ? edgesOf(polygon) : []))
  const outside = inside.length > 0 ? area.polygonsIn(grow(box, within)).filter(({ ground }) => reach.has(ground)) : []
  const { nearest } = createBoxTree(outside.flatMap(edgesOf), ({ position }) => pointBox(position), boxDistance)
  const stride = Math.ceil(inside.length / MOST_EDGES)
  return inside.flatMap(({ position: to }, i) => {
    const from = i % stride === 0 ? nearest(pointBox(to)) : undefined
    return from ? [{ zone, from, to, metres: distance(from.position, to) }] : []
  })
}

/** Of the nearest, the one in their middle. */
function nearestOf(approaches: readonly NearestEdges[]): NearestEdges {
  const least = approaches.reduce((most, { metres }) => Math.min(most, metres), Infinity)
  const near = approaches.filter(({ metres }) => metres < least + 0.2)
  return near.sort((a, b) => a.to[0] + a.to[2] - b.to[0] - b.to[2])[near.length >> 1]
}

function describe(
  { zone, from, to }: NearestEdges,
  terrain: Terrain,
  agent: AgentSize,
  { zones, solidObjectAt }: CheckContext,
): Pick<Barrier, 'what' | 'object'> {
  const [x, rise, z] = minus(to, from.position)
  const metres = Math.hypot(x, z)
  const straight: Vec3 = metres > 0.01 ? [x / metres, 0, z / metres] : from.outwards
  const direction = dot(straight, from.outwards) > 0.8 ? from.outwards : straight
  const waist = from.position.with(1, Math.max(to[1], from.position[1]) + agent.height / 2) as Vec3
  const wall = terrain.cast(waist, straight, metres)
  if (wall) {
    const object = solidObjectAt(zones.get(wall.zone) ?? zone, advanced(waist, straight, wall.distance))
    return { what: `a wall${object ? ` ("${object}")` : ''}`, object }
  }
  const ends = [
    endOfFloor(terrain, from.position, direction, 1),
    endOfFloor(terrain, to, turned(direction, Math.PI), 1),
  ]
  const gap = dot(minus(ends[1], ends[0]), direction)
  if (rise > highestLedge(agent)) return { what: `a rise of ${(ends[1][1] - ends[0][1]).toFixed(1)} m` }
  return { what: gap > 2 * agent.radius ? `a gap of ${gap.toFixed(1)} m` : 'a way that is too narrow or too low' }
}

/** Null if no reached ground is anywhere near. */
export async function barrierBefore(
  zones: readonly LinkedZone[],
  shut: ReadonlySet<Ground>,
  context: CheckContext,
  reach: Reach,
): Promise<Barrier | null> {
  for (const within of SEARCHES) {
    const found: NearestEdges[] = []
    for (const zone of zones) {
      const approaches = await approachesTo(zone, shut, within, context, reach)
      if (approaches.length > 0) found.push(nearestOf(approaches))
    }
    if (found.length === 0) continue
    const approach = nearestOf(found)
    const { zone, from, to, metres } = approach
    const terrain = await context.readTerrain(context.zonesWithin(pointBox(to), metres + 1))
    const { agent } = (await context.groundMap()).shape
    const below = terrain.cast(from.position.with(1, from.position[1] + agent.stepHeight) as Vec3, DOWN, agent.height)
    return { zone, position: to, from: below?.zone, ...describe(approach, terrain, agent, context) }
  }
  return null
}
