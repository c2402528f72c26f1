import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { CHARACTER, WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { type Box, boxDistance, centreOf, type Vec3 } from '../../format/space.ts'
import { type CheckContext, type Finding, placeOf } from './finding.ts'
import { DOWN, type Terrain } from './terrain.ts'

/** A wider gap or a higher step is a chasm or a cliff, and was meant. */
const DELIBERATE = 4
/** Distances past the end of one floor at which the next is looked for. The first two count as no gap. */
const PROBES = [0.02, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, DELIBERATE].map((metres) => metres + 0.02)
const MOST_LINES = 16
const STRIDES = 12

interface Flaw {
  code: 'seam-gap' | 'seam-step'
  metres: number
  position: Vec3
}

/** A line on the map across a seam. */
interface SeamLine {
  /** The x and z at a distance along it. */
  at(distance: number): [number, number]
  length: number
  /** The metres of the seam that it stands for. */
  share: number
}

/** How far along a line its last floor ends. Null if it has no floor, or has one at its very end. */
function endOfFloor(terrain: Terrain, { at, length }: SeamLine): number | null {
  const hasFloor = (distance: number): boolean => terrain.floorsAt(...at(distance)).length > 0
  let on = length
  let off = length
  while (on >= -1e-6 && !hasFloor(on)) {
    off = on
    on -= length / STRIDES
  }
  if (on < -1e-6 || on === off) return null
  while (off - on > 0.01) {
    const middle = (on + off) / 2
    if (hasFloor(middle)) on = middle
    else off = middle
  }
  return on
}

/** Follows `own`'s floor along a line to its end, and says what is wrong with how `other`'s takes over. */
function flawOnLine(own: Terrain, other: Terrain, all: Terrain, line: SeamLine): Flaw | null {
  const { at } = line
  const on = endOfFloor(own, line)
  if (on === null) return null
  const [x, z] = at(on)
  const y = own.floorsAt(x, z).at(-1) as number
  // Ground that goes on, though too steep to be a floor, is a hillside.
  const [aheadX, aheadZ] = at(on + PROBES[1])
  const below = all.cast([aheadX, y + CHARACTER.step, aheadZ], DOWN, 2 * CHARACTER.step)
  if (below && Math.abs(below.normal.y) < WALKABLE_NORMAL_Y) return null
  for (const [i, beyond] of PROBES.entries()) {
    const riseTo = (terrain: Terrain): number =>
      Math.min(...terrain.floorsAt(...at(on + beyond)).map((floor) => Math.abs(floor - y)))
    const rise = riseTo(all)
    if (rise > DELIBERATE) continue
    if (riseTo(other) > rise) return null
    if (i >= 2) return { code: 'seam-gap', metres: beyond - 0.02, position: [x, y, z] }
    return rise > CHARACTER.step + beyond ? { code: 'seam-step', metres: rise, position: [x, y, z] } : null
  }
  return null
}

/** Lines across the strip in which two boxes meet, from the first towards the second. */
function linesAcross(a: Box, b: Box): SeamLine[] {
  const low = [0, 1, 2].map((i) => Math.max(a.min[i], b.min[i]))
  const high = [0, 1, 2].map((i) => Math.min(a.max[i], b.max[i]))
  const across = high[0] - low[0] < high[2] - low[2] ? 0 : 2
  const along = 2 - across
  const sign = Math.sign(centreOf(b)[across] - centreOf(a)[across]) || 1
  const from = Math.min(low[across], high[across]) - 1
  const to = Math.max(low[across], high[across]) + 1
  const width = high[along] - low[along]
  const count = width < 1 ? 0 : Math.max(3, Math.min(MOST_LINES, Math.floor(width / 2)))
  return Array.from({ length: count }, (_, i) => {
    const side = low[along] + ((i + 0.5) * width) / count
    const ahead = (s: number): number => (sign > 0 ? from + s : to - s)
    return { at: (s) => (across === 0 ? [ahead(s), side] : [side, ahead(s)]), length: to - from, share: width / count }
  })
}

/** Gaps and steps in the floor where a zone meets each later neighbour. Cells of one file were cut, and fit. */
export async function seamFlaws(
  zone: LinkedZone,
  { neighboursOf, readTerrain, solidObjectAt }: CheckContext,
): Promise<Finding[]> {
  const { id, solid, source } = zone
  const findings: Finding[] = []
  const touching = neighboursOf(zone).filter(
    (each) => solid && each.solid && boxDistance(solid, each.solid) <= DELIBERATE,
  )
  for (const next of touching.filter((each) => each.id > id && each.source !== source)) {
    const lines = linesAcross(solid as Box, next.solid as Box)
    if (lines.length === 0) continue
    const own = await readTerrain([zone])
    const other = await readTerrain([next])
    const all = await readTerrain([zone, ...touching])
    const flaws = lines.map((line) => flawOnLine(own, other, all, line))
    for (const code of ['seam-gap', 'seam-step'] as const) {
      // A flaw counts only if the next line has it too. One alone is a prop that hangs over the border.
      const found = flaws.filter(
        (flaw, i): flaw is Flaw => flaw?.code === code && [flaws[i - 1]?.code, flaws[i + 1]?.code].includes(code),
      )
      if (found.length === 0) continue
      const { metres, position } = found.reduce((a, b) => (b.metres > a.metres ? b : a))
      const object = solidObjectAt(zone, position)
      const what = code === 'seam-gap' ? `a gap of up to ${metres.toFixed(2)} m` : `a step of ${metres.toFixed(2)} m`
      const message =
        `The floor of "${id}"${object ? ` ("${object}")` : ''} meets that of "${next.id}" with ${what} at ${placeOf(position)}, ` +
        `along about ${(found.length * lines[0].share).toFixed(0)} m. Snap the two edges together${code === 'seam-step' ? ', or add a ramp' : ''}.`
      findings.push({ code, severity: 'warning', zone: id, object, position, message })
    }
  }
  return findings
}
