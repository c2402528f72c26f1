// The graph of one sector. The bake makes it, and the page makes it again where a door or a layer has changed.
import { getNodeByTileAndPoly, POLY_NEIS_FLAG_EXT_LINK } from 'navcat'
import {
  type BorderCrossing,
  boundsOfSector,
  type GraphNode,
  type PathLink,
  type SectorGraph,
  STEP_TO_SIDE,
} from '../format/navmesh.ts'
import { type Box, centreOf, distanceXZ, grow, pointBox, type Vec3 } from '../format/space.ts'
import { distancesFrom, metresTo } from './distances.ts'
import type { SectorTiles } from './sector-tiles.ts'
import { type Footing, type PlacedTile, REACH } from './surface.ts'
import type { Work } from './work.ts'

export interface PlacedNode {
  node: Omit<GraphNode, 'position'>
  footing: Footing
}

/** An edge of a polygon, on the sector's border. Its ends are local, and in the order of `BorderCrossing.ends`. */
interface BorderEdge {
  side: number
  polygon: number
  from: Vec3
  to: Vec3
}

/** An exit is taken from ground within this many metres of it, by at most so many polygons. */
const BESIDE_EXIT = { metres: 1, most: 8 }
/** Metres by which the two sides of a border may differ in where a crossing ends, and in its height. */
const SAME_CROSSING = { along: 0.3, height: 0.9 }

const axisAlong = (side: number): number => (side % 4 === 0 ? 2 : 0)
const rounded = (value: number): number => Math.round(value * 100) / 100

function borderEdgesOf({ surface, place, filter }: SectorTiles, { tile }: PlacedTile): BorderEdge[] {
  const bounds = boundsOfSector(place, surface.mesh.tileWidth)
  const middle = surface.toWorld([(tile.bounds[0] + tile.bounds[3]) / 2, 0, (tile.bounds[2] + tile.bounds[5]) / 2])
  const outerSides = [0, 2, 4, 6].filter((side) => {
    const [x, z] = STEP_TO_SIDE[side].map((step) => step * surface.mesh.tileWidth)
    return distanceXZ(pointBox([middle[0] + x, 0, middle[2] + z]), bounds) > 0
  })
  const cornerAt = (vertex: number): Vec3 => tile.vertices.slice(vertex * 3, vertex * 3 + 3) as Vec3
  return outerSides.flatMap((side) =>
    tile.polys.flatMap(({ vertices, neis }, index) => {
      const polygon = getNodeByTileAndPoly(surface.mesh, tile, index).ref
      return neis.flatMap((neighbour, edge): BorderEdge[] => {
        if (neighbour !== (POLY_NEIS_FLAG_EXT_LINK | side) || !filter.passFilter(polygon, surface.mesh)) return []
        const ends = [vertices[edge], vertices[(edge + 1) % vertices.length]].map(cornerAt)
        const [from, to] = ends.sort((a, b) => a[axisAlong(side)] - b[axisAlong(side)])
        return [{ side, polygon, from, to }]
      })
    }),
  )
}

/** One node for each unbroken run of edges, in its middle. */
export function crossingsOf(sector: SectorTiles, tile: PlacedTile): PlacedNode[] {
  const { surface } = sector
  const runs: BorderEdge[][] = []
  const edges = borderEdgesOf(sector, tile).sort((a, b) => a.from[axisAlong(a.side)] - b.from[axisAlong(b.side)])
  for (const edge of edges) {
    const run = runs.find((each) => each[0].side === edge.side && String(each.at(-1)?.to) === String(edge.from))
    if (run) run.push(edge)
    else runs.push([edge])
  }
  return runs.map((run) => {
    const { side, from } = run[0]
    const { to } = run[run.length - 1]
    const axis = axisAlong(side)
    const middle = centreOf({ min: from, max: to })
    const { polygon } = run.find((edge) => edge.to[axis] >= middle[axis]) as BorderEdge
    const crossing: BorderCrossing = {
      side,
      ends: [rounded(surface.toWorld(from)[axis]), rounded(surface.toWorld(to)[axis])],
      heights: [rounded(from[1]), rounded(to[1])],
    }
    return { node: { crossing }, footing: surface.closestOn(polygon, middle) }
  })
}

/** Whether a path may have a node in an area. */
export const hasEndIn = ({ exit, entrance }: PathLink, area: Box): boolean =>
  distanceXZ(exit, area) <= BESIDE_EXIT.metres || distanceXZ(pointBox(entrance), area) <= REACH.sideways

function endsOf({ surface, filter }: SectorTiles, { id, exit, entrance }: PathLink): PlacedNode[] {
  const foot = centreOf(exit).with(1, exit.min[1]) as Vec3
  const besideExit = surface.footingsIn(grow(exit, BESIDE_EXIT.metres), foot, filter).slice(0, BESIDE_EXIT.most)
  const atEntrance = surface.footingAt(entrance, filter)
  return [
    ...besideExit.map((footing) => ({ node: { exit: id }, footing })),
    ...(atEntrance ? [{ node: { entrance: id }, footing: atEntrance }] : []),
  ]
}

export function* graphOfSector(sector: SectorTiles, paths: readonly PathLink[]): Work<SectorGraph> {
  const { surface, filter, place } = sector
  const bounds = boundsOfSector(place, surface.mesh.tileWidth)
  const placed = paths.filter((path) => hasEndIn(path, bounds)).flatMap((path) => endsOf(sector, path))
  for (const tile of sector.tiles) {
    placed.push(...crossingsOf(sector, tile))
    yield
  }
  const costs: number[][] = []
  for (const [i, { footing }] of placed.entries()) {
    const distances = yield* distancesFrom(surface.mesh, footing, filter)
    costs.push(placed.slice(0, i).map((earlier) => Math.round(metresTo(distances, earlier.footing) ?? -1)))
    yield
  }
  const nodes = placed.map(({ node, footing }) => ({
    ...node,
    position: surface.toWorld(footing.position).map(rounded) as Vec3,
  }))
  return { nodes, costs }
}

/** Metres between two nodes of a graph, by their indices. Negative if there is no way. */
export const costBetween = ({ costs }: SectorGraph, a: number, b: number): number =>
  a === b ? 0 : costs[Math.max(a, b)][Math.min(a, b)]

/**
 * The indices of the nodes in a neighbour's graph that a crossing leads to. Each side of a border finds its crossings
 * alone. They are nearly the same, unless one side has a closed door or wider cells.
 */
export function nodesAcross({ side, ends, heights }: BorderCrossing, neighbour: SectorGraph): number[] {
  const facing = neighbour.nodes.flatMap(({ crossing }, index) => {
    if (crossing?.side !== (side + 4) % 8) return []
    const overlap = Math.min(ends[1], crossing.ends[1]) - Math.max(ends[0], crossing.ends[0])
    return overlap > 0 ? [{ ...crossing, index }] : []
  })
  const isSame = (other: BorderCrossing): boolean =>
    [0, 1].every(
      (end) =>
        Math.abs(other.ends[end] - ends[end]) <= SAME_CROSSING.along &&
        Math.abs(other.heights[end] - heights[end]) <= SAME_CROSSING.height,
    )
  const sharesHeights = (other: BorderCrossing): boolean =>
    Math.min(...other.heights) <= Math.max(...heights) + SAME_CROSSING.height &&
    Math.max(...other.heights) >= Math.min(...heights) - SAME_CROSSING.height
  return facing.filter(facing.some(isSame) ? isSame : sharesHeights).map(({ index }) => index)
}
