import { deflate } from 'pako'
import type { AgentSize } from '../../format/body.ts'
import { boundsOfTrigger } from '../../format/manifest.ts'
import {
  firstTileOf,
  type GridPlace,
  keyOf,
  NAVMESH_EXTENSION,
  type NavmeshIndex,
  type NavmeshPage,
  type PathLink,
  pageOfSector,
  placesBetween,
  sectorsIn,
  TILE_CELLS,
} from '../../format/navmesh.ts'
import { grow, pointBox } from '../../format/space.ts'
import { REACH } from '../../navigation/surface.ts'
import type { BakeContext } from '../bake-files.ts'
import { digest } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import type { LinkedZone } from '../world/neighbours.ts'
import { navmeshAreaOf } from './areas.ts'
import type { SectorInput } from './bake-sector.ts'
import { CELL_OF_RADIUS } from './build-tile.ts'
import type { SolidSource } from './solids.ts'
import { BORDER_CELLS } from './tile-triangles.ts'

export interface BakedNavmesh {
  /** Its index. */
  file: string
  files: string[]
  /** How many tiles could not be taken from the cache. */
  tilesBuilt: number
}

type NavmeshContext = Pick<BakeContext, 'run' | 'onProgress'> & {
  cache: Pick<BakeContext['cache'], 'sectors' | 'store'>
}

/** Starting threads takes about as long as this many sectors. */
const WORTH_THREADS = 12
/** Origins lie on a grid of this many tiles, so that they stay as a world grows. */
const ORIGIN_TILES = 256

function pathsOf(zones: readonly LinkedZone[]): PathLink[] {
  const layerOf = new Map(zones.map(({ id, layer }) => [id, layer]))
  return zones.flatMap(({ id, layer, exits = [] }) =>
    exits.map(({ volume, to }, i) => ({
      id: `${id}/${i}`,
      exit: boundsOfTrigger(volume),
      entrance: to.position,
      layers: [layer, layerOf.get(to.zone)].flatMap((each) => each ?? []),
    })),
  )
}

/** By the keys of their places. */
function inputsOf(
  zones: readonly LinkedZone[],
  { agent, tileSize, paths, layers }: NavmeshIndex,
): Map<string, SectorInput> {
  const inputs = new Map<string, SectorInput>()
  for (const zone of zones.filter(({ closeup }) => closeup.colliders)) {
    const { id, source: file, layer, closeup, movableSolids } = zone
    const area = grow(navmeshAreaOf(zone), (BORDER_CELLS * tileSize) / TILE_CELLS)
    // The close-up's own file is left out, so that a new colour or texture bakes no sector.
    const source: SolidSource = { id, file, layer, colliders: closeup.colliders as string, movableSolids, area }
    for (const place of sectorsIn(area, tileSize)) {
      const input = inputs.get(keyOf(place)) ?? { place, agent, tileSize, zones: [], paths: [], layers: [] }
      inputs.set(keyOf(place), input)
      input.zones.push(source)
    }
  }
  for (const path of paths) {
    const ends = [path.exit, pointBox(path.entrance)].flatMap((end) => sectorsIn(grow(end, REACH.sideways), tileSize))
    for (const key of new Set(ends.map(keyOf))) inputs.get(key)?.paths.push(path)
  }
  for (const input of inputs.values()) {
    input.layers = layers.filter(
      (name) =>
        input.zones.some(({ layer }) => layer === name) || input.paths.some((path) => path.layers.includes(name)),
    )
  }
  return inputs
}

/** Gives all sectors that adjoin, even at a corner, one origin. */
function originsOf(places: readonly GridPlace[]): Map<string, GridPlace> {
  const left = new Map(places.map((place) => [keyOf(place), place]))
  const origins = new Map<string, GridPlace>()
  for (const [key, first] of left) {
    left.delete(key)
    const group = [first]
    // The loop also visits the sectors that it adds.
    for (const [x, z] of group) {
      for (const next of placesBetween([x - 1, z - 1], [x + 1, z + 1])) if (left.delete(keyOf(next))) group.push(next)
    }
    const middle = [0, 1].map((axis) => group.reduce((sum, place) => sum + firstTileOf(place)[axis], 0) / group.length)
    const origin = middle.map((tile) => Math.round(tile / ORIGIN_TILES) * ORIGIN_TILES || 0) as GridPlace
    for (const place of group) origins.set(keyOf(place), origin)
  }
  return origins
}

/** Bakes the sectors that have changed, and puts them into the cache. Returns how many tiles were built. */
async function bakeChangedSectors(
  inputs: ReadonlyMap<string, SectorInput>,
  { cache, run, onProgress }: NavmeshContext,
): Promise<number> {
  const keyed = [...inputs].map(([place, input]) => ({ place, input, key: digest(JSON.stringify(input)) }))
  const stale = keyed.filter(({ place, key }) => cache.sectors.get(place)?.key !== key)
  for (const place of cache.sectors.keys()) if (!inputs.has(place)) cache.sectors.delete(place)
  let done = 0
  let tilesBuilt = 0
  if (stale.length > 0) onProgress?.('navmesh', 0, stale.length)
  const batches = groupBy(stale, ({ input }) => keyOf(pageOfSector(input.place)))
  await Promise.all(
    [...batches.values()].map(async (batch) => {
      const sectors = batch.map(({ place, input }) => ({ input, earlier: cache.sectors.get(place)?.baked }))
      const inThread = batches.size > 1 && stale.length >= WORTH_THREADS
      const results = await run('bakeSectors', { store: cache.store.folder, sectors }, inThread)
      for (const [i, { place, key }] of batch.entries()) {
        const earlier = new Set(sectors[i].earlier?.tileKeys)
        tilesBuilt += results[i].tileKeys.filter((tile) => !earlier.has(tile)).length
        cache.sectors.set(place, { key, baked: results[i] })
      }
      done += batch.length
      onProgress?.('navmesh', done, stale.length)
    }),
  )
  return tilesBuilt
}

/** Bakes one navmesh from the colliders of all zones. `layers` are those that are on at the start. */
export async function bakeNavmesh(
  zones: readonly LinkedZone[],
  { agent, layers }: { agent: AgentSize; layers: readonly string[] },
  context: NavmeshContext,
): Promise<BakedNavmesh> {
  const { sectors, store } = context.cache
  const tileSize = Number((agent.radius * CELL_OF_RADIUS * TILE_CELLS).toFixed(3))
  const index: NavmeshIndex = { agent, tileSize, layers, pages: {}, paths: pathsOf(zones) }
  const inputs = inputsOf(zones, index)
  const tilesBuilt = await bakeChangedSectors(inputs, context)

  const withGround = [...inputs].flatMap(([key, { place }]) => {
    const entry = sectors.get(key)?.baked.entry
    return entry ? [{ key, place, entry }] : []
  })
  const origins = originsOf(withGround.map(({ place }) => place))
  const put = (json: unknown): string => store.put(deflate(JSON.stringify(json)), NAVMESH_EXTENSION)
  for (const [page, members] of groupBy(withGround, ({ place }) => keyOf(pageOfSector(place)))) {
    const entries = members.map(({ key, entry }) => [key, { ...entry, origin: origins.get(key) }])
    index.pages[page] = put(Object.fromEntries(entries) satisfies NavmeshPage)
  }
  const file = put(index)
  return {
    file,
    files: [file, ...Object.values(index.pages), ...withGround.map(({ entry }) => entry.tiles)],
    tilesBuilt,
  }
}
