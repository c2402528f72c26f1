// The start of a world that has no spawn: on large, connected ground, where there is most to see.
import { Line3, MathUtils, Vector3 } from 'three'
import { CHARACTER } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import type { Start } from '../../format/manifest.ts'
import {
  type Box,
  boxDistance,
  boxOfPoints,
  centreOf,
  containsBox,
  footprintOf,
  minus,
  originNear,
  plus,
  pointBox,
  type Vec3,
} from '../../format/space.ts'
import { isOverColliders } from '../../streaming/travel/underfoot.ts'
import type { BakedZone } from '../bake-zone.ts'
import { geometryFrom, parseCaptureMesh } from '../blockout/capture-mesh.ts'
import type { FileStore } from '../file-store.ts'
import { joined } from '../mesh/geometry.ts'
import { Grounds } from '../navmesh/grounds.ts'
import { startsOnLand } from '../zone/start-point.ts'
import { createSightMeter, type Sight } from './sight.ts'
import {
  type ColliderProbe,
  createColliderProbe,
  createWaterTest,
  type SearchedZone,
  type ZonePoint,
} from './surfaces.ts'
import { type SurveyedGround, scattered, surveyGrounds } from './survey.ts'

/** Grounds are tried, largest first, down to this share of the largest. */
const GROUNDS = { most: 8, leastShare: 0.03 }
/** So many places are tried on the largest, and fewer on the others. Each is the roomiest of several points. */
const PLACES = { most: 80, least: 12, pointsForEach: 5 }
/** Metres from the navmesh's edge that a start should be. */
const ENOUGH_ROOM = 1.2
/** Ground counts for these shares under water, where it seems to be inside a solid, and on a roof. */
const SHARES = { water: 0.05, inside: 0.25, roof: 0.25 }
/** Open ground is a roof if it has another at most so many metres under it and beside it, whose size is within this factor of its own. */
const ROOF = { height: 30, sideways: 5, factor: 2 }
/** The start that a file has by itself stays, if it has these shares of the best place's worth, and of the size of its ground. */
const GOOD_ENOUGH = { worth: 0.6, size: 0.9 }
/** Every place counts as having this much to see, so that size decides between bare grounds. */
const LEAST_SIGHT = 8
/** The first step waits for every zone underfoot. Past this many bytes of them a place is worth less, down to this share. */
const QUICK_START = { bytes: 250_000, leastShare: 0.4 }

interface Scenery {
  isWater(place: Vec3): boolean
  /** What is seen from a place, and what the place is worth for each square metre of its ground. */
  judge(place: Vec3): Sight & { worth: number }
}

interface SizedGround extends SurveyedGround {
  /** Square metres, with `SHARES` counted in. */
  size: number
  /** Its points that are not water, or else all. */
  dry: ZonePoint[]
  files: Set<string>
}

interface ScoredPlace extends ZonePoint, Sight {
  size: number
  worth: number
}

/** Null if the zones show nothing. */
function sceneryOf(zones: readonly SearchedZone[], origin: Vec3, store: FileStore): Scenery | null {
  const meshes = zones.flatMap(({ captureMesh }) =>
    captureMesh ? geometryFrom(origin, parseCaptureMesh(store.get(captureMesh))) : [],
  )
  if (meshes.length === 0) return null
  const painted = joined(meshes)
  const sightFrom = createSightMeter(painted)
  return {
    isWater: createWaterTest(painted, origin),
    judge(place) {
      const underfoot = zones.filter((zone) => isOverColliders(place, zone))
      const bytes = underfoot.reduce((sum, { closeup }) => sum + closeup.bytes, 0)
      const quickness = MathUtils.clamp(QUICK_START.bytes / bytes, QUICK_START.leastShare, 1)
      const sight = sightFrom(minus(place, origin))
      return { ...sight, worth: (sight.amount + LEAST_SIGHT) * quickness }
    },
  }
}

function sized(surveyed: SurveyedGround, scenery: Scenery): SizedGround {
  const { points, areaOfPoint, isInside } = surveyed
  const dry = points.filter(({ position }) => !scenery.isWater(position))
  const size = (dry.length + (points.length - dry.length) * SHARES.water) * areaOfPoint * (isInside ? SHARES.inside : 1)
  return { ...surveyed, size, dry: dry.length > 0 ? dry : points, files: new Set(dry.map(({ zone }) => zone.source)) }
}

/** The largest first. A ground is a stray if a larger one joins more files, none of which are its own. */
function groundsWorthTrying(all: SizedGround[]): SizedGround[] {
  const large = all.sort((a, b) => b.size - a.size).slice(0, GROUNDS.most)
  const isStray = ({ size, files }: SizedGround): boolean =>
    large.some(
      (other) => other.size > size && other.files.size > files.size && ![...files].some((id) => other.files.has(id)),
    )
  return large.filter((ground) => ground.size > large[0].size * GROUNDS.leastShare && !isStray(ground))
}

/** Spread over a ground, where there is room. */
function placesOn({ dry, boundary }: SizedGround, count: number): ZonePoint[] {
  const edges = createBoxTree(boundary, (ends) => boxOfPoints(ends.flat()), boxDistance)
  function roomAt(position: Vec3): number {
    const point = new Vector3(...position)
    const distances = edges
      .near(pointBox(position), ENOUGH_ROOM)
      .map(([from, to]) => new Line3(new Vector3(...from), new Vector3(...to)))
      .map((edge) => edge.closestPointToPoint(point, true, new Vector3()).distanceTo(point))
    return Math.min(ENOUGH_ROOM, ...distances)
  }
  const tried = Array.from(
    { length: count * PLACES.pointsForEach },
    (_, i) => dry[Math.floor(scattered(i) * dry.length)],
  )
  const places = [...new Set(tried)]
    .filter(({ zone, position }) => containsBox(zone.triggerBounds, pointBox(plus(position, [0, 0.1, 0]))))
    .map((place) => ({ place, room: roomAt(place.position) }))
    .sort((a, b) => b.room - a.room)
  return places
    .filter(({ room }) => room >= places[0].room * 0.8)
    .slice(0, count)
    .map(({ place }) => place)
}

async function isOnRoof(
  place: Vec3,
  own: SizedGround,
  all: readonly SizedGround[],
  grounds: Grounds,
  probe: ColliderProbe,
): Promise<boolean> {
  const rooms = all.filter(
    (each) => each !== own && !each.isInside && Math.abs(Math.log(each.size / own.size)) < Math.log(ROOF.factor),
  )
  if (rooms.length === 0 || probe(place, ROOF.height, -CHARACTER.height)) return false
  const middle = plus(place, [0, -CHARACTER.height - ROOF.height / 2, 0])
  const below = await grounds.near(middle, { sideways: ROOF.sideways, vertical: ROOF.height / 2 })
  return below.some(({ ground }) => rooms.some((room) => room.ground === ground))
}

/** Searches `area` of a navmesh. Returns `usual` if that is nearly as good as any place. */
export async function findPlace(
  zones: readonly SearchedZone[],
  area: Box,
  usual: Start,
  navmesh: string,
  store: FileStore,
): Promise<Start> {
  const origin = originNear(centreOf(area))
  const scenery = sceneryOf(zones, origin, store)
  if (!scenery) return usual
  const grounds = await Grounds.open(navmesh, store, { within: area })
  const probe = await createColliderProbe(zones, origin, store)
  const large = groundsWorthTrying(
    (await surveyGrounds(grounds, area, zones, probe)).map((each) => sized(each, scenery)),
  )
  const [underUsual] = await grounds.near(usual.position, { sideways: CHARACTER.radius, vertical: 2 * CHARACTER.step })
  const top = probe(usual.position, CHARACTER.height, CHARACTER.step)
  // It may lie just under another zone's floor, as a sea does under its shore.
  const own = top && top.position[1] <= usual.position[1] + 0.05 && !scenery.isWater(top.position) ? top : null

  const places: ScoredPlace[] = []
  for (const ground of large) {
    const { size, isInside } = ground
    const count = Math.ceil(Math.max(PLACES.least, (PLACES.most * size) / large[0].size))
    for (const place of placesOn(ground, count).concat(own && underUsual?.ground === ground.ground ? own : [])) {
      const sight = scenery.judge(place.position)
      // A room whose roof has no underside is marked as a solid is, but has something to see in it.
      if (isInside && sight.amount <= LEAST_SIGHT) continue
      const share = (await isOnRoof(place.position, ground, large, grounds, probe)) ? SHARES.roof : 1
      places.push({ ...place, ...sight, size, worth: size * sight.worth * share })
    }
  }
  const [best] = places.sort((a, b) => b.worth - a.worth)
  if (!best) return usual
  const kept = places.find(
    ({ position, worth, size }) =>
      position === own?.position && worth >= best.worth * GOOD_ENOUGH.worth && size >= best.size * GOOD_ENOUGH.size,
  )
  if (kept) return kept.amount > LEAST_SIGHT ? { ...usual, yaw: kept.yaw } : usual
  return { zone: best.zone.id, position: best.position, yaw: best.yaw }
}

/** With no navmesh: the best of the zones' own starts, whose ground is taken to be as large as their colliders. */
export function bestOwnStart(zones: readonly BakedZone[], usual: Start, store: FileStore): Start {
  const scenery = sceneryOf(zones, originNear(usual.position), store)
  if (!scenery) return usual
  const sizeOf = ({ start, sea, solid }: BakedZone): number =>
    footprintOf(sea?.land ?? solid ?? pointBox(start.position)) * (scenery.isWater(start.position) ? SHARES.water : 1)
  const scored = zones
    .filter(startsOnLand)
    .map((zone) => ({ start: zone.start, size: sizeOf(zone) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, PLACES.most)
    .map(({ start, size }) => ({ start, worth: size * scenery.judge(start.position).worth }))
    .sort((a, b) => b.worth - a.worth)
  return (
    scored.find(({ start, worth }) => start === usual && worth >= scored[0].worth * GOOD_ENOUGH.worth)?.start ??
    scored[0]?.start ??
    usual
  )
}
