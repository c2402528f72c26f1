// Finds where to put someone who is inside something, shut in, or without ground.
import { getNodeByRef, type NavMeshNode, type NodeRef } from 'navcat'
import { distance, distanceXZ, grow, pointBox, type Vec3 } from '../format/space.ts'
import type { Navmesh } from './navmesh.ts'
import { areaOfPolygon, cornersOfPolygon } from './polygons.ts'
import type { SectorTiles } from './sector-tiles.ts'
import type { NavSurface } from './surface.ts'
import type { Work } from './work.ts'

/** An open polygon near the place. */
interface NearPolygon {
  surface: NavSurface
  polygon: NodeRef
  /** Its point that is nearest to the place. */
  position: Vec3
  /** Metres to that on the map, and upwards. */
  away: number
  rise: number
}

type NearPolygons = ReadonlyMap<NavMeshNode, NearPolygon>

interface FreeGround {
  position: Vec3 | null
  mayLieFarther: boolean
}

/** Square metres. Ground of this size is free, whatever lies near it. */
const FREE_AREA = 1000
/** Metres that are searched to each side, and up and down. The wider reach is for the middle of something large. */
const REACH = { usual: 50, wider: 200, vertical: 50 }
/** A metre up or down counts as this many along. */
const CLIMB_COST = 4
/** Ground within this many metres of the feet is what they stand on. */
const UNDERFOOT = 1
/** The result lies this many metres in from its polygon's edge. */
const INSET = 0.2

const nodeOf = ({ surface, polygon }: NearPolygon): NavMeshNode => getNodeByRef(surface.mesh, polygon)

function* candidatesIn(sectors: SectorTiles[], place: Vec3, reach: number): Work<NearPolygons> {
  const candidates = new Map<NavMeshNode, NearPolygon>()
  for (const { surface, tiles } of sectors) {
    for (const { tile } of tiles) {
      for (const node of tile.polyNodes.map((index) => surface.mesh.nodes[index]).filter(({ flags }) => flags > 0)) {
        const position = surface.toWorld(surface.closestOn(node.ref, surface.toLocal(place)).position)
        const [away, rise] = [distanceXZ(pointBox(position), pointBox(place)), position[1] - place[1]]
        const candidate = { surface, polygon: node.ref, position, away, rise }
        if (away <= reach && Math.abs(rise) <= REACH.vertical) candidates.set(node, candidate)
      }
      yield
    }
  }
  return candidates
}

/**
 * Takes all that is joined to `first` out of `left`. Returns its square metres outside solids, which are infinite if
 * it leads from near the place out of what is searched.
 */
function* takeGround(first: NearPolygon, all: NearPolygons, left: Set<NearPolygon>, enough: number): Work<number> {
  const ground = [first]
  let area = 0
  left.delete(first)
  // The loop also visits the polygons that it adds.
  for (const each of ground) {
    const { surface, polygon } = each
    const isOutside = !surface.isInside(polygon)
    if (isOutside) area += areaOfPolygon(cornersOfPolygon(surface, polygon))
    if (area >= enough) break
    for (const link of nodeOf(each).links) {
      const node = getNodeByRef(surface.mesh, surface.mesh.links[link].toNodeRef)
      const next = all.get(node)
      if (next && left.delete(next)) ground.push(next)
      if (!next && node.flags > 0 && isOutside && first.away < REACH.usual / 2) return Infinity
    }
    yield
  }
  return area
}

function insetFromEdge({ surface, polygon, position, away }: NearPolygon): Vec3 {
  if (away < 0.01) return position
  const corners = cornersOfPolygon(surface, polygon)
  const middle = position.map((_, axis) => corners.reduce((sum, each) => sum + each[axis], 0) / corners.length) as Vec3
  const share = Math.min(1, INSET / distance(position, middle))
  const inset = position.map((value, axis) => value + (middle[axis] - value) * share) as Vec3
  return surface.toWorld(surface.closestOn(polygon, surface.toLocal(inset)).position)
}

/** The first that is on enough ground. If none is, the first whose ground is at least half as large as any. */
function* firstFreeOf(sorted: NearPolygon[], all: NearPolygons, minArea: number): Work<NearPolygon | undefined> {
  const left = new Set(sorted)
  const small: { first: NearPolygon; area: number }[] = []
  for (const first of left) {
    const area = yield* takeGround(first, all, left, minArea)
    if (area >= minArea) return first
    if (area > 0) small.push({ first, area })
  }
  const largest = small.reduce((most, { area }) => Math.max(most, area), 0)
  return small.find(({ area }) => area >= largest / 2)?.first
}

function* search(sectors: SectorTiles[], place: Vec3, reach: number, minArea: number): Work<FreeGround> {
  const all = yield* candidatesIn(sectors, place, reach)
  const isStanding = [...all.values()].some(({ away, rise }) => Math.hypot(away, rise) < UNDERFOOT)
  // From inside something, its top is the last resort.
  const isTop = ({ rise }: NearPolygon): boolean => isStanding && rise > 2 * UNDERFOOT
  const costOf = ({ away, rise }: NearPolygon): number => away + Math.abs(rise) * CLIMB_COST
  const sorted = [...all.values()].sort((a, b) => Number(isTop(a)) - Number(isTop(b)) || costOf(a) - costOf(b))
  const free = yield* firstFreeOf(sorted, all, minArea)
  return { position: free ? insetFromEdge(free) : null, mayLieFarther: free ? isTop(free) : isStanding }
}

/** The nearest point of a ground that has `minArea` square metres outside all solids. */
export function* nearestFreeGround(navmesh: Navmesh, place: Vec3, minArea = FREE_AREA): Work<Vec3 | null> {
  function* within(reach: number): Work<FreeGround> {
    const sectors = yield* navmesh.sectorsIn(grow(pointBox(place), reach))
    return yield* navmesh.withTiles(sectors, (tiles) => search(tiles, place, reach, minArea))
  }
  const near = yield* within(REACH.usual)
  return (near.mayLieFarther ? yield* within(REACH.wider) : near).position
}
