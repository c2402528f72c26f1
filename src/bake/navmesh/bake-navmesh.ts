import { deflate } from 'pako'
import type { AgentSize } from '../../format/body.ts'
import { boundsOfTrigger } from '../../format/manifest.ts'
import {
  boundsOfSector,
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
import { digest, type FileStore } from '../file-store.ts'
import { forEachLimited } from '../for-each-limited.ts'
import { groupBy } from '../group-by.ts'
import { storedFileUse } from '../pack/file-uses.ts'
import { writePacks } from '../pack/write-packs.ts'
import { beginStage } from '../progress.ts'
import { keepOnly } from '../table.ts'
import type { LinkedZone } from '../world/neighbours.ts'
import { navmeshAreaOf } from './areas.ts'
import { type BakedSector, recordOf, type SectorInput } from './bake-sector.ts'
import { CELL_OF_RADIUS } from './build-tile.ts'
import type { CachedPage } from './cached-page.ts'
import type { SolidSource } from './solids.ts'
import { BORDER_CELLS } from './tile-triangles.ts'

export interface BakedNavmesh {
  /** Its index. */
  file: string
  files: string[]
  /** What a site has in their place. */
  published: string[]
  /** How many tiles could not be taken from the cache. */
  tilesBuilt: number
}

type NavmeshContext = Pick<BakeContext, 'run' | 'onProgress'> & {
  cache: Pick<BakeContext['cache'], 'sectors' | 'store'>
}

interface SectorWithGround extends BakedSector {
  place: GridPlace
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
  pages: ReadonlyMap<string, SectorInput[]>,
  { cache, run, onProgress }: NavmeshContext,
): Promise<number> {
  keepOnly(cache.sectors, pages)
  const batches = [...pages].flatMap(([page, inputs]) => {
    const earlier = cache.sectors.get(page)?.sectors
    const keyed = inputs.map((input) => ({ input, place: keyOf(input.place), key: digest(JSON.stringify(input)) }))
    const stale = keyed.filter(({ place, key }) => earlier?.get(place)?.key !== key)
    return stale.length > 0 ? [{ page, stale, earlier }] : []
  })
  const total = batches.reduce((sum, { stale }) => sum + stale.length, 0)
  const inThread = batches.length > 1 && total >= WORTH_THREADS
  const advance = beginStage('navmesh', total, onProgress)
  let tilesBuilt = 0
  await forEachLimited(batches, async ({ page, stale, earlier }) => {
    const sectors = stale.map(({ place, input }) => ({ input, earlier: earlier?.get(place)?.baked }))
    const results = await run('bakeSectors', { store: cache.store.folder, sectors }, inThread)
    const all = new Map(earlier)
    for (const [i, { place, key }] of stale.entries()) {
      all.set(place, { key, baked: results[i].baked })
      tilesBuilt += results[i].tilesBuilt
    }
    cache.sectors.set(page, { sectors: all })
    advance(stale.length)
  })
  return tilesBuilt
}

const put = (json: unknown, store: FileStore): string => store.put(deflate(JSON.stringify(json)), NAVMESH_EXTENSION)

/** Returns the file of a page, which is written only if one of its sectors has changed. */
function writePage(
  page: string,
  members: readonly SectorWithGround[],
  origins: ReadonlyMap<string, GridPlace>,
  packOf: ReadonlyMap<string, string>,
  { sectors, store }: NavmeshContext['cache'],
): string {
  const cached = sectors.get(page) as CachedPage
  const placed = members.map((baked) => ({
    baked,
    origin: origins.get(keyOf(baked.place)),
    pack: packOf.get(baked.tiles),
  }))
  const key = digest(JSON.stringify(placed))
  if (cached.written?.key === key) return cached.written.file
  const entries = placed.map(({ baked, ...more }) => [keyOf(baked.place), { ...recordOf(baked, store).entry, ...more }])
  const file = put(Object.fromEntries(entries) satisfies NavmeshPage, store)
  sectors.set(page, { ...cached, written: { key, file } })
  return file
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
  const pages = groupBy(inputsOf(zones, index).values(), ({ place }) => keyOf(pageOfSector(place)))
  const tilesBuilt = await bakeChangedSectors(pages, context)

  const withGround = [...pages].flatMap(([page, inputs]) =>
    inputs.flatMap(({ place }): SectorWithGround[] => {
      const baked = sectors.get(page)?.sectors.get(keyOf(place))?.baked
      return baked ? [{ ...baked, place }] : []
    }),
  )
  const origins = originsOf(withGround.map(({ place }) => place))
  const uses = withGround.map(({ tiles, place }) => {
    const { min } = boundsOfSector(place, tileSize)
    return storedFileUse(tiles, store, 'navmesh', pointBox([min[0], 0, min[2]]))
  })
  const packed = writePacks(uses, store)
  for (const [page, members] of groupBy(withGround, ({ place }) => keyOf(pageOfSector(place)))) {
    index.pages[page] = writePage(page, members, origins, packed.packOf, context.cache)
  }
  const file = put(index, store)
  const indexFiles = [file, ...Object.values(index.pages)]
  return { file, files: indexFiles.concat(packed.files), published: indexFiles.concat(packed.published), tilesBuilt }
}
