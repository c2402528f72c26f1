// Tells a sky from a room, a cave or a stadium, by what is inside it and around it.
import { type Box, boxDistance, centreOf, extentOf, minus, union, type Vec3, widthOf } from '../../format/space.ts'
import { isOversized, isSheet } from '../zone/scale-hint.ts'
import { sumOf } from './faces.ts'
import type { OutlinePart } from './outline.ts'
import { isPlane } from './seas.ts'
import type { Shell } from './shells.ts'

/** How far out things lie, from 0 at a shell's centre to 1 on its surface. */
const REACH = { inside: 0.9, middle: 0.5 }
/** The metres across from which a shell is a sky, if nothing touches it. */
const UNTOUCHED = { selfLit: 8, lit: 40 }
/** The same if ground touches it, as it does a planetarium or a hall. The widest roofs are about 300 m. */
const TOUCHED = { painted: 60, spacious: 200, any: 400 }
/** What is this many metres or less above a shell's bottom stands on it. */
const STANDING = 0.5

function reachOf(point: Vec3, bounds: Box, { planes }: Shell): number {
  const [x, y, z] = minus(point, centreOf(bounds))
  return Math.max(...planes.map((plane) => (plane[0] * x + plane[1] * y + plane[2] * z) / plane[3]))
}

/** The middle of each side of a box. Its corners would overstate a round floor. */
const sidesOf = (box: Box): Vec3[] =>
  [0, 1, 2].flatMap((axis) => [box.min, box.max].map((end) => centreOf(box).with(axis, end[axis]) as Vec3))

/** The share of the parts' triangles whose points pass a test. */
function shareOf(parts: readonly OutlinePart[], passes: (point: Vec3) => boolean): number {
  const passing = sumOf(parts, ({ points, triangles }) => (triangles * points.filter(passes).length) / points.length)
  return passing / sumOf(parts, ({ triangles }) => triangles)
}

/** A shell with nothing in it but a ball is a sun's halo. */
function isBall({ bounds, meshes, top }: OutlinePart): boolean {
  const shortest = Math.min(...minus(bounds.max, bounds.min))
  return meshes === 1 && shortest > extentOf(bounds) * 0.95 && top?.highest !== top?.lowest
}

/** Whether a shell's own bottom is the floor of what is in it, as in a room that is one box. */
function isStoodOn({ bounds }: OutlinePart, { hasBottom }: Shell, contents: readonly OutlinePart[]): boolean {
  const lowest = contents.reduce((a, b) => (b.bounds.min[1] < a.bounds.min[1] ? b : a))
  return hasBottom && Math.abs(lowest.bounds.min[1] - bounds.min[1]) <= STANDING && !isSheet(lowest.bounds)
}

/** `nearby` are the parts, of all files, within the candidate's own width of it. */
export function isSky(candidate: OutlinePart, nearby: readonly OutlinePart[]): boolean {
  const { bounds, shell, isSelfLit } = candidate
  if (!shell) return false
  const width = widthOf(bounds)
  // A shell of much the same size is another layer of the sky, such as its clouds.
  const others = nearby.filter((part) => part.isDrawn && !(part.shell && widthOf(part.bounds) > width / 2))
  const contents = others.filter((part) => boxDistance(part.bounds, bounds) === 0)
  if (contents.every(isBall) || isStoodOn(candidate, shell, contents)) return false

  const isWithin = (reach: number) => (point: Vec3) => reachOf(point, bounds, shell) <= reach
  const isUntouched = contents.every((part) => sidesOf(part.bounds).every(isWithin(REACH.inside)))
  if (isUntouched) return width >= (isSelfLit ? UNTOUCHED.selfLit : UNTOUCHED.lit)

  const things = others.filter((part) => !isPlane(part))
  if (!shell.isSeenFromInside) return false
  if (things.length === 0) return isSelfLit && width >= TOUCHED.painted
  if (shareOf(things, isWithin(1)) < 0.5 || shareOf(things, isWithin(REACH.inside)) < 0.25) return false
  const isSpacious = shareOf(things, isWithin(REACH.middle)) >= 0.9
  // Where everything is unlit, as in a world with baked light, that tells nothing.
  const isPainted = isSelfLit && (isSpacious || !things.every((part) => part.isSelfLit))
  if (isPainted) return width >= TOUCHED.painted
  // A room in millimetres is wide too.
  const triangles = sumOf(things, (part) => part.triangles)
  if (isOversized(union(things.map((part) => part.bounds)), triangles)) return false
  return width >= (isSpacious ? TOUCHED.spacious : TOUCHED.any)
}
