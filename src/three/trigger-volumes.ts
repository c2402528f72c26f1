import { boundsOfTrigger, type Trigger } from '../format/manifest.ts'
import { boxDistance, distance, grow, pointBox, union, type Vec3 } from '../format/space.ts'
import type { Engine } from '../rapier/engine.ts'
import { meetsAfter, touches } from '../rapier/sensors.ts'

/** A move of more than this many metres is a teleport, which meets nothing on its way. */
const LONGEST_MOVE = 30
/** More than a body reaches past its feet. */
const REACH = 2.5

/** The first of `spots` whose volume a body meets on its way. One that it was already in at `from` does not count. */
export function firstEntered<Spot extends { volume: Trigger }>(
  engine: Engine,
  spots: readonly Spot[],
  from: Vec3,
  to: Vec3,
): Spot | undefined {
  const way = grow(union([pointBox(from), pointBox(to)]), REACH)
  const near = spots.filter(
    ({ volume }) => boxDistance(way, boundsOfTrigger(volume)) === 0 && !touches(engine, volume, from),
  )
  const isTeleport = distance(from, to) > LONGEST_MOVE
  let [first, earliest]: [Spot | undefined, number] = [undefined, Number.POSITIVE_INFINITY]
  for (const spot of near) {
    const onTheWay = isTeleport ? null : meetsAfter(engine, spot.volume, from, to)
    const share = onTheWay ?? (touches(engine, spot.volume, to) ? 1 : null)
    if (share !== null && share < earliest) [first, earliest] = [spot, share]
  }
  return first
}
