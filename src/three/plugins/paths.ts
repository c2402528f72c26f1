import { boundsOfTrigger, type Exit } from '../../format/manifest.ts'
import { boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import type { World } from '../create-world.ts'
import { firstEntered } from '../trigger-volumes.ts'

/** The far end is fetched within `metres` of an exit, and kept until `slack` times that. Only the nearest few are. */
const NEAR = { metres: 20, slack: 1.3, most: 3 }

/** Takes the lead through the exits that it walks into, and fetches their far ends as it nears them. Returns the tick. */
export function followPaths(world: World): () => void {
  const prefetched = new Map<Exit, () => void>()
  let last: Vec3 | null = null
  // An arrival is no step, so an exit that is arrived on must be left before it is entered.
  world.events.on('spawn', ({ position }) => {
    last = position
  })

  return () => {
    const { streamer, observer } = world
    if (!streamer || !observer || world.travelling) return
    const { zones } = streamer.graph
    const around = new Set(observer.zones.flatMap((id) => [id, ...(zones.get(id)?.neighbours ?? [])]))
    const exits = [...around].flatMap((id) => zones.get(id)?.exits ?? [])
    const [from, at] = [last, observer.position]
    last = at

    const near = exits
      .map((exit) => ({
        exit,
        away: boxDistance(pointBox(at), boundsOfTrigger(exit.volume)) / (prefetched.has(exit) ? NEAR.slack : 1),
      }))
      .filter(({ away }) => away <= NEAR.metres)
      .sort((a, b) => a.away - b.away)
      .slice(0, NEAR.most)
      .map(({ exit }) => exit)
    for (const [exit, cancel] of prefetched) if (!near.includes(exit) && prefetched.delete(exit)) cancel()
    for (const exit of near) if (!prefetched.has(exit)) prefetched.set(exit, streamer.prefetch(exit.to))

    const taken = from && firstEntered(world.host.engine, exits, from, at)
    // A failure is shown by the overlay.
    if (taken) world.travel({ ...taken.to, through: taken }).catch(() => {})
  }
}
