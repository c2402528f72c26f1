import { boundsOfSector } from '../format/navmesh.ts'
import { boxDistance, pointBox, type Vec3 } from '../format/space.ts'
import { searchGraph, type Waypoint } from './graph-search.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import { type GroundPoint, routeEndAt, withGroundNear } from './places.ts'
import { refine } from './refine.ts'
import type { RouteOptions } from './types.ts'
import type { Work } from './work.ts'

/** A stretch of a route, with all its turns. */
export interface Leg {
  points: Vec3[]
  /** The index of the waypoint at which it ends. */
  end: number
}

/** A leg ends after this many sectors, unless the route would then have only `spare` more. */
const LEG_SECTORS = { usual: 3, spare: 2 }
/** With `nearest`, so many separate grounds around the goal are tried. */
const MOST_GOALS = 4

/** A way that has been planned on the graph. */
export class Route {
  readonly waypoints: readonly Waypoint[]
  readonly #navmesh: Navmesh

  constructor(navmesh: Navmesh, waypoints: readonly Waypoint[]) {
    this.#navmesh = navmesh
    this.waypoints = waypoints
  }

  /** The way on foot from one waypoint to a later one. Null if it has closed since it was planned. */
  *legFrom(first: number, end = this.#endOfLeg(first)): Work<Leg | null> {
    const places = this.waypoints.slice(first, end + 1).map(({ position }) => position)
    const points = yield* refine(this.#navmesh, places)
    return points && { points, end }
  }

  /** All its points. From beside an exit, the next is at that path's entrance. */
  *points(): Work<Vec3[] | null> {
    const points: Vec3[] = []
    for (let first = 0; first < this.waypoints.length - 1; ) {
      const leg = yield* this.legFrom(first)
      if (!leg) return null
      points.push(...leg.points.slice(first === 0 || this.waypoints[first].path ? 0 : 1))
      first = this.waypoints[leg.end + 1]?.path ? leg.end + 1 : leg.end
    }
    return points
  }

  /** Whether a change in some sectors may close what is left of it after a waypoint, or open a shorter way. */
  isAffectedBy(changed: readonly Sector[], first: number): boolean {
    const rest = this.waypoints.slice(first)
    const [from, to] = [rest[0], rest[rest.length - 1]]
    return changed.some((sector) => {
      const bounds = boundsOfSector(sector.place, this.#navmesh.index.tileSize)
      const detour = boxDistance(pointBox(from.position), bounds) + boxDistance(pointBox(to.position), bounds)
      return detour <= to.metres - from.metres || rest.some((waypoint) => waypoint.sector === sector)
    })
  }

  #endOfLeg(first: number): number {
    const lastOfEachSector: number[] = []
    for (let i = first; lastOfEachSector.length <= LEG_SECTORS.usual + LEG_SECTORS.spare; i++) {
      const next = this.waypoints[i + 1]
      if (!next || next.path) return i
      if (next.sector !== this.waypoints[i].sector) lastOfEachSector.push(i)
    }
    return lastOfEachSector[LEG_SECTORS.usual - 1]
  }
}

function* planBetween(
  navmesh: Navmesh,
  from: GroundPoint,
  goals: GroundPoint[],
  { nearest, paths = true }: RouteOptions,
): Work<Route | null> {
  const tries = nearest ? MOST_GOALS : 1
  const start = yield* routeEndAt(navmesh, from)
  let left = goals
  for (let i = 0; i < tries && left.length > 0; i++) {
    const goal = yield* routeEndAt(navmesh, left[0])
    const waypoints = yield* searchGraph(navmesh, start, goal, paths ? navmesh.paths : [])
    if (waypoints) return new Route(navmesh, waypoints)
    left = left.filter(({ footing }) => !goal.distances.has(footing.polygon))
  }
  return null
}

/** Null if either place has no ground within reach, or if there is no way between them. */
export function planRoute(navmesh: Navmesh, from: Vec3, to: Vec3, options: RouteOptions = {}): Work<Route | null> {
  return withGroundNear(navmesh, from, function* ([start]) {
    if (!start) return null
    return yield* withGroundNear(navmesh, to, (goals) => planBetween(navmesh, start, goals, options))
  })
}
