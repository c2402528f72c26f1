import { agentSizeOf, CHARACTER } from '../../format/body.ts'
import { minus, type Vec3 } from '../../format/space.ts'
import { advanced, dot, endOfFloor, type FloorEdge, nearestHeight, turned } from './floor-edges.ts'
import { longestJump } from './jumps.ts'
import { DOWN, type Terrain, UP } from './terrain.ts'

/** A higher step is a cliff, and a wider gap is a chasm. */
export const DELIBERATE = 4
/** A wider gap cannot be jumped. It is no flaw in a seam, though it may shut a zone off. */
export const WIDEST_GAP = longestJump(0, agentSizeOf({}))
/** Distances past the end of one floor at which the next is looked for. */
const PROBES = [0.02, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, DELIBERATE, 5, WIDEST_GAP]
/** A crack up to this wide is no gap. */
const CRACK = 0.1
/** Each probe goes a little further, so that it does not land on an edge. */
const SLACK = 0.02

export interface Flaw extends FloorEdge {
  code: 'seam-gap' | 'seam-step'
  metres: number
  /** Where the other zone's floor begins. */
  beyond: Vec3
}

/** The terrain on the far side of a seam, and all that is around it. */
interface SeamTerrain {
  other: Terrain
  all: Terrain
}

/** The first floor past an edge that is within `range` of its height. Null if there is none, or other ground comes first. */
function floorPast(all: Terrain, { position, outwards }: FloorEdge, range: number): { at: Vec3; gap: number } | null {
  for (const gap of PROBES) {
    const [x, y, z] = advanced(position, outwards, gap + SLACK)
    const floor = nearestHeight(all.floorsAt(x, z), y, range)
    if (floor !== undefined) return { at: [x, floor, z], gap }
    // Ground that goes on, though too steep to be a floor or wound the wrong way, is no gap.
    if (gap >= CRACK && all.cast([x, y + CHARACTER.step, z], DOWN, CHARACTER.step + CHARACTER.height)) return null
  }
  return null
}

/** Whether a body has room on both sides of a flaw, and no wall or railing keeps it from crossing. */
function isOpen(all: Terrain, { position, outwards, beyond }: Flaw): boolean {
  const before = advanced(position, outwards, -CHARACTER.radius)
  const after = advanced(beyond, outwards, CHARACTER.radius)
  const isCovered = ([x, y, z]: Vec3): boolean =>
    all.cast([x, y + CHARACTER.step, z], UP, CHARACTER.height - CHARACTER.step) !== null
  const waist = Math.max(before[1], after[1]) + CHARACTER.height / 2
  const across = Math.hypot(after[0] - before[0], after[2] - before[2])
  return !isCovered(before) && !isCovered(after) && !all.cast([before[0], waist, before[2]], outwards, across)
}

/** `at` is on the far floor, which the probe of `gap` metres has found and the one before it has not. */
function gapTo(all: Terrain, edge: FloorEdge, at: Vec3, gap: number): Flaw {
  const unknown = gap - PROBES[PROBES.indexOf(gap) - 1]
  const beyond = endOfFloor(all, at, turned(edge.outwards, Math.PI), unknown)
  return { ...edge, beyond, code: 'seam-gap', metres: dot(minus(beyond, edge.position), edge.outwards) }
}

/** What is wrong with how another zone's floor takes over at the edge of one zone's, if anything. */
export function flawAt(edge: FloorEdge, { other, all }: SeamTerrain): Flaw | null {
  const [x, y, z] = edge.position
  // The same storey comes first: the floor below a gap is not what the edge was meant to meet.
  const level = floorPast(all, edge, CHARACTER.height)
  const next = level && level.gap <= DELIBERATE ? level : (floorPast(all, edge, DELIBERATE) ?? level)
  if (!next) return null
  const { at, gap } = next
  const rise = Math.abs(at[1] - y)
  if (gap <= CRACK && rise <= CHARACTER.step + gap + SLACK) return null
  if (nearestHeight(other.floorsAt(at[0], at[2]), at[1], SLACK) === undefined) return null
  // A floor that goes on under or over the edge is another storey, as the ground is to a table.
  const isOtherStorey = rise > CHARACTER.step && nearestHeight(all.floorsAt(x, z), at[1], rise / 2) !== undefined
  if (isOtherStorey) return null
  const flaw: Flaw = gap > CRACK ? gapTo(all, edge, at, gap) : { ...edge, beyond: at, code: 'seam-step', metres: rise }
  return isOpen(all, flaw) ? flaw : null
}
