import { Vector3 } from 'three'
import type { ObserverPlace, PathExit, Plugin, PluginContext, Vec3, Zones } from '../../world/api/index.ts'

/** The far end is fetched within `metres` of an exit, and kept until `hysteresis` times that. Only the nearest few are. */
const PREFETCH = { metres: 20, hysteresis: 1.3, most: 3 }

function exitsAround(zones: Zones, place: ObserverPlace): PathExit[] {
  const around = new Set(place.zones.flatMap(({ id, neighbours }) => [id, ...neighbours]))
  return [...around].flatMap((id) => zones.get(id)?.exits ?? [])
}

function firstEntered(exits: readonly PathExit[], from: Vec3, to: Vec3): PathExit | undefined {
  let first: { exit?: PathExit; share: number } = { share: Infinity }
  for (const exit of exits) {
    const share = exit.volume.enteredAfter(from, to) ?? Infinity
    if (share < first.share) first = { exit, share }
  }
  return first.exit
}

function followPaths({ world }: PluginContext): Plugin {
  /** With the cancel of each prefetch. */
  const prefetched = new Map<PathExit, () => void>()
  let lastPosition: Vec3 | null = null
  let lastPlace: ObserverPlace | null = null
  /** Those of `lastPlace`'s zones, and of their neighbours. */
  let exits: PathExit[] = []

  function prefetchNearest(position: Vector3): void {
    const distanceOf = (exit: PathExit): number =>
      exit.volume.bounds.distanceToPoint(position) / (prefetched.has(exit) ? PREFETCH.hysteresis : 1)
    const nearest = exits
      .filter((exit) => distanceOf(exit) <= PREFETCH.metres)
      .sort((a, b) => distanceOf(a) - distanceOf(b))
      .slice(0, PREFETCH.most)
    for (const [exit, cancel] of prefetched) {
      if (nearest.includes(exit)) continue
      prefetched.delete(exit)
      cancel()
    }
    for (const exit of nearest) if (!prefetched.has(exit)) prefetched.set(exit, world.prefetch(exit))
  }

  return {
    lateUpdate() {
      const place = world.zones.here()
      if (!place || place.isCamera || place === lastPlace) return
      if (place.zones !== lastPlace?.zones) exits = exitsAround(world.zones, place)
      lastPlace = place
      prefetchNearest(new Vector3(...place.position))
      const taken = lastPosition && firstEntered(exits, lastPosition, place.position)
      lastPosition = place.position
      // A failure is shown by the overlay.
      if (taken) world.travel(taken).catch(() => {})
    },
    // An arrival is no step, so an exit that is arrived on must be left before it is entered.
    dispose: world.on('spawn', ({ position }) => {
      lastPosition = position
    }),
  }
}

/** Takes the primary observer through the exits that it walks into, and fetches their far ends as it nears them. */
export const paths = (): Plugin => ({ setup: followPaths })
