// Tells the files that are there to be walked in from those of props, roofs and scenery.
import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import type { Ground } from '../../bake/navmesh/grounds.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { type Box, distanceXZ, footprintOf, pointBox, type Vec3 } from '../../format/space.ts'
import type { CheckContext } from './finding.ts'
import { advanced, compass } from './floor-edges.ts'
import type { Reach } from './reach.ts'

/** A place on the map at which one can stand on a zone. */
export interface GroundSample {
  /** The square metres that it stands for. */
  area: number
  /** One for each storey. */
  grounds: Ground[]
  /** It is not over another file's ground, nor the top of a wall. */
  isOwn: boolean
}

const SAMPLES = { side: 16, leastSpacing: 2 }
/** A file is entered once so many square metres of its ground are reached, or this share. A strip outside its wall is less. */
const ENTERED = { area: 500, share: 0.1 }
/** A file with less ground of its own, in square metres or as a share of its floors, holds props. */
const LEAST_OWN = { area: 25, share: 0.25 }
/** The top of something tall is ground if it goes on for this many metres to each side. */
const ROOM = 1.5
const SIDES = compass(4)
/** Floors that differ by fewer metres are at one height. */
const LEVEL = 0.05

const sumOf = (samples: readonly GroundSample[]): number => samples.reduce((sum, { area }) => sum + area, 0)

const isReached = ({ grounds }: GroundSample, reach: Reach): boolean => grounds.some((ground) => reach.has(ground))

async function samplesOf(zone: LinkedZone, context: CheckContext, reach: Reach): Promise<GroundSample[]> {
  const { zonesWithin, readTerrain, groundMap } = context
  const map = await groundMap()
  const box = navmeshAreaOf(zone)
  const area = await map.read(box)
  const around = zonesWithin(box, 0).filter(({ solid }) => solid && distanceXZ(solid, box) === 0)
  const seas = around.filter(({ sea }) => sea)
  const own = await readTerrain([zone])
  const others = await readTerrain(around.filter(({ source }) => source !== zone.source))
  const { height, stepHeight } = map.shape.agent
  const isDry = (place: Vec3): boolean =>
    !seas.some(
      ({ sea, solid }) => sea && place[1] < sea.level + LEVEL && distanceXZ(pointBox(place), solid as Box) === 0,
    )
  const hasRoom = (place: Vec3): boolean =>
    place[1] < box.min[1] + height || SIDES.every((side) => area.groundAt(advanced(place, side, ROOM), ROOM / 3))
  const isLowest = ([x, y, z]: Vec3): boolean =>
    !others.floorsAt(x, z).some((floor) => floor < y + stepHeight && isDry([x, floor, z]))

  const sizes = [0, 2].map((axis) => box.max[axis] - box.min[axis])
  const [columns, rows] = sizes.map((size) => Math.min(SAMPLES.side, Math.ceil(size / SAMPLES.leastSpacing)))
  const samples: GroundSample[] = []
  for (let i = 0; i < columns * rows; i++) {
    const x = box.min[0] + (((i % columns) + 0.5) * sizes[0]) / columns
    const z = box.min[2] + ((Math.floor(i / columns) + 0.5) * sizes[1]) / rows
    const floors = own.floorsAt(x, z).map((y): Vec3 => [x, y, z])
    const places = floors.filter((place) => isDry(place) && area.groundAt(place))
    if (places.length === 0) continue
    const grounds = places.map((place) => area.groundAt(place) as Ground)
    const sample = { area: footprintOf(box) / (columns * rows), grounds, isOwn: false }
    sample.isOwn = !isReached(sample, reach) && places.some((place) => isLowest(place) && hasRoom(place))
    samples.push(sample)
    if (i % columns === 0 && sumOf(samples.filter((each) => isReached(each, reach))) >= ENTERED.area) break
  }
  return samples
}

/** Samples the zones of one file, until it is plain that the player gets into it. */
export async function sampleFile(
  zones: readonly LinkedZone[],
  context: CheckContext,
  reach: Reach,
): Promise<GroundSample[]> {
  const samples: GroundSample[] = []
  for (const zone of zones) {
    samples.push(...(await samplesOf(zone, context, reach)))
    if (sumOf(samples.filter((each) => isReached(each, reach))) >= ENTERED.area) break
  }
  return samples
}

/** The grounds of a file that the player cannot get into. None if they can, or if it has no ground of its own. */
export function groundsShutOff(samples: readonly GroundSample[], reach: Reach): Set<Ground> {
  const reached = sumOf(samples.filter((each) => isReached(each, reach)))
  const shut = samples.filter((each) => each.isOwn && !isReached(each, reach))
  const isEntered = reached >= Math.min(ENTERED.area, ENTERED.share * (reached + sumOf(shut)))
  const hasOwnGround = sumOf(shut) >= Math.max(LEAST_OWN.area, LEAST_OWN.share * sumOf(samples))
  const grounds = isEntered || !hasOwnGround ? [] : shut.flatMap((each) => each.grounds)
  return new Set(grounds.filter(({ area }) => area >= LEAST_OWN.area))
}
