import type { ChunkError } from '../../format/manifest.ts'
import { type Box, boxDistance, centreOf, distance, pointBox, type Vec3 } from '../../format/space.ts'

/** Where the world is seen from, and how finely. Which way a perspective camera looks plays no part. */
export type Viewpoint =
  | {
      kind: 'perspective'
      position: Vec3
      /** The metres that a pixel covers, one metre away. */
      pixel: number
      /** The camera may be anywhere this near to `position`, as one that orbits a player is. */
      radius: number
    }
  | {
      kind: 'orthographic'
      position: Vec3
      /** The metres that a pixel covers. */
      pixel: number
      /** From the middle of the picture to a corner, in metres. */
      radius: number
      direction: Vec3
    }

/** Nothing is taken to be nearer to a camera than this many metres, or this share of its orbit. */
const NEAREST = { metres: 0.4, ofOrbit: 0.25 }
/** Outside an orthographic picture, pixels grow by this many times their size for each radius of it. */
const FALL_OFF = 8

function pixelSizeFrom(viewpoint: Viewpoint, box: Box): number {
  const { position, pixel, radius } = viewpoint
  if (viewpoint.kind === 'perspective') {
    const nearest = Math.max(NEAREST.metres, radius * NEAREST.ofOrbit)
    return pixel * Math.max(nearest, boxDistance(pointBox(position), box) - radius)
  }
  const offset = centreOf(box).map((value, axis) => value - position[axis]) as Vec3
  const along = offset.reduce((sum, value, axis) => sum + value * viewpoint.direction[axis], 0)
  const aside = Math.sqrt(Math.max(0, Math.hypot(...offset) ** 2 - along ** 2)) - distance(box.min, box.max) / 2
  return pixel * (1 + (FALL_OFF * Math.max(0, aside - radius)) / radius)
}

/** The metres that a pixel covers at the nearest point of a box. Infinity with no viewpoint. */
export function pixelSizeAt(viewpoints: readonly Viewpoint[], box: Box): number {
  let least = Infinity
  for (const viewpoint of viewpoints) least = Math.min(least, pixelSizeFrom(viewpoint, box))
  return least
}

/** By how many pixels a blockout or a group is off. Above 1, the difference is visible. */
export const errorInPixels = (viewpoints: readonly Viewpoint[], { bounds, error }: ChunkError): number =>
  error / pixelSizeAt(viewpoints, bounds)

export function isSameViewpoint(a: Viewpoint, b: Viewpoint): boolean {
  if (a.pixel !== b.pixel || a.radius !== b.radius || distance(a.position, b.position) > 0) return false
  if (a.kind === 'orthographic' && b.kind === 'orthographic') return distance(a.direction, b.direction) === 0
  return a.kind === b.kind
}

/** Whether two viewpoints call for other detail, even at one place. */
export function differInLens(a: Viewpoint, b: Viewpoint): boolean {
  if (Math.abs(Math.log(a.pixel / b.pixel)) > 0.02 || Math.abs(a.radius - b.radius) > 0.02 * a.radius) return true
  if (a.kind === 'orthographic' && b.kind === 'orthographic') return distance(a.direction, b.direction) > 0.02
  return a.kind !== b.kind
}
