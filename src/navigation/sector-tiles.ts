import type { QueryFilter } from 'navcat'
import { firstTileOf, type GridPlace, keyOf, type TileRecord } from '../format/navmesh.ts'
import { filterOf, type NavSurface, type PlacedTile } from './surface.ts'
import type { Work } from './work.ts'

/** The tiles of one sector, while they are part of a surface. */
export interface SectorTiles {
  surface: NavSurface
  place: GridPlace
  tiles: PlacedTile[]
  /** Takes its own open polygons. */
  filter: QueryFilter
}

export const filterOfAll = (tiles: readonly PlacedTile[]): QueryFilter =>
  filterOf(new Set(tiles.map(({ tile }) => tile.id)))

/** Adds the tiles in a sector's file to a surface, as they are with `layers` on. */
export function* placeTiles(
  surface: NavSurface,
  place: GridPlace,
  lines: readonly string[],
  layers: readonly string[],
): Work<SectorTiles> {
  const chosen = new Map<string, TileRecord>()
  for (const line of lines) {
    const record: TileRecord = JSON.parse(line)
    const key = keyOf(record.place)
    const isOn = record.layers.every((layer) => layers.includes(layer))
    if (isOn && record.layers.length > (chosen.get(key)?.layers.length ?? -1)) chosen.set(key, record)
    yield
  }
  const [left, top] = firstTileOf(place)
  const tiles: PlacedTile[] = []
  for (const record of chosen.values()) {
    for (const [number, band] of record.bands.entries()) {
      tiles.push(surface.add([left + record.place[0], top + record.place[1]], band, number))
      yield
    }
  }
  return { surface, place, tiles, filter: filterOfAll(tiles) }
}

export function setSwitches({ surface, tiles }: SectorTiles, on: ReadonlySet<string>): void {
  for (const tile of tiles) surface.setSwitches(tile, on)
}
