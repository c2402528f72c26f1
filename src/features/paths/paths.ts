import { boundsOfTrigger, type Exit } from '../../format/manifest.ts'
import { boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import type { Streamer } from '../../streaming/zones/streamer.ts'
import { entriesOf } from '../../streaming/zones/zone-graph.ts'
import { type FeatureContext, type ObserverPlace, primaryPlaceOf } from '../../world/feature.ts'
import type { Plugin } from '../../world/api/hooks.ts'
import { firstEntered } from '../../world/observers/trigger-volumes.ts'

/** The far end is fetched within `metres` of an exit, and kept until `hysteresis` times that. Only the nearest few are. */
const PREFETCH = { metres: 20, hysteresis: 1.3, most: 3 }

function exitsAround({ graph }: Streamer, { zones }: ObserverPlace): Exit[] {
  const around = new Set(zones.flatMap(({ id, neighbours }) => [id, ...neighbours]))
  return entriesOf(graph.zones, around).flatMap((zone) => zone.exits ?? [])
}

function followPaths(parts: Pick<FeatureContext, 'events' | 'observers' | 'travel'>): Plugin {
  const { events, observers, travel } = parts
  /** With the cancel of each prefetch. */
  const prefetched = new Map<Exit, () => void>()
  let lastPosition: Vec3 | null = null
  let lastPlace: ObserverPlace | null = null
  /** Those of `lastPlace`'s zones, and of their neighbours. */
  let exits: Exit[] = []

  function prefetchNearest(streamer: Streamer, position: Vec3): void {
    const distanceOf = (exit: Exit): number =>
      boxDistance(pointBox(position), boundsOfTrigger(exit.volume)) / (prefetched.has(exit) ? PREFETCH.hysteresis : 1)
    const nearest = exits
      .filter((exit) => distanceOf(exit) <= PREFETCH.metres)
      .sort((a, b) => distanceOf(a) - distanceOf(b))
      .slice(0, PREFETCH.most)
    for (const [exit, cancel] of prefetched) {
      if (nearest.includes(exit)) continue
      prefetched.delete(exit)
      cancel()
    }
    for (const exit of nearest) if (!prefetched.has(exit)) prefetched.set(exit, streamer.prefetch(exit.to))
  }

  return {
    lateUpdate() {
      const place = primaryPlaceOf(parts)
      const { streamer } = travel.current
      if (!place || !streamer || observers.isCameraOnly || place === lastPlace) return
      if (place.zones !== lastPlace?.zones) exits = exitsAround(streamer, place)
      lastPlace = place
      prefetchNearest(streamer, place.position)
      const taken = lastPosition && firstEntered(exits, lastPosition, place.position)
      lastPosition = place.position
      // A failure is shown by the overlay.
      if (taken) travel.travel({ ...taken.to, through: taken }).catch(() => {})
    },
    // An arrival is no step, so an exit that is arrived on must be left before it is entered.
    dispose: events.on('spawn', ({ position }) => {
      lastPosition = position
    }),
  }
}

/** Takes the primary observer through the exits that it walks into, and fetches their far ends as it nears them. */
export const paths = (): Plugin => ({ setup: (context: FeatureContext) => followPaths(context) })
