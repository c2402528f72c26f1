import type { ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, pointBox, type Vec3, volumeOf } from '../../format/space.ts'

/**
 * Of the zones whose triggers an observer is in, the one that it would say it is in: the one that it stands on, or else
 * the nearest, and of several that it is inside, the smallest.
 */
export function placeAmong(
  zones: readonly ZoneEntry[],
  position: Vec3,
  underfoot: string | null,
): ZoneEntry | undefined {
  const distanceOf = ({ bounds }: ZoneEntry): number => boxDistance(pointBox(position), bounds)
  const nearestFirst = zones.toSorted(
    (a, b) => distanceOf(a) - distanceOf(b) || volumeOf(a.bounds) - volumeOf(b.bounds),
  )
  return zones.find(({ id }) => id === underfoot) ?? nearestFirst[0]
}
