// The start of a world that has no spawn: on large, connected ground, where there is most to see.
import { MathUtils } from 'three'
import type { Start } from '../../format/manifest.ts'
import {
  type Box,
  centreOf,
  containsBox,
  minus,
  moved,
  originNear,
  plus,
  pointBox,
  type Vec3,
  ZERO,
} from '../../format/space.ts'
import { isOverColliders } from '../../streaming/travel/underfoot.ts'
import type { BakedZone } from '../bake-zone.ts'
import { geometryFrom, parseCaptureMesh } from '../blockout/capture-mesh.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, joined, range, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { FACING } from '../mesh/slope.ts'
import { createColliderReader } from '../read/read-colliders.ts'
import { roughShapeOf } from '../zone/heavily-instanced.ts'
import { DRY } from '../zone/start-point.ts'
import { createHeightField, type HeightField, rasterise } from './height-field.ts'
import { createSightMeter, type Sight } from './sight.ts'
import { type Floor, type Walkable, walkableOf } from './walkable.ts'

export type SearchedZone = Pick<
  BakedZone,
  'id' | 'closeup' | 'captureMesh' | 'triggerBounds' | 'triangles' | 'sea' | 'solid' | 'solidParts'
>

/** The grid has this many cells for each triangle, within limits, so that a simple world is searched at once. */
const CELLS = { perTriangle: 10, least: 3000, most: 160_000 }
/** Metres. A cell this small passes through any door. */
const FINEST_CELL = 0.25
/** Grounds are tried, largest first, down to this share of the largest. */
const GROUNDS = { most: 8, leastShare: 0.03 }
/** So many places are tried on the largest, and fewer on the others. */
const PLACES = { most: 80, least: 12 }
/** Metres around it that a start should have. */
const ENOUGH_ROOM = 1.5
/** Ground that lies this many metres or less under something flat and see-through is water, which counts for this share. */
const WATER = { depth: 2, share: 0.05 }
/** The start that a file has by itself stays, if it has these shares of the best place's worth, and of the size of its ground. */
const GOOD_ENOUGH = { worth: 0.6, size: 0.9 }
/** Every place counts as having this much to see, so that size decides between bare grounds. */
const LEAST_SIGHT = 8
/** The first step waits for every zone underfoot. Past this many bytes of them a place is worth less, down to this share. */
const QUICK_START = { bytes: 250_000, leastShare: 0.4 }

/** The ground of some zones, on a grid over `area`. Floors are owned by the zones' numbers, and measured from `origin`. */
export async function heightFieldOf(
  zones: readonly SearchedZone[],
  area: Box,
  origin: Vec3,
  store: FileStore,
): Promise<HeightField> {
  const triangles = zones.reduce((sum, zone) => sum + zone.triangles, 0)
  const cells = Math.min(CELLS.most, Math.max(CELLS.least, triangles * CELLS.perTriangle))
  const cell = Math.max(FINEST_CELL, Math.sqrt(((area.max[0] - area.min[0]) * (area.max[2] - area.min[2])) / cells))
  const field = createHeightField(moved(area, minus(ZERO, origin)), cell)
  const readColliders = createColliderReader(async (file) => store.get(file), roughShapeOf)
  for (const [owner, { closeup }] of zones.entries()) {
    const colliders = closeup.colliders && (await readColliders(closeup, origin))
    if (colliders) rasterise(field, colliders, owner)
  }
  return field
}

/** Leaves nowhere to stand on a sea, or under it. */
function removeSeas({ columns }: HeightField, zones: readonly SearchedZone[], origin: Vec3): void {
  const level = Math.max(...zones.map(({ sea }) => sea?.level ?? -Infinity))
  for (const span of columns.flatMap((spans) => spans ?? [])) {
    if (origin[1] + span.top <= level + DRY) span.facing = FACING.steep
  }
}

function trianglesWhere(painted: Geometry, isWanted: (alpha: number) => boolean): Geometry {
  const colours = painted.attributes.COLOR_0.values
  const triangles = range(triangleCount(painted)).filter((triangle) =>
    isWanted(colours[painted.indices[triangle * 3] * 4 + 3]),
  )
  return withTriangles(painted, triangles)
}

function createWaterTest(painted: Geometry, { area, cell }: HeightField): (floor: Floor) => boolean {
  const surfaces = createHeightField(area, cell)
  rasterise(
    surfaces,
    trianglesWhere(painted, (alpha) => alpha < 0.99),
    0,
  )
  return ({ column, y }) =>
    surfaces.columns[column]?.some(
      ({ top, facing }) => facing !== FACING.steep && top > y - 0.1 && top < y + WATER.depth,
    ) ?? false
}

/** Evenly spread over those of `floors` that have room. */
function placesAmong(floors: readonly Floor[], cell: number, count: number): Floor[] {
  const most = floors.reduce((room, floor) => Math.max(room, floor.room), 0)
  const roomy = floors.filter(({ room }) => room >= Math.min(most, ENOUGH_ROOM / cell))
  // By the golden ratio, since an even stride may keep to one line of the grid.
  const shares = Array.from({ length: count }, (_, i) => (0.5 + i * 0.618034) % 1)
  return [...new Set(shares.flatMap((share) => roomy[Math.floor(share * roomy.length)] ?? []))]
}

interface ScoredPlace extends Sight {
  floor: Floor
  /** Of its ground, in cells. */
  size: number
  /** That, times what is seen from it, and less if it is slow to load. */
  worth: number
}

function quicknessAt(position: Vec3, zones: readonly SearchedZone[]): number {
  const underfoot = zones.filter((zone) => isOverColliders(position, zone))
  const bytes = underfoot.reduce((sum, { closeup }) => sum + closeup.bytes, 0)
  return MathUtils.clamp(QUICK_START.bytes / bytes, QUICK_START.leastShare, 1)
}

interface FloorTests {
  isWater(floor: Floor): boolean
  isInZone(floor: Floor): boolean
  sightFrom(floor: Floor): Sight
  /** From 0 to 1. */
  quicknessAt(floor: Floor): number
}

/** Scores places on the larger grounds, and `usual` if it is on one of them. */
function scorePlaces({ grounds }: Walkable, cell: number, usual: Floor | undefined, tests: FloorTests): ScoredPlace[] {
  const large = grounds.slice(0, GROUNDS.most).filter(({ length }) => length >= grounds[0].length * GROUNDS.leastShare)
  return large.flatMap((ground) => {
    const dry = ground.filter((floor) => !tests.isWater(floor))
    const size = dry.length + (ground.length - dry.length) * WATER.share
    const count = Math.max(PLACES.least, (PLACES.most * ground.length) / grounds[0].length)
    const floors = placesAmong(dry.length > 0 ? dry : ground, cell, count).filter(tests.isInZone)
    if (usual?.ground === ground && !tests.isWater(usual)) floors.push(usual)
    return floors.map((floor): ScoredPlace => {
      const sight = tests.sightFrom(floor)
      return { ...sight, floor, size, worth: size * (sight.amount + LEAST_SIGHT) * tests.quicknessAt(floor) }
    })
  })
}

/** Searches `area`. Returns `usual` if that is nearly as good as any place. */
export async function findPlace(
  zones: readonly SearchedZone[],
  area: Box,
  usual: Start,
  store: FileStore,
): Promise<Start> {
  const origin = originNear(centreOf(area))
  const meshes = zones.flatMap(({ captureMesh }) =>
    captureMesh ? geometryFrom(origin, parseCaptureMesh(store.get(captureMesh))) : [],
  )
  if (meshes.length === 0) return usual
  const painted = joined(meshes)
  const field = await heightFieldOf(zones, area, origin, store)
  removeSeas(field, zones, origin)
  const walkable = walkableOf(field)
  const sightFrom = createSightMeter(painted)
  const inWorld = (floor: Floor): Vec3 => plus(origin, walkable.positionOf(floor))
  const usualFloor = walkable.floorAt(minus(usual.position, origin))
  const places = scorePlaces(walkable, field.cell, usualFloor, {
    isWater: createWaterTest(painted, field),
    isInZone: (floor) => containsBox(zones[floor.owner].triggerBounds, pointBox(plus(inWorld(floor), [0, 0.1, 0]))),
    sightFrom: (floor) => sightFrom(walkable.positionOf(floor)),
    quicknessAt: (floor) => quicknessAt(inWorld(floor), zones),
  })
  const [best] = places.sort((a, b) => b.worth - a.worth)
  if (!best) return usual

  const isGoodEnough = ({ worth, size }: ScoredPlace): boolean =>
    worth >= best.worth * GOOD_ENOUGH.worth && size >= best.size * GOOD_ENOUGH.size
  const kept = places.find((place) => place.floor === usualFloor && isGoodEnough(place))
  // It may lie just under another zone's floor, as a sea does under its shore.
  const isCovered =
    kept && zones[kept.floor.owner].id !== usual.zone && inWorld(kept.floor)[1] > usual.position[1] + 0.05
  if (kept && !isCovered) return kept.amount > LEAST_SIGHT ? { ...usual, yaw: kept.yaw } : usual
  return { zone: zones[best.floor.owner].id, position: inWorld(best.floor), yaw: best.yaw }
}
