import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { CHARACTER } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { type Box, boxDistance, distance, grow, nearestIn, pointBox, type Vec3 } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { advanced, floorEdgesIn, spacingIn } from './floor-edges.ts'
import { placesAround } from './route.ts'
import { DELIBERATE, type Flaw, flawAt } from './seam-flaw.ts'
import type { Terrain } from './terrain.ts'

/** A floor of this many places, which is 1,000 m², is no roof. */
const MOST_ROOF_PLACES = 4000
/** Far enough from a step for a body to stand clear of it. */
const STANDING_BACK = CHARACTER.radius + 0.2

/** The part of `box` that is within `metres` of `other`. */
function partNear(box: Box, other: Box, metres: number): Box {
  const { min, max } = grow(other, metres)
  return { min: nearestIn(box, min), max: nearestIn(box, max) }
}

/** Groups the flaws that follow one another along an edge. A flaw that is alone is left out: it is the corner of something. */
function stretchesOf(flaws: Flaw[], spacing: number): Flaw[][] {
  const search = createBoxTree(flaws, ({ position }) => pointBox(position)).near
  const left = new Set(flaws)
  const stretches: Flaw[][] = []
  for (const first of left) {
    left.delete(first)
    const stretch = [first]
    // The loop also visits the flaws that it adds.
    for (const { position, outwards } of stretch) {
      for (const next of search(pointBox(position), 2 * spacing)) {
        if (!left.has(next) || next.outwards !== outwards || distance(next.position, position) > 2 * spacing) continue
        left.delete(next)
        stretch.push(next)
      }
    }
    if (stretch.length > 1) stretches.push(stretch)
  }
  return stretches
}

/** Tells ground from the top of a roof or a prop: from ground one can walk to a spawn, to the lowest floor, or far. */
function isGround(terrain: Terrain, from: Vec3, spawns: readonly Vec3[]): boolean {
  let places = 0
  for (const place of placesAround(terrain, from)) {
    places++
    const [x, y, z] = place
    const isLowest = terrain.floorsAt(x, z).every((floor) => floor > y - CHARACTER.step)
    if (isLowest || places > MOST_ROOF_PLACES || spawns.some((spawn) => distance(spawn, place) < 1.5)) return true
  }
  return false
}

/** Whether the floors on both sides of a stretch are ground. */
function joinsGround(stretch: Flaw[], terrain: Terrain, spawns: readonly Vec3[]): boolean {
  const { position, beyond, outwards } = middleOf(stretch)
  const sides = [advanced(position, outwards, -STANDING_BACK), advanced(beyond, outwards, STANDING_BACK)]
  return sides.every((side) => isGround(terrain, side, spawns))
}

function middleOf(flaws: Flaw[]): Flaw {
  const along = flaws[0].outwards[0] === 0 ? 0 : 2
  return flaws.toSorted((a, b) => a.position[along] - b.position[along])[flaws.length >> 1]
}

const worstOf = (flaws: Flaw[]): number => flaws.reduce((most, { metres }) => Math.max(most, metres), 0)

/** One finding for all the stretches of one kind between two zones. It is placed on the longest. */
function findingOf(
  [zone, next]: [LinkedZone, LinkedZone],
  stretches: Flaw[][],
  spacing: number,
  { solidObjectAt }: CheckContext,
): Finding {
  const longest = stretches.reduce((a, b) => (b.length > a.length ? b : a))
  const worst = worstOf(longest)
  const { code, position } = middleOf(longest.filter(({ metres }) => metres > worst - 0.005))
  const object = solidObjectAt(zone, position)
  const what = code === 'seam-gap' ? `a gap of up to ${worst.toFixed(2)} m` : `a step of ${worst.toFixed(2)} m`
  const more = stretches.length > 1 ? `, and at ${count(stretches.length - 1, 'more place')}` : ''
  const message =
    `The floor of "${zone.id}"${object ? ` ("${object}")` : ''} meets that of "${next.id}" with ${what} at ${placeOf(position)}, ` +
    `along about ${(longest.length * spacing).toFixed(0)} m${more}. Snap the two edges together${code === 'seam-step' ? ', or add a ramp' : ''}.`
  return { code, severity: 'warning', zone: zone.id, object, position, message }
}

/** Gaps and steps in the floor where a zone meets each later neighbour. Cells of one file were cut, and fit. */
export async function seamFlaws(zone: LinkedZone, context: CheckContext): Promise<Finding[]> {
  const { world, neighboursOf, readTerrain } = context
  const { id, solid, source } = zone
  if (!solid) return []
  const findings: Finding[] = []
  const touching = neighboursOf(zone).filter((each) => each.solid && boxDistance(solid, each.solid) <= DELIBERATE)
  const spawns = [zone, ...touching].flatMap((each) => [...each.spawns, ...each.ends.entrances])
  const starts = [...spawns, world.manifest.start].flatMap((start) => (start ? [start.position] : []))
  for (const next of touching.filter((each) => each.id > id && each.source !== source)) {
    const area = partNear(solid, next.solid as Box, DELIBERATE + 1)
    const spacing = spacingIn(area)
    const other = await readTerrain([next])
    const all = await readTerrain([zone, ...touching])
    const flaws = floorEdgesIn(await readTerrain([zone]), area).flatMap((edge) => flawAt(edge, { other, all }) ?? [])
    for (const code of ['seam-gap', 'seam-step']) {
      const ofKind = flaws.filter((flaw) => flaw.code === code)
      const stretches = stretchesOf(ofKind, spacing).filter((stretch) => joinsGround(stretch, all, starts))
      if (stretches.length > 0) findings.push(findingOf([zone, next], stretches, spacing, context))
    }
  }
  return findings
}
