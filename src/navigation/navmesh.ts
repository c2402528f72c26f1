import { decompress } from '../format/compression.ts'
import {
  type GridPlace,
  keyOf,
  type MovableSolid,
  type NavmeshIndex,
  type NavmeshPage,
  type PathLink,
  pageOfSector,
  type SectorEntry,
  type SectorGraph,
  type Switch,
  sectorsIn,
} from '../format/navmesh.ts'
import type { Box } from '../format/space.ts'
import { graphOfSector } from './sector-graph.ts'
import { placeTiles, type SectorTiles, setSwitches } from './sector-tiles.ts'
import { NavSurface } from './surface.ts'
import { type Work, type WorkRunner, wait } from './work.ts'

/** Where a navmesh comes from, and what state its world is in. */
export interface NavmeshSource {
  /** The name of its first file. */
  file: string
  /** Where a `pack` is given, a site has the file only in that. */
  read(file: string, pack?: string): Promise<Uint8Array<ArrayBuffer>>
  /** Those that are on. Default: those that the world starts with. */
  layers?: readonly string[]
  /** Whether an object is solid, and where it was exported. Default: as it was exported. */
  isInPlace?(object: MovableSolid): boolean
}

export interface Sector {
  readonly place: GridPlace
  readonly entry: SectorEntry
  /** The ids of those of its switches that are on. */
  switchesOn: ReadonlySet<string>
  /** Null until it has been made for the layers and the switches as they are. */
  graph: SectorGraph | null
  /** Null unless they are all on their surface. */
  tiles: SectorTiles | null
  loading: Promise<void> | null
  users: number
}

/** So many sectors that nobody uses keep their tiles. */
const KEPT_SECTORS = 32

async function readText(source: NavmeshSource, file: string, pack?: string): Promise<string> {
  return new TextDecoder().decode(await decompress(await source.read(file, pack)))
}

/** A baked navmesh with some layers on. Its pages and its tiles are fetched as they are needed. */
export class Navmesh {
  readonly index: NavmeshIndex
  /** Those that can be taken. */
  readonly paths: readonly PathLink[]
  readonly runner: WorkRunner
  readonly #source: NavmeshSource
  readonly #layers: readonly string[]
  /** A page's promise is there while it loads. */
  readonly #pages = new Map<string, Promise<void> | 'loaded'>()
  readonly #sectors = new Map<string, Sector>()
  readonly #surfaces = new Map<string, NavSurface>()
  /** Those that have tiles and no user, the one that was last used last. */
  readonly #unused = new Set<Sector>()

  static async open(source: NavmeshSource, runner: WorkRunner): Promise<Navmesh> {
    return new Navmesh(JSON.parse(await readText(source, source.file)), source, runner)
  }

  private constructor(index: NavmeshIndex, source: NavmeshSource, runner: WorkRunner) {
    this.index = index
    this.runner = runner
    this.#source = source
    this.#layers = source.layers ?? index.layers
    this.paths = index.paths.filter(({ layers }) => layers.every((layer) => this.#layers.includes(layer)))
  }

  /** Undefined where there is no ground. */
  *sectorAt(place: GridPlace): Work<Sector | undefined> {
    const key = keyOf(pageOfSector(place))
    const file = this.index.pages[key]
    if (file === undefined) return undefined
    const page = this.#pages.get(key) ?? this.runner.run(this.#loadPage(key, file))
    if (page !== 'loaded') {
      if (!this.#pages.has(key)) this.#pages.set(key, page)
      yield page
    }
    return this.#sectors.get(keyOf(place))
  }

  *sectorsIn(area: Box): Work<Sector[]> {
    const sectors: Sector[] = []
    for (const place of sectorsIn(area, this.index.tileSize)) {
      const sector = yield* this.sectorAt(place)
      if (sector) sectors.push(sector)
    }
    return sectors
  }

  /** Loads the tiles of some sectors, and keeps them until `release`. If it fails, it keeps none. */
  *hold(sectors: readonly Sector[]): Work<SectorTiles[]> {
    for (const sector of sectors) {
      sector.users++
      this.#unused.delete(sector)
      if (!sector.tiles) sector.loading ??= this.#load(sector)
    }
    try {
      if (sectors.some(({ tiles }) => !tiles)) yield Promise.all(sectors.map(({ loading }) => loading))
    } catch (error) {
      this.release(sectors)
      throw error
    }
    return sectors.map(({ tiles }) => tiles as SectorTiles)
  }

  release(sectors: readonly Sector[]): void {
    for (const sector of sectors) if (--sector.users === 0) this.#unused.add(sector)
  }

  /** Does some work while the tiles of some sectors are loaded. */
  *withTiles<Result>(sectors: readonly Sector[], work: (tiles: SectorTiles[]) => Work<Result>): Work<Result> {
    const tiles = yield* this.hold(sectors)
    try {
      return yield* work(tiles)
    } finally {
      this.release(sectors)
    }
  }

  *graphOf(sector: Sector): Work<SectorGraph> {
    if (sector.graph) return sector.graph
    const { switchesOn } = sector
    const graph = yield* this.withTiles([sector], ([tiles]) => graphOfSector(tiles, this.paths))
    if (sector.switchesOn !== switchesOn) return graph
    sector.graph ??= graph
    return sector.graph
  }

  /** Asks again which objects are in place. Returns the sectors in which that has changed. */
  updateSwitches(): Sector[] {
    const changed: Sector[] = []
    for (const sector of this.#sectors.values()) {
      if (sector.entry.switches.every((each) => this.#isOn(each) === sector.switchesOn.has(each.id))) continue
      Object.assign(sector, this.#stateOf(sector.entry))
      if (sector.tiles) setSwitches(sector.tiles, sector.switchesOn)
      changed.push(sector)
    }
    return changed
  }

  #isOn(each: Switch): boolean {
    if ('layer' in each) return this.#layers.includes(each.layer)
    return this.#source.isInPlace?.(each.object) ?? !each.object.isHidden
  }

  #stateOf({ switches, layers, graph }: SectorEntry): Pick<Sector, 'switchesOn' | 'graph'> {
    const switchesOn = new Set(switches.filter((each) => this.#isOn(each)).map(({ id }) => id))
    const isAsBaked =
      layers.every((layer) => this.#layers.includes(layer) === this.index.layers.includes(layer)) &&
      switches.every((each) => 'layer' in each || switchesOn.has(each.id) === !each.object.isHidden)
    return { switchesOn, graph: isAsBaked ? graph : null }
  }

  *#loadPage(key: string, file: string): Work {
    try {
      const page: NavmeshPage = JSON.parse(yield* wait(readText(this.#source, file)))
      for (const [name, entry] of Object.entries(page)) {
        const place = name.split('_').map(Number) as GridPlace
        this.#sectors.set(name, { place, entry, ...this.#stateOf(entry), tiles: null, loading: null, users: 0 })
      }
      this.#pages.set(key, 'loaded')
    } catch (error) {
      this.#pages.delete(key)
      throw error
    }
  }

  #load(sector: Sector): Promise<void> {
    return this.runner.run(this.#loadTiles(sector)).finally(() => {
      sector.loading = null
    })
  }

  *#loadTiles(sector: Sector): Work {
    const { origin, tiles: file, pack } = sector.entry
    const lines = (yield* wait(readText(this.#source, file, pack))).split('\n')
    yield* this.#makeRoom()
    const surface = this.#surfaces.get(keyOf(origin)) ?? new NavSurface(origin, this.index)
    this.#surfaces.set(keyOf(origin), surface)
    sector.tiles = yield* placeTiles(surface, sector.place, lines, this.#layers)
    setSwitches(sector.tiles, sector.switchesOn)
  }

  *#makeRoom(): Work {
    for (const sector of this.#unused) {
      if (this.#unused.size <= KEPT_SECTORS) return
      this.#unused.delete(sector)
      const placed = sector.tiles
      sector.tiles = null
      for (const tile of placed?.tiles ?? []) {
        placed?.surface.remove(tile)
        yield
      }
    }
  }
}
