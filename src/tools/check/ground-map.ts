// The navmesh as `check` reads it: with every door open, and a few sectors at a time.
import type { BakedWorld } from '../../bake/bake-world.ts'
import { openFileStore } from '../../bake/file-store.ts'
import { addToGroup } from '../../bake/group-by.ts'
import { type Ground, type GroundPolygon, Grounds } from '../../bake/navmesh/grounds.ts'
import { type GridPlace, keyOf, sectorOfTile, sectorsIn, tileAt } from '../../format/navmesh.ts'
import { type Box, boxOfPoints, distanceXZ, type Vec3 } from '../../format/space.ts'
import type { NavmeshShape } from '../../navigation/surface.ts'
import { advanced, compass, type FloorEdge } from './floor-edges.ts'

export interface HeightOnGround {
  ground: Ground
  y: number
}

interface IndexedPolygon extends GroundPolygon {
  bounds: Box
  /** Its triangles, once they have been asked for. */
  detail?: Vec3[][]
}

interface IndexedSector {
  polygons: IndexedPolygon[]
  /** By `bucketAt`. */
  buckets: Map<number, IndexedPolygon[]>
}

const KEPT_SECTORS = 48
/** Polygons are looked up on a grid of this many metres. */
const BUCKET = 4
/** By so many metres, the navmesh may miss the height of a floor. */
const SAME_FLOOR = 0.5
const AROUND = compass(8)

/** Distinct within a sector. */
const bucketAt = (column: number, row: number): number => ((column & 0x3fff) << 14) | (row & 0x3fff)

function indexed(found: GroundPolygon[]): IndexedSector {
  const polygons = found.map((polygon) => ({ ...polygon, bounds: boxOfPoints(polygon.corners.flat()) }))
  const buckets = new Map<number, IndexedPolygon[]>()
  for (const polygon of polygons) {
    const { min, max } = polygon.bounds
    for (let column = Math.floor(min[0] / BUCKET); column * BUCKET <= max[0]; column++) {
      for (let row = Math.floor(min[2] / BUCKET); row * BUCKET <= max[2]; row++)
        addToGroup(buckets, bucketAt(column, row), polygon)
    }
  }
  return { polygons, buckets }
}

function heightOn(polygon: IndexedPolygon, x: number, z: number): number | undefined {
  const { min, max } = polygon.bounds
  if (x < min[0] || x > max[0] || z < min[2] || z > max[2]) return undefined
  polygon.detail ??= polygon.triangles()
  for (const [a, b, c] of polygon.detail) {
    const area = (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])
    const u = ((x - a[0]) * (c[2] - a[2]) - (z - a[2]) * (c[0] - a[0])) / area
    const v = ((b[0] - a[0]) * (z - a[2]) - (b[2] - a[2]) * (x - a[0])) / area
    if (Math.min(u, v, 1 - u - v) >= -1e-6) return a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1])
  }
  return undefined
}

export const middleOf = ({ corners }: GroundPolygon): Vec3 =>
  [0, 1, 2].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length) as Vec3

/** A place for each metre along which a polygon's ground ends. */
export function edgesOf(polygon: GroundPolygon): FloorEdge[] {
  const middle = middleOf(polygon)
  return polygon.boundary.flatMap(([from, to]) => {
    const length = Math.hypot(to[0] - from[0], to[2] - from[2])
    const [x, z] = [(to[2] - from[2]) / length, (from[0] - to[0]) / length]
    const outwards: Vec3 = x * (from[0] - middle[0]) + z * (from[2] - middle[2]) > 0 ? [x, 0, z] : [-x, 0, -z]
    const count = Math.ceil(length)
    return Array.from({ length: count }, (_, i) => ({
      position: from.map((value, axis) => value + ((to[axis] - value) * (i + 0.5)) / count) as Vec3,
      outwards,
    }))
  })
}

/** The polygons of the sectors that reach into an area. */
export class GroundArea {
  readonly #sectors: ReadonlyMap<string, IndexedSector>
  readonly #tileSize: number
  #last: { place: GridPlace; sector?: IndexedSector } = { place: [Infinity, Infinity] }

  constructor(sectors: ReadonlyMap<string, IndexedSector>, tileSize: number) {
    this.#sectors = sectors
    this.#tileSize = tileSize
  }

  /** Those whose bounds reach into a box, on the map. */
  polygonsIn(area: Box): (GroundPolygon & { bounds: Box })[] {
    return [...this.#sectors.values()].flatMap(({ polygons }) =>
      polygons.filter(({ bounds }) => distanceXZ(bounds, area) === 0),
    )
  }

  /** The grounds above and below a point of the map, but for those in `except`. */
  heightsAt(x: number, z: number, except?: ReadonlySet<unknown>): HeightOnGround[] {
    const place = sectorOfTile(tileAt([x, 0, z], this.#tileSize))
    if (place[0] !== this.#last.place[0] || place[1] !== this.#last.place[1])
      this.#last = { place, sector: this.#sectors.get(keyOf(place)) }
    const heights: HeightOnGround[] = []
    for (const polygon of this.#last.sector?.buckets.get(bucketAt(Math.floor(x / BUCKET), Math.floor(z / BUCKET))) ??
      []) {
      const y = except?.has(polygon.ground) ? undefined : heightOn(polygon, x, z)
      if (y !== undefined) heights.push({ ground: polygon.ground, y })
    }
    return heights
  }

  /** The ground at a point of a floor. The navmesh keeps clear of edges, so it may be looked for `sideways` metres away too. */
  groundAt(place: Vec3, sideways = 0): Ground | undefined {
    const at = ([x, y, z]: Vec3, range: number): Ground | undefined =>
      this.heightsAt(x, z).find((each) => Math.abs(each.y - y) <= range)?.ground
    let ground = at(place, SAME_FLOOR)
    for (const direction of sideways > 0 ? AROUND : [])
      ground ??= at(advanced(place, direction, sideways), SAME_FLOOR + sideways / 2)
    return ground
  }
}

export class GroundMap {
  readonly grounds: Grounds
  readonly shape: NavmeshShape
  /** The one that was last used is last. */
  readonly #kept = new Map<string, IndexedSector>()

  /** With the layers that the world starts with. It must have a navmesh. */
  static async open({ manifest, store }: BakedWorld): Promise<GroundMap> {
    const options = { layers: manifest.layers?.start, doorsOpen: true }
    const grounds = await Grounds.open(manifest.navmesh as string, openFileStore(store), options)
    return new GroundMap(grounds, await grounds.shape())
  }

  private constructor(grounds: Grounds, shape: NavmeshShape) {
    this.grounds = grounds
    this.shape = shape
  }

  async read(area: Box): Promise<GroundArea> {
    const sectors = new Map<string, IndexedSector>()
    for (const place of sectorsIn(area, this.shape.tileSize)) {
      const key = keyOf(place)
      const sector = this.#kept.get(key) ?? indexed(await this.grounds.polygonsAt(place))
      sectors.set(key, sector)
      this.#kept.delete(key)
      this.#kept.set(key, sector)
    }
    for (const key of this.#kept.keys()) if (this.#kept.size > KEPT_SECTORS) this.#kept.delete(key)
    return new GroundArea(sectors, this.shape.tileSize)
  }
}
