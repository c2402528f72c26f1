import { grow, pointBox, type Vec3 } from '../format/space.ts'
import { hasLasted } from './retry.ts'
import type { Streamer } from './streamer.ts'

export type ArrivalProgress = { is: 'loading' | 'loaded' } | { is: 'failed'; error: Error }

/** Whether each of `zones` is solid, or has failed for so long that nobody waits for it. */
export const areSolidOrLost = (
  streamer: Pick<Streamer, 'closeupOf'>,
  zones: readonly string[],
  isSolid: (zone: string) => boolean,
): boolean => zones.every((id) => isSolid(id) || hasLasted(streamer.closeupOf(id)))

/** How far the ground at a travel's destination has come. */
export function progressOfArrival(
  streamer: Pick<Streamer, 'graph' | 'destination' | 'closeupOf'>,
  { zone, position }: { zone?: string; position: Vec3 },
  isSolid: (zone: string) => boolean,
): ArrivalProgress {
  const around = streamer.destination?.zones ?? []
  // A zone next door that will not load keeps nobody out of the one that was asked for.
  const needed = zone && around.includes(zone) ? [zone] : around
  const lost = needed.map(streamer.closeupOf).find(hasLasted)
  if (lost?.error) return { is: 'failed', error: lost.error }
  const { graph } = streamer
  if (!graph.covers(grow(pointBox(position), 1))) {
    return graph.failure ? { is: 'failed', error: graph.failure } : { is: 'loading' }
  }
  return around.length > 0 && areSolidOrLost(streamer, around, isSolid) ? { is: 'loaded' } : { is: 'loading' }
}
