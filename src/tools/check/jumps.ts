// What the built-in player gets over that no route does: gaps, ledges, low walls and drops.
import type { Ground } from '../../bake/navmesh/grounds.ts'
import type { AgentSize } from '../../format/body.ts'
import { type Box, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import { advanced, compass, type FloorEdge, turned } from './floor-edges.ts'
import type { GroundArea } from './ground-map.ts'
import { type Terrain, UP } from './terrain.ts'

/** The player's defaults, in metres and seconds. */
const JUMP = { height: 1.2, speed: 8, gravity: 22 }
const DEEPEST_DROP = 100
/** The metres from a take-off at which ground is looked for. Only a long fall or a slide gets to the far ones. */
const NEAR_LANDINGS = Array.from({ length: 14 }, (_, i) => (i + 1) / 2)
const LANDINGS = [...NEAR_LANDINGS, 8, 9, 10, 12, 14, 17, 20, 24, 28, 32]
export const FARTHEST_LANDING = LANDINGS[LANDINGS.length - 1]
/** The search over floors that have no navmesh ends after so many jumps. */
const MOST_NARROW_JUMPS = 4000
const ALL_WAYS = compass(16)

/** The highest ledge that can be jumped onto. */
export const highestLedge = ({ stepHeight }: AgentSize): number => JUMP.height + stepHeight

/** The widest gap that a running jump clears, onto a floor that is `rise` metres higher. */
export function longestJump(rise: number, agent: AgentSize): number {
  const secondsToFall = (metres: number): number => Math.sqrt((2 * metres) / JUMP.gravity)
  return JUMP.speed * (secondsToFall(JUMP.height) + secondsToFall(highestLedge(agent) - rise))
}

/** Both ends are on the navmesh, which keeps clear of edges. A bank that is too steep to walk is slid down. */
const isInRange = (metres: number, rise: number, agent: AgentSize): boolean =>
  rise <= highestLedge(agent) &&
  rise >= -DEEPEST_DROP &&
  metres <= Math.max(longestJump(rise, agent) + 2 * agent.radius, -rise)

const waysOff = ({ outwards }: FloorEdge): Vec3[] => [outwards, turned(outwards, 0.8), turned(outwards, -0.8)]

/** Whether a body has room to go up, across and down: just over the higher floor, or at the top of a jump. */
export function hasRoom(terrain: Terrain, from: Vec3, to: Vec3, agent: AgentSize): boolean {
  const { radius, height, stepHeight } = agent
  const metres = Math.hypot(to[0] - from[0], to[2] - from[2])
  const across: Vec3 = [(to[0] - from[0]) / metres, 0, (to[2] - from[2]) / metres]
  const side = turned(across, Math.PI / 2)
  const body = height - stepHeight
  function isClearAt(knees: number): boolean {
    const isBlocked = ([share, aside]: number[]): boolean =>
      terrain.cast(advanced([from[0], knees + share * body, from[2]], side, aside * radius), across, metres) !== null
    const rays = [0, 0.3, 0.6, 0.9].flatMap((share) => [0, -0.8, 0.8].map((aside) => [share, aside]))
    if (rays.some(isBlocked)) return false
    const isCovered = ([x, y, z]: Vec3): boolean =>
      terrain.cast([x, y + stepHeight, z], UP, Math.max(0, knees + 0.9 * body - y - stepHeight)) !== null
    return !isCovered(from) && !isCovered(to)
  }
  const top = from[1] + highestLedge(agent)
  return [Math.min(top, Math.max(from[1], to[1]) + stepHeight), top].some(isClearAt)
}

/** A jump that is short and low enough. Something may be in its way. */
export interface Jump {
  from: Vec3
  to: Vec3
  ground: Ground
}

/** The jumps from an edge onto grounds that are not in `reached`: in each direction, the shortest onto each. */
export function jumpsFrom(edge: FloorEdge, area: GroundArea, reached: ReadonlySet<unknown>, agent: AgentSize): Jump[] {
  const from = edge.position
  return waysOff(edge).flatMap((direction) => {
    const jumps: Jump[] = []
    for (const metres of LANDINGS) {
      const [x, , z] = advanced(from, direction, metres)
      for (const { ground, y } of area.heightsAt(x, z, reached)) {
        if (isInRange(metres, y - from[1], agent) && !jumps.some((each) => each.ground === ground))
          jumps.push({ from, to: [x, y, z], ground })
      }
    }
    return jumps
  })
}

/** The grounds that lie beyond planks, posts and ledges which are too narrow for a navmesh, on the way to `goal`. */
export function groundsPastNarrowFloors(
  edges: readonly FloorEdge[],
  goal: Box,
  { area, terrain, agent }: { area: GroundArea; terrain: Terrain; agent: AgentSize },
): Set<Ground> {
  const metresLeft = (place: Vec3): number => distanceXZ(pointBox(place), goal)
  // The nearest is taken first.
  const open = edges
    .toSorted((a, b) => metresLeft(b.position) - metresLeft(a.position))
    .flatMap((edge) => waysOff(edge).map((direction) => ({ from: edge.position, direction })))
  const seen = new Set<string>()
  const found = new Set<Ground>()
  for (let left = MOST_NARROW_JUMPS; left > 0 && open.length > 0; left--) {
    const { from, direction } = open.pop() as (typeof open)[number]
    for (const metres of NEAR_LANDINGS) {
      const [x, , z] = advanced(from, direction, metres)
      if (metresLeft([x, 0, z]) > metresLeft(from)) break
      for (const y of terrain.floorsAt(x, z).filter((floor) => isInRange(metres, floor - from[1], agent))) {
        const to: Vec3 = [x, y, z]
        const ground = area.groundAt(to)
        const key = String(to.map(Math.round))
        const isNew = ground ? !found.has(ground) : !seen.has(key) && !area.groundAt(to, 2 * agent.radius)
        if (!isNew || !hasRoom(terrain, from, to, agent)) continue
        if (ground) {
          found.add(ground)
        } else {
          seen.add(key)
          open.push(...ALL_WAYS.map((way) => ({ from: to, direction: way })))
        }
      }
    }
  }
  return found
}
