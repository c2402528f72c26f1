// Finds the ground that a place stands for.
import { getNodeByRef, type NodeRef } from 'navcat'
import type { SectorGraph } from '../format/navmesh.ts'
import type { Vec3 } from '../format/space.ts'
import { type Distances, distancesFrom, metresTo } from './distances.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import { filterOfAll, type SectorTiles } from './sector-tiles.ts'
import { type Footing, REACH, reachAround } from './surface.ts'
import type { Work } from './work.ts'

/** A point of the navmesh. Its footing is valid while its sector is held. */
export interface GroundPoint {
  sector: Sector
  tiles: SectorTiles
  footing: Footing
  position: Vec3
}

/** The start or the goal of a route, with the way to the rest of its sector. */
export interface RouteEnd extends GroundPoint {
  distances: Distances
  graph: SectorGraph
  /** Metres to each node of that graph, or null. */
  metresToNodes: (number | null)[]
}

/** A node's position is rounded to centimetres. */
const AT_NODE = { sideways: 0.05, vertical: 0.5 }

/** The ground within reach of a place, the nearest first. The sectors' tiles must be loaded. */
export function groundNear(place: Vec3, sectors: readonly Sector[], reach = REACH): GroundPoint[] {
  const all = sectors.map(({ tiles }) => tiles as SectorTiles)
  if (all.length === 0) return []
  const [{ surface }] = all
  const filter = filterOfAll(all.flatMap((each) => (each.surface === surface ? each.tiles : [])))
  const ownerOf = (polygon: NodeRef): number => {
    const { tileId } = getNodeByRef(surface.mesh, polygon)
    return all.findIndex((each) => each.surface === surface && each.tiles.some(({ tile }) => tile.id === tileId))
  }
  return surface.footingsIn(reachAround(place, reach), place, filter).map((footing) => {
    const owner = ownerOf(footing.polygon)
    return { sector: sectors[owner], tiles: all[owner], footing, position: surface.toWorld(footing.position) }
  })
}

/** Does some work with the ground within reach of a place, the nearest first. */
export function* withGroundNear<Result>(
  navmesh: Navmesh,
  place: Vec3,
  work: (ground: GroundPoint[]) => Work<Result>,
  reach = REACH,
): Work<Result> {
  const sectors = yield* navmesh.sectorsIn(reachAround(place, reach))
  return yield* navmesh.withTiles(sectors, () => work(groundNear(place, sectors, reach)))
}

export function* routeEndAt(navmesh: Navmesh, point: GroundPoint): Work<RouteEnd> {
  const { surface, filter } = point.tiles
  const graph = yield* navmesh.graphOf(point.sector)
  const distances = yield* distancesFrom(surface.mesh, point.footing, filter)
  const metresToNodes: (number | null)[] = []
  for (const { position } of graph.nodes) {
    const [footing] = surface.footingsIn(reachAround(position, AT_NODE), position, filter)
    metresToNodes.push(footing ? metresTo(distances, footing) : null)
    yield
  }
  return { ...point, distances, graph, metresToNodes }
}
