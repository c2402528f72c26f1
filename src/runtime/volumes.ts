import { boundsOfTrigger, type Trigger } from '../core/format.ts'
import { distance, gap, grow, pointBox, union, type Vec3 } from '../core/space.ts'
import type { Engine } from '../physics/engine.ts'
import { touches } from '../physics/sensors.ts'

/** A move is tried at steps of this many metres, so that a thin volume is not jumped over. A longer move is a teleport. */
const SWEEP = { step: 0.2, longest: 30 }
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
  const near = spots.filter(({ volume }) => gap(way, boundsOfTrigger(volume)) === 0 && !touches(engine, volume, from))
  const length = distance(from, to)
  const steps = length > SWEEP.longest ? 1 : Math.ceil(length / SWEEP.step)
  for (let i = 1; near.length > 0 && i <= steps; i++) {
    const at = from.map((value, axis) => value + ((to[axis] - value) * i) / steps) as Vec3
    const met = near.find(({ volume }) => touches(engine, volume, at))
    if (met) return met
  }
  return undefined
}
