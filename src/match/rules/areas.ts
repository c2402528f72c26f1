import type { Volume } from '../../format/manifest.ts'
import { centreOf, distance, type Vec3 } from '../../format/space.ts'
import type { Area, Player } from './mode.ts'

/** A player is an upright line, as for a zone's trigger: its middle above the feet, and half its length. */
const BODY = { middle: 0.75, half: 1.05 }
/** A longer move is a teleport, and passes through nothing. */
const LONGEST_SWEEP = 30

/** Whether a body meets a volume anywhere on its way. */
export function meets({ planes }: Pick<Volume, 'planes'>, from: Vec3, to: Vec3): boolean {
  let [enters, leaves] = [0, 1]
  for (const [x, y, z, offset] of planes) {
    const outside = (at: Vec3): number =>
      x * at[0] + y * (at[1] + BODY.middle) + z * at[2] - offset - Math.abs(y) * BODY.half
    const [before, after] = [outside(from), outside(to)]
    if (before > 0 && after > 0) return false
    if (before > 0) enters = Math.max(enters, before / (before - after))
    if (after > 0) leaves = Math.min(leaves, before / (before - after))
  }
  return enters <= leaves
}

export type Mover = Player & { from: Vec3 | null }

/** An area, and the function that tells its listeners who has come in since each player's `from`. */
export function watchArea(volume: Volume, movers: () => readonly Mover[]): { area: Area; look(): void } {
  const listeners: ((player: Player) => void)[] = []
  const holds = (at: Vec3): boolean => meets(volume, at, at)
  const hasEntered = ({ from, position }: Mover): boolean =>
    from !== null && !holds(from) && meets(volume, distance(from, position) > LONGEST_SWEEP ? position : from, position)
  return {
    area: {
      name: volume.name,
      properties: volume.properties,
      foot: centreOf(volume.bounds).with(1, volume.bounds.min[1]) as Vec3,
      players: () => movers().filter(({ position }) => holds(position)),
      onEnter: (listener) => void listeners.push(listener),
    },
    look() {
      if (listeners.length === 0) return
      for (const player of movers().filter(hasEntered)) for (const listener of listeners) listener(player)
    },
  }
}
