import { grow, pointBox, type Vec3 } from '../../format/space.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { Observer } from '../zones/occupancy.ts'
import type { Streamer } from '../zones/streamer.ts'
import { zonesUnderfoot } from './underfoot.ts'

export type ArrivalProgress = { is: 'loading' | 'loaded' } | { is: 'failed'; error: Error }

type Source = Pick<Streamer, 'graph' | 'destination' | 'closeupOf' | 'blockoutOf'>

/**
 * Whether an observer's zones are solid, or have failed for so long that nobody waits for them. For the first step, a
 * blockout will do for those that are not underfoot.
 */
export function canStand(
  streamer: Source,
  observer: Observer,
  isSolid: (zone: string) => boolean,
  isFirstStep: boolean,
): boolean {
  const needed = isFirstStep ? zonesUnderfoot(streamer.graph.zones, observer) : observer.zones
  const hasStandIn = (id: string): boolean => !needed.includes(id) && streamer.blockoutOf(id)?.state === 'attached'
  return observer.zones.every((id) => isSolid(id) || hasStandIn(id) || hasLasted(streamer.closeupOf(id)))
}

/** Whether the ground at a travel's destination has loaded, is loading or has failed. */
export function progressOfArrival(
  streamer: Source,
  { zone, position }: { zone?: string; position: Vec3 },
  isSolid: (zone: string) => boolean,
  isFirstStep: boolean,
): ArrivalProgress {
  const around = streamer.destination?.zones ?? []
  // A neighbouring zone that fails to load does not fail a travel to the named zone.
  const needed = zone && around.includes(zone) ? [zone] : around
  const lost = needed.map((id) => streamer.closeupOf(id)).find(hasLasted)
  if (lost?.error) return { is: 'failed', error: lost.error }
  const { graph } = streamer
  if (!graph.covers(grow(pointBox(position), 1))) {
    return graph.failure ? { is: 'failed', error: graph.failure } : { is: 'loading' }
  }
  const { destination } = streamer
  const isLoaded = destination && around.length > 0 && canStand(streamer, destination, isSolid, isFirstStep)
  return { is: isLoaded ? 'loaded' : 'loading' }
}
