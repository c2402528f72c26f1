import { groupBy } from '../../bake/group-by.ts'
import { navmeshAreaOf } from '../../bake/navmesh/areas.ts'
import type { Ground } from '../../bake/navmesh/grounds.ts'
import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { CHARACTER } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import {
  type Box,
  boxDistance,
  distance,
  distanceXZ,
  grow,
  nearestIn,
  pointBox,
  type Vec3,
} from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { advanced, dot, floorEdgesIn, spacingIn, turned } from './floor-edges.ts'
import { type GroundArea, middleOf } from './ground-map.ts'
import { groundUnder, Reach } from './reach.ts'
import { DELIBERATE, type Flaw, flawAt, WIDEST_GAP } from './seam-flaw.ts'
import type { Terrain } from './terrain.ts'

/** A ground of more square metres is no roof. A smaller one is looked at for this many metres around the seam. */
const LARGEST_ROOF = { area: 1000, reach: 64 }
/** Far enough from a step for a body to stand clear of it. */
const STANDING_BACK = CHARACTER.radius + 0.2
/** Flaws are told apart where one is this many times as wide or as high as the other. */
const OTHER_SIZE = 1.5

/** The part of `box` that is within `metres` of `other`. */
function partNear(box: Box, other: Box, metres: number): Box {
  const { min, max } = grow(other, metres)
  return { min: nearestIn(box, min), max: nearestIn(box, max) }
}

const areAlike = (a: number, b: number): boolean => Math.max(a, b) < OTHER_SIZE * Math.min(a, b)

/** Groups the flaws that follow one another along an edge. A flaw that is alone is left out: it is the corner of something. */
function stretchesOf(flaws: Flaw[], spacing: number): Flaw[][] {
  const search = createBoxTree(flaws, ({ position }) => pointBox(position)).near
  const left = new Set(flaws)
  const stretches: Flaw[][] = []
  for (const first of left) {
    left.delete(first)
    const stretch = [first]
    // The loop also visits the flaws that it adds.
    for (const { position, outwards, metres } of stretch) {
      for (const next of search(pointBox(position), 2 * spacing)) {
        const goesOn = dot(next.outwards, outwards) > 0.8 && distance(next.position, position) <= 2 * spacing
        if (goesOn && areAlike(next.metres, metres) && left.delete(next)) stretch.push(next)
      }
    }
    const along = turned(first.outwards, Math.PI / 2)
    stretch.sort((a, b) => dot(a.position, along) - dot(b.position, along))
    if (lengthOf(stretch) > 0.9 * spacing) stretches.push(stretch)
  }
  return stretches
}

const lengthOf = (stretch: Flaw[]): number => distance(stretch[0].position, stretch[stretch.length - 1].position)

const worstOf = (flaws: Flaw[]): number => flaws.reduce((most, { metres }) => Math.max(most, metres), 0)

/** Puts stretches of about one size together, the worst first. So a crack does not hide a hole. */
function bySize(stretches: Flaw[][]): Flaw[][][] {
  const groups: Flaw[][][] = []
  for (const stretch of stretches.toSorted((a, b) => worstOf(b) - worstOf(a))) {
    const last = groups.at(-1)
    if (last && areAlike(worstOf(last[0]), worstOf(stretch))) last.push(stretch)
    else groups.push([stretch])
  }
  return groups
}

/** One finding for some stretches between two zones. It is placed on the first. */
function findingOf(
  [zone, next]: [LinkedZone, LinkedZone],
  stretches: Flaw[][],
  spacing: number,
  { solidObjectAt }: CheckContext,
): Finding {
  const [first] = stretches
  const worst = worstOf(first)
  const atWorst = first.filter(({ metres }) => metres > worst - 0.02)
  const { code, position } = atWorst[atWorst.length >> 1]
  const object = solidObjectAt(zone, position)
  const what = code === 'seam-gap' ? `a gap of up to ${worst.toFixed(2)} m` : `a step of ${worst.toFixed(2)} m`
  const more = stretches.length > 1 ? `, and at ${count(stretches.length - 1, 'more place')}` : ''
  const message =
    `The floor of "${zone.id}"${object ? ` ("${object}")` : ''} meets that of "${next.id}" with ${what} at ${placeOf(position)}, ` +
    `along about ${(lengthOf(first) + spacing).toFixed(0)} m${more}. Snap the two edges together${code === 'seam-step' ? ', or add a ramp' : ''}.`
  return { code, severity: 'warning', zone: zone.id, object, position, message }
}

/** What lies around one seam. */
interface Seam {
  zones: [LinkedZone, LinkedZone]
  bounds: Box
  all: Terrain
  navmesh: GroundArea
  /** The grounds of the spawns and entrances near it. */
  starts: ReadonlySet<Ground | undefined>
}

/** Tells a floor from the top of a roof or a prop: from a floor one can walk to a spawn, to the lowest floor, or far. */
function createFloorTest({ zones, bounds, all, navmesh, starts }: Seam): (place: Vec3) => boolean {
  const isLowest = ([x, y, z]: Vec3): boolean => all.floorsAt(x, z).every((floor) => floor > y - CHARACTER.step)
  const polygons = groupBy(navmesh.polygonsIn(grow(bounds, LARGEST_ROOF.reach)), ({ ground }) => ground)
  const isFloor = (ground: Ground): boolean =>
    ground.area > LARGEST_ROOF.area || starts.has(ground) || (polygons.get(ground) ?? []).map(middleOf).some(isLowest)
  const known = new Map<Ground, boolean>()
  return (place) => {
    const ground = navmesh.groundAt(place, STANDING_BACK)
    if (!ground)
      return zones.some((zone) => distanceXZ(pointBox(place), navmeshAreaOf(zone)) > 2 * WIDEST_GAP) && isLowest(place)
    if (!known.has(ground)) known.set(ground, isFloor(ground))
    return known.get(ground) as boolean
  }
}

const sidesOf = ({ position, beyond, outwards }: Flaw): Vec3[] => [
  advanced(position, outwards, -STANDING_BACK),
  advanced(beyond, outwards, STANDING_BACK),
]

/** A chasm is meant if there is a way round it or over it that needs no jump. */
function hasWayAround(flaw: Flaw, navmesh: GroundArea, reach: Reach | null): boolean {
  const [near, far] = sidesOf(flaw).map((side) => navmesh.groundAt(side, STANDING_BACK))
  return !reach || !near || !far || near === far || (reach.has(near) && reach.has(far))
}

/** Returns a check for gaps and steps where a zone meets each later neighbour. Cells of one file were cut, and fit. */
export function createSeamCheck(context: CheckContext): (zone: LinkedZone) => Promise<Finding[]> {
  const { world, neighboursOf, readTerrain, groundMap } = context
  let reach: Promise<Reach | null> | undefined

  async function flawsOf(seam: Seam): Promise<Flaw[]> {
    const { zones, bounds, all, navmesh } = seam
    const [own, other] = [await readTerrain([zones[0]]), await readTerrain([zones[1]])]
    const isFloor = createFloorTest(seam)
    const flaws = floorEdgesIn(own, bounds, isFloor)
      .flatMap((edge) => flawAt(edge, { other, all }) ?? [])
      .filter((flaw) => sidesOf(flaw).every(isFloor))
    const isChasm = ({ metres }: Flaw): boolean => metres > DELIBERATE + 0.01
    if (!flaws.some(isChasm)) return flaws
    reach ??= Reach.fromStart(context)
    const withoutJumps = await reach
    return flaws.filter((flaw) => !isChasm(flaw) || !hasWayAround(flaw, navmesh, withoutJumps))
  }

  return async (zone) => {
    const { id, solid, source } = zone
    if (!solid) return []
    const touching = neighboursOf(zone).filter((each) => each.solid && boxDistance(solid, each.solid) <= WIDEST_GAP)
    const spawns = [zone, ...touching].flatMap((each) => [...each.spawns, ...each.ends.entrances])
    const findings: Finding[] = []
    for (const next of touching.filter((each) => each.id > id && each.source !== source)) {
      const bounds = partNear(solid, next.solid as Box, WIDEST_GAP + 1)
      const meshed = partNear(navmeshAreaOf(zone), grow(bounds, LARGEST_ROOF.reach), 0)
      const navmesh = await (await groundMap()).read(grow(meshed, WIDEST_GAP + 1))
      const starts = new Set<Ground | undefined>()
      for (const start of [...spawns, world.manifest.start]) {
        if (start && distanceXZ(pointBox(start.position), bounds) < LARGEST_ROOF.reach)
          starts.add(await groundUnder(start.position, context))
      }
      const all = await readTerrain([zone, ...touching])
      const flaws = await flawsOf({ zones: [zone, next], bounds, all, navmesh, starts })
      const spacing = spacingIn(bounds)
      for (const ofKind of groupBy(flaws, ({ code }) => code).values()) {
        for (const stretches of bySize(stretchesOf(ofKind, spacing)))
          findings.push(findingOf([zone, next], stretches, spacing, context))
      }
    }
    return findings
  }
}
