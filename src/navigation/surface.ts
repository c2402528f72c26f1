import {
  addTile,
  buildTile,
  createGetClosestPointOnPolyResult,
  createNavMesh,
  DEFAULT_QUERY_FILTER,
  getClosestPointOnPoly,
  getNodeByRef,
  type NavMesh,
  type NavMeshTile,
  type NavMeshTileParams,
  type NodeRef,
  polygonsToNavMeshTilePolys,
  type QueryFilter,
  queryPolygons,
  removeTile,
} from 'navcat'
import {
  type GridPlace,
  HEIGHT_UNIT,
  type NavmeshIndex,
  TILE_CELLS,
  type TileArea,
  type TileBand,
} from '../format/navmesh.ts'
import { type Box, boxOfPoints, minus, plus, type Vec3 } from '../format/space.ts'

/** A point on a polygon, in the coordinates of its `NavSurface`. */
export interface Footing {
  polygon: NodeRef
  position: Vec3
}

/** A band of a tile that is part of a `NavSurface`. */
export interface PlacedTile {
  tile: NavMeshTile
  areas: TileArea[]
}

export type NavmeshShape = Pick<NavmeshIndex, 'agent' | 'tileSize'>

/** A floor above a place counts as this many times as far away, and one below it as this share. So an eye finds its feet. */
const HEIGHT_WEIGHT = { above: 2, below: 0.5 }
const NO_AREA = -1
/** A polygon keeps these. Those of its node say whether it is open. */
const FLAGS = { plain: 1, inside: 2 }

/** A place is taken to mean the nearest ground within this many metres of it: sideways, and up or down. */
export const REACH = { sideways: 2, vertical: 4 }

export const reachAround = ([x, y, z]: Vec3, { sideways, vertical } = REACH): Box => ({
  min: [x - sideways, y - vertical, z - sideways],
  max: [x + sideways, y + vertical, z + sideways],
})

/** Takes the open polygons of some tiles, by their ids. */
export const filterOf = (tileIds: ReadonlySet<number>): QueryFilter => ({
  getCost: DEFAULT_QUERY_FILTER.getCost,
  passFilter(polygon, mesh) {
    const { flags, tileId } = getNodeByRef(mesh, polygon)
    return flags > 0 && tileIds.has(tileId)
  },
})

function tileParamsOf(band: TileBand, [tileX, tileY]: GridPlace, { agent, tileSize }: NavmeshShape): NavMeshTileParams {
  const cellSize = tileSize / TILE_CELLS
  const corner = [tileX * tileSize, band.base, tileY * tileSize]
  const units = [cellSize, HEIGHT_UNIT, cellSize]
  const inMetres = (packed: number[]): number[] => packed.map((value, i) => corner[i % 3] + value * units[i % 3])
  const polygons = band.polygons.map(({ corners, area = NO_AREA, isInside }) => ({
    vertices: corners,
    area,
    flags: isInside ? FLAGS.inside : FLAGS.plain,
  }))
  // In whole cells, since it finds the edges on the tile's border by equality.
  const { polys } = polygonsToNavMeshTilePolys(polygons, band.vertices, 1, [0, 0, 0, TILE_CELLS, 0, TILE_CELLS])
  const vertices = inMetres(band.vertices)
  const detailVertices = inMetres(band.polygons.flatMap((polygon) => polygon.detailVertices))
  let verticesBase = 0
  let trianglesBase = 0
  const detailMeshes = band.polygons.map((polygon) => {
    const verticesCount = polygon.detailVertices.length / 3
    const trianglesCount = polygon.detailTriangles.length / 4
    const detail = { verticesBase, verticesCount, trianglesBase, trianglesCount }
    verticesBase += verticesCount
    trianglesBase += trianglesCount
    return detail
  })
  const { min, max } = boxOfPoints(vertices.concat(detailVertices))
  return {
    ...{ tileX, tileY, tileLayer: 0, cellSize, cellHeight: HEIGHT_UNIT, vertices, polys, detailMeshes, detailVertices },
    detailTriangles: band.polygons.flatMap((polygon) => polygon.detailTriangles),
    bounds: [corner[0], min[1], corner[2], corner[0] + tileSize, max[1], corner[2] + tileSize],
    walkableHeight: agent.height,
    walkableRadius: agent.radius,
    walkableClimb: agent.stepHeight,
  }
}

/**
 * navcat's navmesh, for sectors that adjoin. It is measured from an origin among them, since navcat takes points for
 * equal if they differ by a millionth of their distance from zero.
 */
export class NavSurface {
  readonly mesh: NavMesh
  readonly #shape: NavmeshShape
  readonly #originTile: GridPlace
  readonly #origin: Vec3

  constructor(originTile: GridPlace, shape: NavmeshShape) {
    const { tileSize } = shape
    this.mesh = { ...createNavMesh(), tileWidth: tileSize, tileHeight: tileSize }
    this.#shape = shape
    this.#originTile = originTile
    this.#origin = [originTile[0] * tileSize, 0, originTile[1] * tileSize]
  }

  toLocal(inWorld: Vec3): Vec3 {
    return minus(inWorld, this.#origin)
  }

  toWorld(local: Vec3): Vec3 {
    return plus(local, this.#origin)
  }

  add([x, z]: GridPlace, band: TileBand, number: number): PlacedTile {
    const place: GridPlace = [x - this.#originTile[0], z - this.#originTile[1]]
    const tile = buildTile({ ...tileParamsOf(band, place, this.#shape), tileLayer: number })
    addTile(this.mesh, tile)
    return { tile, areas: band.areas }
  }

  remove({ tile }: PlacedTile): void {
    // A later load may have replaced it.
    if (this.mesh.tiles[tile.id] === tile) removeTile(this.mesh, tile.tileX, tile.tileY, tile.tileLayer)
  }

  /** Opens and closes a tile's polygons, by the switches that are on. */
  setSwitches({ tile, areas }: PlacedTile, on: ReadonlySet<string>): void {
    const isOpen = areas.map(
      ({ blockedBy, restsOn }) => !blockedBy.some((id) => on.has(id)) && (restsOn === undefined || on.has(restsOn)),
    )
    for (const [i, { area }] of tile.polys.entries()) {
      if (area !== NO_AREA) this.mesh.nodes[tile.polyNodes[i]].flags = Number(isOpen[area])
    }
  }

  /** See `TilePolygon.isInside`. */
  isInside(polygon: NodeRef): boolean {
    const { tileId, polyIndex } = getNodeByRef(this.mesh, polygon)
    return this.mesh.tiles[tileId].polys[polyIndex].flags === FLAGS.inside
  }

  /** The point of a polygon that is nearest to a local one. */
  closestOn(polygon: NodeRef, local: Vec3): Footing {
    const { position } = getClosestPointOnPoly(createGetClosestPointOnPolyResult(), this.mesh, polygon, local)
    return { polygon, position }
  }

  /** For each polygon in a box of the world, its point that is nearest to `place`. The nearest comes first. */
  footingsIn(area: Box, place: Vec3, filter: QueryFilter = DEFAULT_QUERY_FILTER): Footing[] {
    const [min, max, local] = [area.min, area.max, place].map((point) => this.toLocal(point))
    const { stepHeight } = this.#shape.agent
    function distanceOf({ position }: Footing): number {
      const [x, y, z] = minus(position, local)
      const rise = Math.max(0, Math.abs(y) - stepHeight)
      return Math.hypot(x, z, rise * (y > 0 ? HEIGHT_WEIGHT.above : HEIGHT_WEIGHT.below))
    }
    return queryPolygons(this.mesh, [...min, ...max], filter)
      .map((polygon) => this.closestOn(polygon, local))
      .filter(({ position }) => position.every((value, axis) => value >= min[axis] && value <= max[axis]))
      .sort((a, b) => distanceOf(a) - distanceOf(b))
  }

  /** The nearest ground within reach of a place in the world. */
  footingAt(place: Vec3, filter?: QueryFilter): Footing | undefined {
    return this.footingsIn(reachAround(place), place, filter)[0]
  }
}
