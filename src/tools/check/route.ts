import { CHARACTER, WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import { DOWN, type Terrain } from './terrain.ts'

/** The side of the grid that is searched. It is fine enough for a door, and for stairs. */
const CELL = 0.5
/** Both are a little more careful than the player needs to be, so that what is found can surely be walked. */
const CLIMB = CHARACTER.step - 0.03
const RADIUS = CHARACTER.radius + 0.12
const MOST_CELLS = 120_000
/** Above 1, the search makes for the goal: far sooner done, for a route that is a little longer. */
const GREED = 2
const MOVES = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => [x, z])).filter(([x, z]) => x || z)

/** Where one stands after a short move from a height to a point of the map, if one can. */
function stepTo(terrain: Terrain, x: number, from: number, z: number): Vec3 | null {
  const ground = terrain.cast([x, from + CLIMB, z], DOWN, 2 * CLIMB)
  if (!ground || Math.abs(ground.normal.y) < WALKABLE_NORMAL_Y + 0.05) return null
  const y = from + CLIMB - ground.distance
  return [0.9, 1.4].some((height) => terrain.touching([x, y + height, z], RADIUS)) ? null : [x, y, z]
}

function isStraightWalk(terrain: Terrain, from: Vec3, to: Vec3): boolean {
  const steps = Math.ceil(distance(from, to) / (CELL / 2))
  let at: Vec3 | null = from
  for (let i = 1; at && i <= steps; i++) {
    const x = from[0] + ((to[0] - from[0]) * i) / steps
    const z = from[2] + ((to[2] - from[2]) * i) / steps
    at = stepTo(terrain, x, at[1], z)
  }
  return at !== null && Math.abs(at[1] - to[1]) < CLIMB
}

/** Keeps only the corners that cannot be cut. */
function straighten(terrain: Terrain, cells: Vec3[]): Vec3[] {
  const corners: Vec3[] = []
  for (let from = 0; from < cells.length - 1; ) {
    let leap = Math.min(64, cells.length - 1 - from)
    while (leap > 1 && !isStraightWalk(terrain, cells[from], cells[from + leap])) leap = Math.floor(leap * 0.7)
    from += leap
    corners.push(cells[from])
  }
  return corners
}

/** Names the cells of a grid that has one at `start`, and each storey's apart. */
const keysFrom =
  (start: Vec3) =>
  (x: number, y: number, z: number): string =>
    `${Math.round((x - start[0]) / CELL)},${Math.round(y / 1.5)},${Math.round((z - start[2]) / CELL)}`

/** The places that can be walked to from `start`, with no jump, nearest first. None if one cannot stand there. */
export function* placesAround(terrain: Terrain, start: Vec3): Generator<Vec3> {
  const keyOf = keysFrom(start)
  const first = stepTo(terrain, ...start)
  const places = new Map(first ? [[keyOf(...first), first]] : [])
  // The loop also visits the places that it adds.
  for (const [x, y, z] of places.values()) {
    yield [x, y, z]
    for (const [dx, dz] of MOVES) {
      const next: Vec3 = [x + dx * CELL, y, z + dz * CELL]
      const at = places.has(keyOf(...next)) ? null : stepTo(terrain, ...next)
      if (at && !places.has(keyOf(...at))) places.set(keyOf(...at), at)
    }
  }
}

interface RouteNode {
  at: Vec3
  walked: number
  before: RouteNode | null
}

/** Places to walk straight between, with no jump, from `start` to within `near` of `goal`. Null if none were found. */
export function findRoute(terrain: Terrain, start: Vec3, goal: Vec3, near = 1.5): Vec3[] | null {
  const keyOf = keysFrom(start)
  const seen = new Set<string>()
  // A bucket for each whole metre of cost stands in for a heap.
  const buckets: RouteNode[][] = [[{ at: start, walked: 0, before: null }]]
  for (let cost = 0; cost < buckets.length && seen.size < MOST_CELLS; ) {
    const cell = buckets[cost]?.pop()
    if (!cell) {
      cost++
      continue
    }
    const [x, y, z] = cell.at
    if (Math.hypot(x - goal[0], z - goal[2]) <= near && Math.abs(y - goal[1]) < 2) {
      const cells: Vec3[] = []
      for (let each: RouteNode | null = cell; each; each = each.before) cells.push(each.at)
      return straighten(terrain, cells.reverse())
    }
    for (const [dx, dz] of MOVES) {
      const nx = x + dx * CELL
      const nz = z + dz * CELL
      const at = seen.has(keyOf(nx, y, nz)) ? null : stepTo(terrain, nx, y, nz)
      if (!at || seen.has(keyOf(...at))) continue
      seen.add(keyOf(...at))
      const walked = cell.walked + distance(cell.at, at)
      const bucket = Math.round(walked + GREED * distance(at, goal))
      buckets[bucket] ??= []
      buckets[bucket].push({ at, walked, before: cell })
      cost = Math.min(cost, bucket)
    }
  }
  return null
}
