import { deflate, inflate } from 'pako'
import {
  firstTileOf,
  type GridPlace,
  keyOf,
  NAVMESH_EXTENSION,
  type PathLink,
  placesBetween,
  type SectorEntry,
  type Switch,
  type TileBand,
  type TileRecord,
} from '../../format/navmesh.ts'
import { type Box, distanceXZ, grow, moved } from '../../format/space.ts'
import { graphOfSector } from '../../navigation/sector-graph.ts'
import { placeTiles, setSwitches } from '../../navigation/sector-tiles.ts'
import { type NavmeshShape, NavSurface } from '../../navigation/surface.ts'
import { finish } from '../../navigation/work.ts'
import { digest, type FileStore, openFileStore } from '../file-store.ts'
import { buildTile } from './build-tile.ts'
import { initRecast } from './recast.ts'
import { assignRoles, type TileGeometry } from './roles.ts'
import { createSolidReader, type Solid, type SolidSource } from './solids.ts'
import { partsOf, type SolidPart, sortIntoTiles } from './tile-triangles.ts'

/** All that a sector depends on. */
export interface SectorInput extends NavmeshShape {
  place: GridPlace
  zones: SolidSource[]
  /** Those that have an end in it. */
  paths: PathLink[]
  /** Those of its zones' and its paths' that are on at the start. */
  layers: string[]
}

/** The files of a sector that has ground. */
export interface BakedSector {
  tiles: string
  /** Its `SectorRecord`, which never ships. */
  record: string
}

interface SectorRecord {
  entry: Omit<SectorEntry, 'origin'>
  /** For each line of its tiles' file, a hash of all that the tile depends on. */
  tileKeys: string[]
}

export interface SectorResult {
  baked: BakedSector | null
  /** How many of its tiles could not be taken from its last bake. */
  tilesBuilt: number
}

export const recordOf = ({ record }: BakedSector, store: FileStore): SectorRecord =>
  JSON.parse(store.get(record).toString())

export interface SectorsTask {
  store: string
  /** `earlier` is its last bake, whose tiles are used again where nothing has changed. */
  sectors: { input: SectorInput; earlier?: BakedSector | null }[]
}

/** With more layers than this in one tile, it is baked for each alone, and not for each combination. */
const MOST_COMBINED_LAYERS = 3

const MOST_RECENT_TILES = 1000
const recentTiles = new Map<string, TileBand[]>()

const layerSwitchId = (layer: string): string => `/layers/${layer}`

function combinationsOf(layers: readonly string[], start: readonly string[]): string[][] {
  if (layers.length <= MOST_COMBINED_LAYERS) {
    return Array.from({ length: 2 ** layers.length }, (_, bits) => layers.filter((_, i) => bits & (1 << i)))
  }
  const atStart = layers.filter((layer) => start.includes(layer))
  return [[], ...layers.map((layer) => [layer]), ...(atStart.length > 1 ? [atStart] : [])]
}

/** The layers that have no combination with `on` are obstacles, so that no route leads through their walls. */
function geometryWith(
  on: readonly string[],
  layers: readonly string[],
  parts: readonly SolidPart[],
  input: SectorInput,
): TileGeometry {
  const isOn = ({ solid: { layer } }: SolidPart): boolean => layer === undefined || on.includes(layer)
  const geometry = assignRoles(parts.filter(isOn), input.agent)
  for (const layer of layers.length > MOST_COMBINED_LAYERS ? layers.filter((each) => !on.includes(each)) : []) {
    const corners = parts.flatMap((part) => (part.solid.layer === layer ? part.corners : []))
    geometry.obstacles.push({ id: layerSwitchId(layer), corners })
  }
  return geometry
}

function keyOfTile({ structures, obstacles }: TileGeometry, rest: unknown): string {
  const shapes = [...structures, ...obstacles].map(({ corners, ...ids }) => [
    digest(new Uint8Array(Float64Array.from(corners).buffer)),
    'id' in ids ? ids.id : ids.restsOn,
  ])
  return digest(JSON.stringify([shapes, structures.length, rest]))
}

/** Tiles repeat in a world that is built on a grid, and under `dev` when an edit is undone. */
function remembered(key: string, build: () => TileBand[]): TileBand[] {
  const bands = recentTiles.get(key) ?? build()
  if (recentTiles.size >= MOST_RECENT_TILES) recentTiles.clear()
  recentTiles.set(key, bands)
  return bands
}

/** The lines of a sector's file, by their keys. */
function buildTiles(
  input: SectorInput,
  solids: readonly Solid[],
  earlier: ReadonlyMap<string, string>,
): Map<string, string> {
  const { tileSize, agent, place: sector } = input
  const first = firstTileOf(sector)
  const last = firstTileOf([sector[0] + 1, sector[1] + 1]).map((value) => value - 1) as GridPlace
  const contents = sortIntoTiles(solids, [first, last], tileSize)
  const lines = new Map<string, string>()
  for (const [x, z] of placesBetween(first, last)) {
    const parts = partsOf(contents.get(keyOf([x, z])) ?? new Map(), [x, z], tileSize)
    if (parts.length === 0) continue
    const square: Box = { min: [0, 0, 0], max: [tileSize, 0, tileSize] }
    // A route that crossed an exit would take its path.
    const closed = input.paths
      .map(({ exit }) => grow(moved(exit, [-x * tileSize, 0, -z * tileSize]), agent.radius))
      .filter((exit) => distanceXZ(exit, square) === 0)
    const layers = [...new Set(parts.flatMap(({ solid }) => solid.layer ?? []))].sort()
    for (const on of combinationsOf(layers, input.layers)) {
      const geometry = geometryWith(on, layers, parts, input)
      const record: Omit<TileRecord, 'bands'> = { place: [x - first[0], z - first[1]], layers: on }
      const shapeKey = keyOfTile(geometry, [closed, agent])
      const key = digest(JSON.stringify([shapeKey, record]))
      const build = (): TileBand[] => buildTile(geometry, closed, { agent, tileSize })
      lines.set(key, earlier.get(key) ?? JSON.stringify({ ...record, bands: remembered(shapeKey, build) }))
    }
  }
  return lines
}

function linesOf(sector: BakedSector | null, store: FileStore): Map<string, string> {
  if (!sector) return new Map()
  const lines = new TextDecoder().decode(inflate(store.get(sector.tiles))).split('\n')
  return new Map(recordOf(sector, store).tileKeys.map((key, i) => [key, lines[i]]))
}

function bakeSector(
  input: SectorInput,
  solids: readonly Solid[],
  earlier: BakedSector | null,
  store: FileStore,
): SectorResult {
  const earlierLines = linesOf(earlier, store)
  const byKey = buildTiles(input, solids, earlierLines)
  const lines = [...byKey.values()]
  const bands = lines.flatMap((line) => (JSON.parse(line) as TileRecord).bands)
  if (bands.length === 0) return { baked: null, tilesBuilt: 0 }

  const layers = [
    ...new Set([...input.zones.flatMap(({ layer }) => layer ?? []), ...input.paths.flatMap((path) => path.layers)]),
  ].sort()
  const used = new Set(
    bands.flatMap(({ areas }) => areas.flatMap(({ blockedBy, restsOn }) => blockedBy.concat(restsOn ?? []))),
  )
  const all: Switch[] = [
    ...solids.flatMap((solid) => solid.switch ?? []),
    ...layers.map((layer) => ({ id: layerSwitchId(layer), layer })),
  ]
  const switches = all.filter(({ id }) => used.has(id))
  const on = switches.filter((each) => ('layer' in each ? input.layers.includes(each.layer) : !each.object.isHidden))

  const placed = finish(placeTiles(new NavSurface(firstTileOf(input.place), input), input.place, lines, input.layers))
  setSwitches(placed, new Set(on.map(({ id }) => id)))
  const paths = input.paths.filter((path) => path.layers.every((layer) => input.layers.includes(layer)))
  const graph = finish(graphOfSector(placed, paths))
  const tiles = store.put(deflate(lines.join('\n')), NAVMESH_EXTENSION)
  const record: SectorRecord = { entry: { tiles, layers, switches, graph }, tileKeys: [...byKey.keys()] }
  return {
    baked: { tiles, record: store.put(JSON.stringify(record), 'sector') },
    tilesBuilt: record.tileKeys.filter((key) => !earlierLines.has(key)).length,
  }
}

/** Sectors that follow one another share zones, whose colliders are then read once. */
export async function bakeSectors(task: SectorsTask): Promise<SectorResult[]> {
  await initRecast()
  const store = openFileStore(task.store)
  const readSolids = createSolidReader(store)
  const known = new Map<string, Solid[]>()
  const baked: SectorResult[] = []
  for (const [i, { input, earlier = null }] of task.sectors.entries()) {
    for (const zone of input.zones) if (!known.has(zone.id)) known.set(zone.id, await readSolids(zone))
    const solids = input.zones.flatMap(({ id }) => known.get(id) ?? [])
    baked.push(bakeSector(input, solids, earlier, store))
    const stillNeeded = new Set(task.sectors.slice(i + 1).flatMap((later) => later.input.zones.map(({ id }) => id)))
    for (const id of known.keys()) if (!stillNeeded.has(id)) known.delete(id)
  }
  return baked
}
