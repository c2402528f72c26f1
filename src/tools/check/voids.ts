import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { type Box, centreOf, distanceXZ, grow, pointBox, type Vec3, widthOf } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { linkedToStart } from './links.ts'
import type { Terrain } from './terrain.ts'

/** The player's running jump is a little over 5 m on the level, and longer onto lower ground. */
const LONGEST_JUMP = 8

function halvesOf({ min, max }: Box): Box[] {
  const axis = max[0] - min[0] > max[2] - min[2] ? 0 : 2
  const middle = (min[axis] + max[axis]) / 2
  return [
    { min, max: max.with(axis, middle) as Vec3 },
    { min: min.with(axis, middle) as Vec3, max },
  ]
}

/** A place in `area` where `own` comes within about `metres` of `other` on the map, along both axes. */
function placeNear(own: Terrain, other: Terrain, area: Box, metres: number): Vec3 | null {
  if (!other.occupies(grow(area, metres)) || !own.occupies(area)) return null
  if (widthOf(area) < 0.5) return centreOf(area)
  const [first, second] = halvesOf(area)
  return placeNear(own, other, first, metres) ?? placeNear(own, other, second, metres)
}

/** Adds to `reached` the zones that jumps and paths lead to from `starts`, and returns those. Walls and heights are not judged. */
async function spread(starts: LinkedZone[], reached: Set<LinkedZone>, context: CheckContext): Promise<LinkedZone[]> {
  const { zones, zonesWithin, neighboursOf, readTerrain } = context
  const found: LinkedZone[] = []
  function add(zone: LinkedZone | undefined): void {
    if (!zone || reached.has(zone)) return
    reached.add(zone)
    found.push(zone)
  }
  starts.forEach(add)
  // The loop also visits the zones that it adds.
  for (const zone of found) {
    // An exit may be in a file of markers alone, and an entrance may stand on another file's ground.
    const markers = neighboursOf(zone).filter(({ solid }) => !solid)
    for (const { to } of [zone, ...markers].flatMap(({ exits = [] }) => exits)) {
      add(zones.get(to.zone))
      for (const below of await zonesUnder(to.position, context)) add(below)
    }
    for (const next of zone.solid ? zonesWithin(zone.solid, LONGEST_JUMP) : []) {
      if (!next.solid || reached.has(next)) continue
      if (placeNear(await readTerrain([next]), await readTerrain([zone]), next.solid, LONGEST_JUMP)) add(next)
    }
  }
  return found
}

async function zonesUnder(position: Vec3, { zonesWithin, readTerrain }: CheckContext): Promise<LinkedZone[]> {
  const under: LinkedZone[] = []
  for (const zone of zonesWithin(pointBox(position), 0)) {
    if ((await readTerrain([zone])).occupies(grow(pointBox(position), 1))) under.push(zone)
  }
  return under
}

/** A zone beyond a void, and the reached zone whose bounds are nearest to it. */
interface VoidCrossing {
  zone: LinkedZone
  from: LinkedZone
  metres: number
}

function crossingTo(zone: LinkedZone, reached: readonly LinkedZone[]): VoidCrossing {
  return reached
    .map((from) => ({ zone, from, metres: distanceXZ(zone.solid as Box, from.solid as Box) }))
    .reduce((a, b) => (b.metres < a.metres ? b : a))
}

/** The width of a void, to about a metre, and the place on its far side. */
async function measure({ zone, from }: VoidCrossing, { readTerrain }: CheckContext): Promise<[number, Vec3]> {
  const own = await readTerrain([zone])
  const other = await readTerrain([from])
  const area = zone.solid as Box
  let position = centreOf(area)
  let tooShort = LONGEST_JUMP
  let enough = distanceXZ(area, from.solid as Box) + widthOf(area) + widthOf(from.solid as Box)
  while (enough - tooShort > 0.1) {
    const metres = (tooShort + enough) / 2
    const place = placeNear(own, other, area, metres)
    if (place) enough = metres
    else tooShort = metres
    position = place ?? position
  }
  return [enough, position]
}

/** Zones that stream in, but lie beyond a void too wide to jump. Those that lie together get one finding. */
export async function zonesBeyondVoids(context: CheckContext): Promise<Finding[]> {
  const { world, zones } = context
  const { start } = world.manifest
  if (!start || start.flyTowards) return []
  const seen = new Set<LinkedZone>()
  const starts = [zones.get(start.zone) as LinkedZone, ...(await zonesUnder(start.position, context))]
  const reached = (await spread(starts, seen, context)).filter(({ solid }) => solid)
  if (reached.length === 0) return []
  // A zone with no link is an error of its own, and one with nowhere to stand is scenery.
  const linked = linkedToStart(context)
  const isMeantToBeWalked = (zone: LinkedZone): boolean =>
    linked.has(zone.id) && zone.solid !== null && !zone.start.flyTowards
  const crossings = world.zones
    .filter((zone) => !seen.has(zone) && isMeantToBeWalked(zone))
    .map((zone) => crossingTo(zone, reached))
    .sort((a, b) => a.metres - b.metres)
  const findings: Finding[] = []
  for (const crossing of crossings) {
    const { zone, from } = crossing
    if (seen.has(zone)) continue
    const others = (await spread([zone], seen, context)).filter(isMeantToBeWalked).length - 1
    const [metres, position] = await measure(crossing, context)
    const message =
      `"${zone.id}"${others > 0 ? ` and ${count(others, 'zone')} beyond it` : ''} cannot be reached on foot: at ${placeOf(position)}, ` +
      `a void of about ${metres.toFixed(0)} m parts it from "${from.id}". Close the void, or add a bridge or a path. ` +
      'If players fly or ride there, list "no-way-on-foot" under "ignore".'
    findings.push({ code: 'no-way-on-foot', severity: 'warning', zone: zone.id, position, message })
  }
  return findings
}
