// The baked navmesh. Tiles lie on one grid over the whole world, a sector is a square of tiles, and a page of sectors.
import type { AgentSize } from './body.ts'
import type { Box, Vec3 } from './space.ts'

/** Each of the navmesh's files is a zlib stream of JSON. A sector's has one `TileRecord` on each line. */
export const NAVMESH_EXTENSION = 'nav'
/** A tile is this many cells wide, and its vertices are whole numbers of cells. */
export const TILE_CELLS = 128
const SECTOR_TILES = 8
const PAGE_SECTORS = 4
/** Heights in a tile are whole numbers of this many metres. */
export const HEIGHT_UNIT = 0.01

/** A place on a grid: X, then Z. */
export type GridPlace = [number, number]

/** A path between places. */
export interface PathLink {
  id: string
  exit: Box
  entrance: Vec3
  /** All of these must be on. */
  layers: string[]
}

export interface NavmeshIndex {
  agent: AgentSize
  /** Metres. */
  tileSize: number
  /** Those that were on when the sectors' graphs were made. */
  layers: readonly string[]
  /** Files of `NavmeshPage`, by `keyOf` their places. */
  pages: Record<string, string>
  paths: PathLink[]
}

/** By `keyOf` their places. */
export type NavmeshPage = Record<string, SectorEntry>

export interface SectorEntry {
  tiles: string
  /** The pack that has that file, if it is in one. */
  pack?: string
  /** A tile near it, which is the same for all sectors that adjoin. navcat is given places as measured from there. */
  origin: GridPlace
  /** Those that have something solid in it. */
  layers: string[]
  switches: Switch[]
  /** With the index's layers on, and all objects as they were exported. */
  graph: SectorGraph
}

/** An addressable object with a collider. */
export interface MovableSolid {
  zone: string
  /** The id of the zone's file. */
  file: string
  /** Its own name, and then those of the addressable objects above it. */
  names: string[]
  /** Where it was exported. */
  position: Vec3
  isHidden?: boolean
}

/** What opens and closes polygons: an object that is in place or not, or a layer that is on or not. */
export type Switch = { id: string } & ({ object: MovableSolid } | { layer: string })

/** A stretch of a sector's border that can be crossed. */
export interface BorderCrossing {
  /** As navcat numbers a tile's sides: 0 is +X, 2 is +Z, 4 is -X and 6 is -Z. */
  side: number
  /** Metres along the border, the lower first. */
  ends: [number, number]
  /** At those ends. */
  heights: [number, number]
}

export interface GraphNode {
  position: Vec3
  crossing?: BorderCrossing
  /** The id of the path whose exit it is beside, or whose entrance it is. */
  exit?: string
  entrance?: string
}

export interface SectorGraph {
  nodes: GraphNode[]
  /** `costs[a][b]`, where b < a, is the metres from one node to the other within the sector. It is -1 with no way. */
  costs: number[][]
}

/** When a polygon can be walked on. Both keys are ids of switches. */
export interface TileArea {
  blockedBy: string[]
  restsOn?: string
}

export interface TilePolygon {
  corners: number[]
  /** An index into the band's `areas`. With none, it is always open. */
  area?: number
  /** The top of something is above it with no underside between: it is inside a solid, or under a roof of one sheet. */
  isInside?: true
  /** The vertices that its heights need besides its corners, and four numbers for each triangle, as Recast has them. */
  detailVertices: number[]
  detailTriangles: number[]
}

/** The polygons of a tile within one range of heights. */
export interface TileBand {
  /** The height that its vertices are measured from. */
  base: number
  vertices: number[]
  polygons: TilePolygon[]
  areas: TileArea[]
}

/** One tile, as it is with some layers on. Of those at one place, the one with most layers that are all on is used. */
export interface TileRecord {
  /** Within its sector. */
  place: GridPlace
  layers: string[]
  bands: TileBand[]
}

export const keyOf = ([x, z]: GridPlace): string => `${x}_${z}`

/** Zero is in the middle of a sector and of a page, so a small world has one of each. */
const parentOf = (child: number, size: number): number => Math.floor((child + size / 2) / size)

export const sectorOfTile = ([x, z]: GridPlace): GridPlace => [parentOf(x, SECTOR_TILES), parentOf(z, SECTOR_TILES)]

export const pageOfSector = ([x, z]: GridPlace): GridPlace => [parentOf(x, PAGE_SECTORS), parentOf(z, PAGE_SECTORS)]

/** The tile in a sector's lowest corner. */
export const firstTileOf = ([x, z]: GridPlace): GridPlace => [(x - 0.5) * SECTOR_TILES, (z - 0.5) * SECTOR_TILES]

export const tileAt = ([x, , z]: Vec3, tileSize: number): GridPlace => [
  Math.floor(x / tileSize),
  Math.floor(z / tileSize),
]

/** It has no limit in height. */
export function boundsOfSector(sector: GridPlace, tileSize: number): Box {
  const [x, z] = firstTileOf(sector)
  return {
    min: [x * tileSize, -Infinity, z * tileSize],
    max: [(x + SECTOR_TILES) * tileSize, Infinity, (z + SECTOR_TILES) * tileSize],
  }
}

/** The places from one corner to another, both included. */
export function placesBetween([left, top]: GridPlace, [right, bottom]: GridPlace): GridPlace[] {
  const places: GridPlace[] = []
  for (let x = left; x <= right; x++) for (let z = top; z <= bottom; z++) places.push([x, z])
  return places
}

export const sectorsOfPage = (page: GridPlace): GridPlace[] =>
  placesBetween(
    page.map((value) => (value - 0.5) * PAGE_SECTORS) as GridPlace,
    page.map((value) => (value + 0.5) * PAGE_SECTORS - 1) as GridPlace,
  )

export const sectorsIn = ({ min, max }: Box, tileSize: number): GridPlace[] =>
  placesBetween(sectorOfTile(tileAt(min, tileSize)), sectorOfTile(tileAt(max, tileSize)))

/** The way to the neighbour on each side. */
export const STEP_TO_SIDE: Record<number, GridPlace> = { 0: [1, 0], 2: [0, 1], 4: [-1, 0], 6: [0, -1] }
