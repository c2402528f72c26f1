// Runs Recast on one band of a tile. navcat has a port of it, which takes five times as long.
import * as recast from '@recast-navigation/core'
import type { AgentSize } from '../../format/body.ts'
import { HEIGHT_UNIT, TILE_CELLS, type TileArea, type TileBand, type TilePolygon } from '../../format/navmesh.ts'
import type { Box } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import { AREA, markObstacles, type VoxelGrid } from './mark-obstacles.ts'
import type { TileGeometry } from './roles.ts'
import { slopeOf, steepestRise } from './tile-triangles.ts'

export interface BandInput extends TileGeometry {
  /** Nobody walks in these. They are measured as the triangles are. */
  closed: Box[]
  grid: VoxelGrid
  /** The height of its highest point. */
  top: number
  tileSize: number
  agent: AgentSize
}

const MOST_CORNERS = 6
const NO_CORNER = 0xffff
/** In cells: the least ground that is kept, the least that is not merged with its neighbour, and an outline's error. */
const REGIONS = { least: 8, merged: 400, error: 1.1 }
/** Heights are sampled every so many metres, and kept where a polygon would miss them by more than `error`. */
const DETAIL = { spacing: 1.5, error: 0.08 }

const TOO_INTRICATE =
  'Some colliders are too intricate for a navmesh. Tag fine detail -nocol, or put `"navigation": false` into world.json.'

let context: recast.RecastBuildContext

export async function initRecast(): Promise<void> {
  await recast.init()
  context ??= new recast.RecastBuildContext(false)
}

function check(hasWorked: boolean): void {
  if (!hasWorked) throw new BakeError(TOO_INTRICATE)
}

/** Some ground is modelled upside down, and is solid all the same. So a face that looks down is a floor too. */
function rasterise({ structures, grid, agent }: BandInput, field: recast.RecastHeightfield, areas: TileArea[]): void {
  const count = structures.reduce((sum, { corners }) => sum + corners.length / 9, 0)
  const positions = new Float32Array(count * 9)
  const kinds = new Uint8Array(count)
  const steepest = steepestRise(agent.maxSlope)
  let first = 0
  for (const { corners, restsOn } of structures) {
    const kind = restsOn === undefined ? AREA.always : areas.push({ blockedBy: [], restsOn })
    for (let i = 0; i < corners.length; i++) positions[first * 9 + i] = corners[i] - (i % 3 === 1 ? grid.base : 0)
    for (let at = 0; at < corners.length; at += 9)
      kinds[first++] = slopeOf(corners, at).rise <= steepest ? kind : AREA.none
  }
  const arrays = [new recast.FloatArray(), new recast.IntArray(), new recast.UnsignedCharArray()] as const
  arrays[0].copy(positions)
  arrays[1].copy(new Int32Array(count * 3).map((_, i) => i))
  arrays[2].copy(kinds)
  const climb = Math.floor(agent.stepHeight / grid.cellHeight + 1e-6)
  const hasWorked = recast.rasterizeTriangles(context, arrays[0], count * 3, arrays[1], arrays[2], count, field, climb)
  for (const array of arrays) array.destroy()
  check(hasWorked)
}

/** Finds where an agent can stand. */
function findFloors(input: BandInput, floors: recast.RecastCompactHeightfield, areas: TileArea[]): void {
  const { grid, agent, top } = input
  const { corner, size, cell, cellHeight, base } = grid
  const far = corner + size * cell
  const height = Math.ceil(agent.height / cellHeight - 1e-6)
  const climb = Math.floor(agent.stepHeight / cellHeight + 1e-6)
  const field = recast.allocHeightfield()
  try {
    check(
      recast.createHeightfield(
        context,
        field,
        size,
        size,
        [corner, 0, corner],
        [far, top - base + 1, far],
        cell,
        cellHeight,
      ),
    )
    rasterise(input, field, areas)
    if (grid.clearance > 0) {
      recast.filterLowHangingWalkableObstacles(context, climb, field)
      recast.filterLedgeSpans(context, height, climb, field)
      recast.filterWalkableLowHeightSpans(context, height, field)
    }
    check(recast.buildCompactHeightfield(context, height, climb, field, floors))
  } finally {
    recast.freeHeightfield(field)
  }
  if (grid.clearance > 0) check(recast.erodeWalkableArea(context, grid.clearance, floors))
  for (const { min, max } of input.closed) {
    const low = [min[0], min[1] - agent.height - base, min[2]] as const
    recast.markBoxArea(context, [...low], [max[0], max[1] + agent.stepHeight - base, max[2]], AREA.none, floors)
  }
  markObstacles(input.obstacles, floors, grid, agent, areas)
}

function bandOf(
  mesh: recast.RecastPolyMesh,
  detail: recast.RecastPolyMeshDetail,
  { grid, tileSize }: BandInput,
  areas: TileArea[],
): TileBand {
  const cell = tileSize / TILE_CELLS
  const units = [grid.cell / cell, grid.cellHeight / HEIGHT_UNIT, grid.cell / cell]
  const vertices = Array.from({ length: mesh.nverts() * 3 }, (_, i) => Math.round(mesh.verts(i) * units[i % 3]))
  // Recast raises the detail by one cell.
  const detailAt = (i: number): number =>
    Math.round(i % 3 === 1 ? (detail.verts(i) - grid.cellHeight) / HEIGHT_UNIT : detail.verts(i) / cell)
  const polygons = Array.from({ length: mesh.npolys() }, (_, index): TilePolygon => {
    const slots = Array.from({ length: MOST_CORNERS }, (_, i) => mesh.polys(index * 2 * MOST_CORNERS + i))
    const corners = slots.filter((corner) => corner !== NO_CORNER)
    const [firstVertex, vertexCount, firstTriangle, triangleCount] = [0, 1, 2, 3].map((i) =>
      detail.meshes(index * 4 + i),
    )
    const firstOwn = (firstVertex + corners.length) * 3
    const kind = mesh.areas(index)
    return {
      corners,
      area: kind === AREA.always ? undefined : kind - 1,
      detailVertices: Array.from({ length: (vertexCount - corners.length) * 3 }, (_, i) => detailAt(firstOwn + i)),
      detailTriangles: Array.from({ length: triangleCount * 4 }, (_, i) => detail.tris(firstTriangle * 4 + i)),
    }
  })
  return { base: grid.base, vertices, polygons, areas }
}

/** Call `initRecast` first. */
export function buildBand(input: BandInput): TileBand {
  const { grid, tileSize } = input
  const border = Math.round((grid.size - tileSize / grid.cell) / 2)
  const floors = recast.allocCompactHeightfield()
  const outlines = recast.allocContourSet()
  const mesh = recast.allocPolyMesh()
  const detail = recast.allocPolyMeshDetail()
  const areas: TileArea[] = []
  try {
    findFloors(input, floors, areas)
    check(recast.buildDistanceField(context, floors))
    check(recast.buildRegions(context, floors, border, REGIONS.least, REGIONS.merged))
    check(recast.buildContours(context, floors, REGIONS.error, 0, outlines, 0))
    check(recast.buildPolyMesh(context, outlines, MOST_CORNERS, mesh))
    check(recast.buildPolyMeshDetail(context, mesh, floors, DETAIL.spacing, DETAIL.error, detail))
    return bandOf(mesh, detail, input, areas)
  } finally {
    recast.freeCompactHeightfield(floors)
    recast.freeContourSet(outlines)
    recast.freePolyMesh(mesh)
    recast.freePolyMeshDetail(detail)
  }
}
