// The shape of the island: coast, hills and mountain, then level sites, trails and the river cut into them.
import { MathUtils } from 'three'
import { hash, noise } from '../art/nature.ts'
import { curveThrough, nearnessTo } from './lines.ts'
import { BRIDGES, CAVE_MOUTH, EXTENT, PEAK, RIVER, SITES, type Spot, SQUARE, TRAILS } from './plan.ts'

const { lerp, smoothstep } = MathUtils

/** Metres between the ground's vertices. */
export const CELL = 2

/** 1 within `inner` of a spot, falling to 0 at `outer`. */
export const around = (x: number, z: number, [cx, cz]: Spot, inner: number, outer: number): number =>
  1 - smoothstep(Math.hypot(x - cx, z - cz), inner, outer)

/** Roughly the metres from the coast; negative at sea. */
export function inland(x: number, z: number): number {
  const radius = (Math.abs(x / 475) ** 2.4 + Math.abs(z / 275) ** 2.4) ** (1 / 2.4)
  const ragged = 40 * (noise(x / 90, z / 90) - 0.5) + 10 * (noise(x / 24, z / 24) - 0.5)
  const bays = [Math.hypot((x + 95) / 1.5, z - 266) - 44, Math.hypot(x - 290, z - 232) - 44]
  return Math.min((1 - radius) * 285 + ragged, ...bays)
}

export const river = nearnessTo(curveThrough(RIVER), 40)

function mountain(x: number, z: number): number {
  const rise = Math.max(0, 1 - Math.hypot(x - PEAK[0], z - PEAK[1]) / 155)
  const ridges = 1 - Math.abs(2 * noise(x / 38 + 7, z / 38) - 1)
  const shoulder = 34 * Math.max(0, 1 - Math.hypot(x - 178, z + 205) / 48)
  const bearing = Math.atan2(x - PEAK[0], z - PEAK[1]) + 1.2 * noise(x / 70, z / 70)
  const spurs = 0.45 - Math.abs(Math.sin(bearing * 2.5))
  return 128 * rise ** 1.25 + (44 * (ridges - 0.6) + 26 * spurs) * rise * (1 - rise) + shoulder
}

function wild(x: number, z: number): number {
  const within = inland(x, z)
  const knolls =
    12 * around(x, z, SITES.circle, 8, 62) +
    7 * around(x, z, SITES.mill, 8, 60) +
    7 * around(x, z, SITES.temple, 24, 75)
  const hills = 1 + 15 * noise(x / 110 + 3, z / 110) ** 1.6 + 3.5 * noise(x / 34, z / 34) + knolls
  const plateau = 27 * around(x, z, [-335, -195], 80, 210)
  const height =
    Math.min(within * (within < 0 ? 0.14 : 0.09), 1.8) +
    hills * smoothstep(within, 14, 85) +
    plateau * smoothstep(within, 1, 12) +
    mountain(x, z) * smoothstep(within, 0, 45)
  return lerp(Math.min(height, 2), height, smoothstep(river(x, z).away, 8, 38))
}

const LEVELS: [spot: Spot, inner: number, outer: number, y: number][] = [
  [[SQUARE.x, SQUARE.z - 12], 36, 75, SQUARE.level],
  [PEAK, 5, 11, wild(...PEAK) - 6],
  ...BRIDGES.map((spot): (typeof LEVELS)[0] => [spot, 15, 30, 2]),
  ...Object.entries(SITES).map(([name, spot]): (typeof LEVELS)[0] => {
    const inner = name === 'temple' ? 24 : name === 'circle' ? 16 : 11
    return [spot, inner, inner + 16, wild(...spot)]
  }),
]

export const CAVE_FLOOR = Math.round(wild(...CAVE_MOUTH) - 7)

/** 1 in the cutting that leads to the cave. */
function cutting(x: number, z: number): number {
  const [across, out] = [Math.abs(x - CAVE_MOUTH[0]), z - CAVE_MOUTH[1]]
  return out < 0 ? 0 : (1 - smoothstep(across, 4, 12)) * (1 - smoothstep(out, 12, 30))
}

function levelled(x: number, z: number): number {
  const ashore = smoothstep(inland(x, z), -2, 7)
  const level = LEVELS.reduce(
    (y, [spot, inner, outer, to]) => lerp(y, to, ashore * around(x, z, spot, inner, outer)),
    wild(x, z),
  )
  return lerp(level, CAVE_FLOOR, cutting(x, z))
}

export const TRAIL_POINTS = TRAILS.map((spots) => {
  const points = curveThrough(spots)
  const heights = points.map(({ x, z }) => levelled(x, z))
  return points.map((point, i) => {
    const reach = Math.min(10, i, points.length - 1 - i)
    return point.setY(heights.slice(i - reach, i + reach + 1).reduce((sum, y) => sum + y) / (2 * reach + 1))
  })
})
export const trail = nearnessTo(TRAIL_POINTS.flat(), 12)

/** Where the shallows would reach the edge of what is modelled, they drop away into the deep before it. */
function shelfDrop(x: number, z: number): number {
  const [west, north, width, depth] = EXTENT
  const toEdge = Math.min(x - west, west + width - x, z - north, north + depth - z)
  return 4 * (1 - smoothstep(toEdge - 6 * noise(x / 19, z / 19), 0, 22))
}

function sculpted(x: number, z: number): number {
  const [base, { away, y }] = [levelled(x, z), trail(x, z)]
  const isOverCave = z < CAVE_MOUTH[1] && around(x, z, CAVE_MOUTH, 12, 13) > 0
  const trodden = isOverCave ? 0 : 1 - smoothstep(away, 2, 7)
  const slope = Math.hypot(wild(x + 1, z) - wild(x - 1, z), wild(x, z + 1) - wild(x, z - 1)) / 2
  const isLevel = LEVELS.some(([spot, inner]) => around(x, z, spot, inner, inner + 1) > 0) || cutting(x, z) > 0.9
  const rough = isLevel ? 0 : 0.1 * smoothstep(base, 0.5, 3) + 1.3 * smoothstep(slope, 0.5, 1.3)
  const height = lerp(base + rough * (hash(x, z) - 0.5), y, trodden)
  return lerp(Math.min(height, -0.75), height, smoothstep(river(x, z).away, 3.5, 9.5)) - shelfDrop(x, z)
}

const lattice = new Map<number, number>()

/** The height of a vertex of the ground, whose coordinates are multiples of `CELL`. */
export function vertexHeight(x: number, z: number): number {
  const key = x * 4096 + z
  if (!lattice.has(key)) lattice.set(key, sculpted(x, z))
  return lattice.get(key) as number
}

/** The height of the ground's triangles, so that what is put there neither floats nor sinks. */
export function groundAt(x: number, z: number): number {
  const [west, north] = [x, z].map((value) => Math.floor(value / CELL) * CELL)
  const [u, v] = [(x - west) / CELL, (z - north) / CELL]
  const [east, south] = [vertexHeight(west + CELL, north), vertexHeight(west, north + CELL)]
  if (u + v <= 1) return vertexHeight(west, north) * (1 - u - v) + east * u + south * v
  return vertexHeight(west + CELL, north + CELL) * (u + v - 1) + east * (1 - v) + south * (1 - u)
}

/** Rise over run. */
export const slopeAt = (x: number, z: number): number =>
  Math.hypot(groundAt(x + 2, z) - groundAt(x - 2, z), groundAt(x, z + 2) - groundAt(x, z - 2)) / 4
