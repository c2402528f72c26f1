import type { AgentSize } from '../../format/body.ts'
import { HEIGHT_UNIT, TILE_CELLS, type TileBand } from '../../format/navmesh.ts'
import { type Box, boxOfPoints, union } from '../../format/space.ts'
import type { NavmeshShape } from '../../navigation/surface.ts'
import { markInsides } from './mark-insides.ts'
import type { VoxelGrid } from './mark-obstacles.ts'
import { buildBand } from './recast.ts'
import type { Structure, TileGeometry } from './roles.ts'
import { BORDER_CELLS, boundsOfTriangle, clipToSquare, slopeOf, steepestRise, triangleAt } from './tile-triangles.ts'

/**
 * A cell is this share of an agent's radius, and it keeps two cells from walls. It then passes no gap that is too narrow
 * for it, and every one that is a quarter wider than it is.
 */
export const CELL_OF_RADIUS = 5 / 12
const CLEARANCE_CELLS = 2
const CELLS_OF_HEIGHT = 35
/** Recast counts heights in 13 bits. */
const MOST_HEIGHT_CELLS = 8000
/** Open ground has cells this many times as wide, as long as it rises by at most `rise` metres across one. */
const OPEN_GROUND = { scales: [4, 2], rise: 0.2 }

/** A tile that one floor covers, with nothing else but its underside. */
interface OpenGround {
  /** The tangent of its steepest slope. */
  rise: number
  lowestFloor: number
  highestFloor: number
}

/** Null for any other tile. */
function openGroundOf({ structures, obstacles }: TileGeometry, { tileSize, agent }: NavmeshShape): OpenGround | null {
  if (obstacles.length > 0) return null
  const border = (BORDER_CELLS * tileSize) / TILE_CELLS
  const found = { area: 0, rise: 0, lowestFloor: Infinity, highestFloor: -Infinity, highestUnderside: -Infinity }
  for (const { corners } of structures) {
    for (let at = 0; at < corners.length; at += 9) {
      const { area, rise } = slopeOf(corners, at)
      if (rise > steepestRise(agent.maxSlope)) return null
      const { min, max } = boundsOfTriangle(corners, at)
      if (area < 0) found.highestUnderside = Math.max(found.highestUnderside, max[1])
      if (!(area > 0)) continue
      const polygon = clipToSquare(triangleAt(corners, at), -border, tileSize + border)
      for (let i = 2; i < polygon.length; i++)
        found.area += slopeOf([polygon[0], polygon[i - 1], polygon[i]].flat(), 0).area / 2
      found.rise = Math.max(found.rise, rise)
      found.lowestFloor = Math.min(found.lowestFloor, min[1])
      found.highestFloor = Math.max(found.highestFloor, max[1])
    }
  }
  const isCoveredOnce = Math.abs(found.area - (tileSize + 2 * border) ** 2) < (agent.radius / 3) ** 2
  return isCoveredOnce && found.highestUnderside <= found.lowestFloor ? found : null
}

/** Most of a landscape is open ground, which has no edge that small cells would be needed for. */
function cellsFor(open: OpenGround | null, shape: NavmeshShape): Omit<VoxelGrid, 'base' | 'cellHeight'> {
  const fine = shape.tileSize / TILE_CELLS
  const mostRise = Math.min(OPEN_GROUND.rise, shape.agent.stepHeight / 2)
  const scale = (open && OPEN_GROUND.scales.find((each) => each * fine * open.rise <= mostRise)) ?? 1
  const border = Math.floor(BORDER_CELLS / scale)
  const cell = fine * scale
  return {
    cell,
    corner: -border * cell,
    size: TILE_CELLS / scale + 2 * border,
    clearance: scale > 1 ? 0 : CLEARANCE_CELLS,
  }
}

/** Level open ground is one square. The last of a triangle's numbers says which of its edges are the polygon's. */
function squareAt(height: number): TileBand {
  const vertices = [0, 0, 0, 0, 0, TILE_CELLS, TILE_CELLS, 0, TILE_CELLS, TILE_CELLS, 0, 0]
  const square = { corners: [0, 1, 2, 3], detailVertices: [], detailTriangles: [0, 1, 2, 0b000101, 0, 2, 3, 0b010100] }
  return { base: Math.round(height * 1000) / 1000, vertices, polygons: [square], areas: [] }
}

/** Splits triangles where nothing lies between them in height, as with a dungeon that is far below its world. */
function bandsOf(structures: readonly Structure[], agent: AgentSize): Structure[][] {
  const { min, max } = union(structures.map(({ corners }) => boxOfPoints(corners)))
  if (max[1] - min[1] < (MOST_HEIGHT_CELLS * agent.height) / CELLS_OF_HEIGHT) return [[...structures]]
  const triangles = structures.flatMap((structure) =>
    Array.from({ length: structure.corners.length / 9 }, (_, i) => ({
      ...boundsOfTriangle(structure.corners, i * 9),
      structure,
      at: i * 9,
    })),
  )
  const bands: Map<Structure, Structure>[] = []
  let top = -Infinity
  for (const { min, max, structure, at } of triangles.sort((a, b) => a.min[1] - b.min[1])) {
    if (min[1] > top + 4 * agent.height) bands.push(new Map())
    top = Math.max(top, max[1])
    const band = bands[bands.length - 1]
    if (!band.has(structure)) band.set(structure, { ...structure, corners: [] })
    band.get(structure)?.corners.push(...structure.corners.slice(at, at + 9))
  }
  return bands.map((band) => [...band.values()])
}

/** The polygons of a tile. `closed` are the places that no route may cross. */
export function buildTile(geometry: TileGeometry, closed: Box[], shape: NavmeshShape): TileBand[] {
  const { agent } = shape
  const structures = geometry.structures.filter(({ corners }) => corners.length > 0)
  if (structures.length === 0) return []
  const bands = bandsOf(structures, agent).map((band) => {
    const own = { structures: band, obstacles: geometry.obstacles }
    const open = closed.length > 0 ? null : openGroundOf(own, shape)
    const isLevel = open && open.highestFloor - open.lowestFloor < HEIGHT_UNIT
    if (isLevel && band.every(({ restsOn }) => restsOn === undefined)) return squareAt(open.highestFloor)
    const { min, max } = union(band.map(({ corners }) => boxOfPoints(corners)))
    const cellHeight = Math.max(agent.height / CELLS_OF_HEIGHT, (max[1] - min[1]) / MOST_HEIGHT_CELLS)
    // A floor is rounded up to the top of its cell. This puts those at round heights just below one.
    const base = Math.round((Math.floor(min[1] / cellHeight) - 1) * cellHeight * 1000 + 1) / 1000
    const built = buildBand({
      ...shape,
      ...own,
      closed,
      top: max[1],
      grid: { ...cellsFor(open, shape), base, cellHeight },
    })
    markInsides(built, band, shape)
    return built
  })
  return bands.filter(({ polygons }) => polygons.length > 0)
}
