// Tells the connected grounds of a baked navmesh apart. It keeps a few numbers for each sector, and no polygon.
import type { NodeRef } from 'navcat'
import {
  type BorderCrossing,
  boundsOfSector,
  type GridPlace,
  keyOf,
  type PathLink,
  STEP_TO_SIDE,
  sectorsIn,
  sectorsOfPage,
} from '../../format/navmesh.ts'
import { type Box, boxDistance, boxOfPoints, distanceXZ, union, type Vec3 } from '../../format/space.ts'
import { Navmesh, type Sector } from '../../navigation/navmesh.ts'
import { groundNear } from '../../navigation/places.ts'
import { areaOfPolygon, cornersOfPolygon } from '../../navigation/polygons.ts'
import { crossingsOf, nodesAcross } from '../../navigation/sector-graph.ts'
import type { SectorTiles } from '../../navigation/sector-tiles.ts'
import { type NavmeshShape, REACH, reachAround } from '../../navigation/surface.ts'
import { type Work, WorkRunner } from '../../navigation/work.ts'
import type { FileStore } from '../file-store.ts'
import { boundaryOfPolygon, patchesOf, trianglesOfPolygon } from './patches.ts'

/** All that can be walked to from one place, without a path. */
export interface Ground {
  /** Square metres. */
  area: number
  bounds: Box
  sectors: GridPlace[]
}

export interface GroundPolygon {
  ground: Ground
  /** It is convex. Between them, the ground may be higher or lower than they are. */
  corners: Vec3[]
  /** Where its ground ends, which is about the agent's radius from a wall or a drop. Each runs the way of `corners`. */
  boundary: [Vec3, Vec3][]
  /** See `TilePolygon.isInside`. */
  isInside: boolean
  /** They cover it, and follow the ground. */
  triangles(): Vec3[][]
}

export interface GroundsOptions {
  /** Default: those that the world starts with. */
  layers?: readonly string[]
  /** No addressable object bars the way, and each that is a floor is there. Default: they are as they were exported. */
  doorsOpen?: boolean
  /** Only the sectors that reach into this are looked at. Default: all. */
  within?: Box
}

/** What a ground has in one sector. `joined` leads to the patch that stands for all of its ground. */
interface Patch {
  area: number
  bounds: Box
  joined: Patch | null
}

type BorderOfPatches = { position: Vec3; crossing: BorderCrossing; patch: Patch }[]

/** A `Navmesh` keeps every page that it has read, so a new one is opened after so many uses. */
const USES_OF_A_NAVMESH = 256

function rootOf(patch: Patch): Patch {
  let root = patch
  while (root.joined) {
    root.joined = root.joined.joined ?? root.joined
    root = root.joined
  }
  return root
}

function joinAcross(border: BorderOfPatches, facing: BorderOfPatches): void {
  for (const { crossing, patch } of border) {
    for (const index of nodesAcross(crossing, { nodes: facing, costs: [] })) {
      const [own, other] = [patch, facing[index].patch].map(rootOf)
      if (own !== other) own.joined = other
    }
  }
}

function openDoors({ entry, switchesOn }: Sector, { surface, tiles }: SectorTiles): void {
  const layers = new Set(entry.switches.flatMap((each) => ('layer' in each ? each.id : [])))
  for (const { tile, areas } of tiles) {
    const open = areas.map(({ blockedBy }) => ({ blockedBy: blockedBy.filter((id) => layers.has(id)) }))
    surface.setSwitches({ tile, areas: open }, switchesOn)
  }
}

const numbersOf = (patches: NodeRef[][]): Map<NodeRef, number> =>
  new Map(patches.flatMap((patch, number) => patch.map((polygon) => [polygon, number])))

export class Grounds {
  /** The largest is first. */
  readonly all: Ground[] = []
  /** Those that can be taken with these layers. */
  paths: readonly PathLink[] = []
  readonly #open: () => Promise<Navmesh>
  readonly #doorsOpen: boolean
  /** By the key of a sector, the ground of each of its patches. */
  readonly #bySector = new Map<string, Ground[]>()
  readonly #numbers = new WeakMap<SectorTiles, Map<NodeRef, number>>()
  #navmesh: Promise<Navmesh> | null = null
  #uses = 0

  /** `file` is the navmesh's index. */
  static async open(file: string, store: Pick<FileStore, 'get'>, options: GroundsOptions = {}): Promise<Grounds> {
    const source = { file, layers: options.layers, read: async (name: string) => new Uint8Array(store.get(name)) }
    const grounds = new Grounds(() => Navmesh.open(source, new WorkRunner(false)), options.doorsOpen ?? false)
    await grounds.#label(options.within)
    return grounds
  }

  private constructor(open: () => Promise<Navmesh>, doorsOpen: boolean) {
    this.#open = open
    this.#doorsOpen = doorsOpen
  }

  async shape(): Promise<NavmeshShape> {
    return (await this.#current()).index
  }

  /** For each polygon within reach of a place, its nearest point and its ground. The nearest comes first. */
  async near(place: Vec3, reach = REACH): Promise<{ position: Vec3; ground: Ground }[]> {
    const { index } = await this.#current()
    return this.#withSectors(sectorsIn(reachAround(place, reach), index.tileSize), (sectors) =>
      groundNear(place, sectors, reach).flatMap(({ sector, footing, position }) => {
        const ground = this.#groundOf(sector, footing.polygon)
        return ground ? [{ position, ground }] : []
      }),
    )
  }

  /** Those of one sector. */
  polygonsAt(place: GridPlace): Promise<GroundPolygon[]> {
    const grounds = this.#bySector.get(keyOf(place))
    if (!grounds) return Promise.resolve([])
    const beside = Object.values(STEP_TO_SIDE).map(([x, z]): GridPlace => [place[0] + x, place[1] + z])
    return this.#withSectors([place, ...beside], ([sector]) => {
      const { surface } = sector.tiles as SectorTiles
      return [...this.#numbersIn(sector)].map(([polygon, number]) => ({
        ground: grounds[number],
        corners: cornersOfPolygon(surface, polygon),
        boundary: boundaryOfPolygon(surface, polygon),
        isInside: surface.isInside(polygon),
        triangles: trianglesOfPolygon(surface, polygon),
      }))
    })
  }

  /** Those whose bounds reach into a box. */
  async polygonsIn(area: Box): Promise<GroundPolygon[]> {
    const { index } = await this.#current()
    const found: GroundPolygon[][] = []
    for (const place of sectorsIn(area, index.tileSize)) found.push(await this.polygonsAt(place))
    return found.flat().filter(({ corners }) => boxDistance(boxOfPoints(corners.flat()), area) === 0)
  }

  async *polygonsOf(ground: Ground): AsyncGenerator<GroundPolygon> {
    for (const place of ground.sectors) yield* (await this.polygonsAt(place)).filter((each) => each.ground === ground)
  }

  #current(): Promise<Navmesh> {
    this.#navmesh ??= this.#open()
    return this.#navmesh
  }

  #numbersIn(sector: Sector): Map<NodeRef, number> {
    const tiles = sector.tiles as SectorTiles
    const numbers = this.#numbers.get(tiles) ?? numbersOf(patchesOf(tiles))
    this.#numbers.set(tiles, numbers)
    return numbers
  }

  #groundOf(sector: Sector, polygon: NodeRef): Ground | undefined {
    return this.#bySector.get(keyOf(sector.place))?.[this.#numbersIn(sector).get(polygon) as number]
  }

  /** `use` is given those of the sectors that have ground, with their tiles. */
  async #withSectors<Result>(places: readonly GridPlace[], use: (sectors: Sector[]) => Result): Promise<Result> {
    if (++this.#uses % USES_OF_A_NAVMESH === 0) this.#navmesh = null
    const navmesh = await this.#current()
    const doorsOpen = this.#doorsOpen
    function* work(): Work<Result> {
      const sectors: Sector[] = []
      for (const place of places) sectors.push(...[yield* navmesh.sectorAt(place)].flatMap((each) => each ?? []))
      const tiles = yield* navmesh.hold(sectors)
      if (doorsOpen) for (const [i, sector] of sectors.entries()) openDoors(sector, tiles[i])
      const result = use(sectors)
      navmesh.release(sectors)
      return result
    }
    return navmesh.runner.run(work())
  }

  /** Page by page. */
  async #placesWithin(within?: Box): Promise<GridPlace[]> {
    const { index } = await this.#current()
    const pages = Object.keys(index.pages).map((key) => key.split('_').map(Number) as GridPlace)
    return pages
      .sort((a, b) => a[0] - b[0] || a[1] - b[1])
      .flatMap(sectorsOfPage)
      .filter((place) => !within || distanceXZ(boundsOfSector(place, index.tileSize), within) === 0)
  }

  /** `borders` has the crossings that wait for the sector beyond them, by its key and its side. */
  #patchesJoinedTo(borders: Map<string, BorderOfPatches>, sector: Sector): Patch[] {
    const tiles = sector.tiles as SectorTiles
    const polygons = patchesOf(tiles)
    const patches = polygons.map((patch): Patch => {
      const shapes = patch.map((polygon) => cornersOfPolygon(tiles.surface, polygon))
      const area = shapes.reduce((sum, corners) => sum + areaOfPolygon(corners), 0)
      return { area, bounds: boxOfPoints(shapes.flat(2)), joined: null }
    })
    const numbers = numbersOf(polygons)
    const crossings = tiles.tiles
      .flatMap((tile) => crossingsOf(tiles, tile))
      .map(({ node, footing }) => ({
        position: footing.position,
        crossing: node.crossing as BorderCrossing,
        patch: patches[numbers.get(footing.polygon) as number],
      }))
    for (const [name, [x, z]] of Object.entries(STEP_TO_SIDE)) {
      const side = Number(name)
      const own = crossings.filter(({ crossing }) => crossing.side === side)
      const key = `${keyOf(sector.place)}/${side}`
      joinAcross(own, borders.get(key) ?? [])
      if (!borders.delete(key) && own.length > 0)
        borders.set(`${keyOf([sector.place[0] + x, sector.place[1] + z])}/${(side + 4) % 8}`, own)
    }
    return patches
  }

  async #label(within?: Box): Promise<void> {
    this.paths = (await this.#current()).paths
    const borders = new Map<string, BorderOfPatches>()
    const found: [GridPlace, Patch[]][] = []
    for (const place of await this.#placesWithin(within)) {
      await this.#withSectors(
        [place],
        ([sector]) => sector && found.push([place, this.#patchesJoinedTo(borders, sector)]),
      )
    }
    const byRoot = new Map<Patch, Ground>()
    for (const [place, patches] of found) {
      const grounds = patches.map((patch) => {
        const ground = byRoot.get(rootOf(patch)) ?? { area: 0, bounds: patch.bounds, sectors: [] }
        byRoot.set(rootOf(patch), ground)
        ground.area += patch.area
        ground.bounds = union([ground.bounds, patch.bounds])
        if (ground.sectors.at(-1) !== place) ground.sectors.push(place)
        return ground
      })
      this.#bySector.set(keyOf(place), grounds)
    }
    for (const ground of byRoot.values()) this.all.push(ground)
    this.all.sort((a, b) => b.area - a.area)
  }
}
