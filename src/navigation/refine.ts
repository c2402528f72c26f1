// Turns a stretch of a planned route into the points that one walks between.
import {
  createSlicedNodePathQuery,
  finalizeSlicedFindNodePath,
  findStraightPath,
  initSlicedFindNodePath,
  moveAlongSurface,
  type NodeRef,
  type QueryFilter,
  raycast,
  SlicedFindNodePathStatusFlags as Status,
  updateSlicedFindNodePath,
} from 'navcat'
import { distance, grow, pointBox, type Vec3 } from '../format/space.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import { filterOfAll } from './sector-tiles.ts'
import type { Footing, NavSurface } from './surface.ts'
import type { Work } from './work.ts'

/** Where the way may go. */
interface SearchArea {
  surface: NavSurface
  filter: QueryFilter
}

const POLYGONS_A_STEP = 32
/** The way may leave its planned sectors for those within this many metres of a waypoint, to cut a corner. */
const CORNER_METRES = 16
/** A short cut is looked for to this many corners ahead. */
const CORNERS_AHEAD = 12
/** Heights are sampled every so many metres, and kept where a straight line would miss them by more than `error`. */
const HEIGHTS = { spacing: 1, error: 0.15 }

export const between = (a: Vec3, b: Vec3, share: number): Vec3 => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
  a[2] + (b[2] - a[2]) * share,
]

function* findPolygons({ surface: { mesh }, filter }: SearchArea, from: Footing, to: Footing): Work<NodeRef[] | null> {
  const query = createSlicedNodePathQuery()
  initSlicedFindNodePath(mesh, query, from.polygon, to.polygon, from.position, to.position, filter)
  while (query.status & Status.IN_PROGRESS) {
    updateSlicedFindNodePath(mesh, query, POLYGONS_A_STEP)
    yield
  }
  const { path } = finalizeSlicedFindNodePath(mesh, query)
  return path.at(-1) === to.polygon ? path : null
}

function canGoStraight({ surface, filter }: SearchArea, from: Footing, to: Footing): boolean {
  const { t, path } = raycast(surface.mesh, from.polygon, from.position, to.position, filter)
  // A ray knows no heights, so it may have ended on another storey.
  return t > 0.9999 && distance(surface.closestOn(path[path.length - 1], to.position).position, to.position) < 0.5
}

/** The shortest way through a row of polygons still turns at the corners of tiles, where nothing is in the way. */
function* withShortCuts(area: SearchArea, corners: readonly Footing[]): Work<Footing[]> {
  const kept = [corners[0]]
  for (let at = 0; at < corners.length - 1; ) {
    let next = Math.min(corners.length - 1, at + CORNERS_AHEAD)
    for (; next > at + 1 && !canGoStraight(area, corners[at], corners[next]); next--) yield
    kept.push(corners[next])
    at = next
  }
  return kept
}

/** The points after the first that a line over the ground needs, by Douglas and Peucker's method. */
function neededPoints(points: readonly Vec3[], first = 0, last = points.length - 1): Vec3[] {
  let worst = { index: -1, error: HEIGHTS.error }
  for (let index = first + 1; index < last; index++) {
    const error = Math.abs(between(points[first], points[last], (index - first) / (last - first))[1] - points[index][1])
    if (error > worst.error) worst = { index, error }
  }
  if (worst.index < 0) return [points[last]]
  return [...neededPoints(points, first, worst.index), ...neededPoints(points, worst.index, last)]
}

/** The points after `from` of a straight way over the ground. */
function* overGround({ surface, filter }: SearchArea, from: Footing, to: Footing): Work<Vec3[]> {
  const count = Math.ceil(distance(from.position, to.position) / HEIGHTS.spacing)
  const points = [from.position]
  let last = from
  for (let i = 1; i < count; i++) {
    const point = between(from.position, to.position, i / count)
    const moved = moveAlongSurface(surface.mesh, last.polygon, last.position, point, filter)
    if (moved.success) last = surface.closestOn(moved.nodeRef, moved.position)
    points.push([point[0], last.position[1], point[2]])
    if (i % POLYGONS_A_STEP === 0) yield
  }
  return neededPoints([...points, to.position])
}

function* findWay(area: SearchArea, start: Vec3, end: Vec3): Work<Vec3[] | null> {
  const { surface, filter } = area
  const [from, to] = [start, end].map((place) => surface.footingAt(place, filter))
  const polygons = from && to && (yield* findPolygons(area, from, to))
  if (!from || !to || !polygons) return null
  const inner = findStraightPath(surface.mesh, from.position, to.position, polygons).path.slice(1, -1)
  const turns = inner.map(({ nodeRef, position }) => surface.closestOn(nodeRef ?? to.polygon, position))
  yield
  const corners = yield* withShortCuts(area, [from, ...turns, to])
  const points = [from.position]
  for (let i = 1; i < corners.length; i++) points.push(...(yield* overGround(area, corners[i - 1], corners[i])))
  return points.map((point) => surface.toWorld(point))
}

/** The way from the first of some places to the last, through the sectors that they lie in. Null if there is none. */
export function* refine(navmesh: Navmesh, places: readonly Vec3[]): Work<Vec3[] | null> {
  const sectors = new Set<Sector>()
  for (const place of places) {
    for (const sector of yield* navmesh.sectorsIn(grow(pointBox(place), CORNER_METRES))) sectors.add(sector)
  }
  return yield* navmesh.withTiles([...sectors], (all) => {
    const area = { surface: all[0].surface, filter: filterOfAll(all.flatMap(({ tiles }) => tiles)) }
    return findWay(area, places[0], places[places.length - 1])
  })
}
