import { distance, type Vec3 } from '../../format/space.ts'
import { createRecentMotion, type RecentMotion } from './velocity.ts'

/** Whatever occupies triggers: the player, a vehicle or the camera. */
export interface Observer {
  position: Vec3
  /** The direction of its last few metres. */
  heading: Vec3
  /** Where `heading` was last worked out. */
  anchor: Vec3
  motion: RecentMotion
  /** The zone that a travel to here has named, if it is a travel's destination. */
  namedZone?: string
  /** The axis that it ignores, in a 2D world. */
  flatAxis?: number
  /** The zones whose moving objects it is on or beside. It is in those too, however far they have carried it. */
  ridden?: readonly string[]
  /** The zones that it is in, or was last in if it is outside every trigger. */
  zones: readonly string[]
}

/** The plan is made again each time an observer has moved this far. */
export const REPLAN_DISTANCE = 4

export const createObserver = (position: Vec3, zones: readonly string[] = []): Observer => ({
  position,
  heading: [0, 0, 0],
  anchor: position,
  motion: createRecentMotion(position),
  zones,
})

export const hasMovedFar = ({ position, anchor }: Observer): boolean => distance(position, anchor) >= REPLAN_DISTANCE

export function updateHeading(observer: Observer): void {
  const { position, anchor } = observer
  const moved = distance(position, anchor)
  observer.heading = position.map((value, axis) => (value - anchor[axis]) / moved) as Vec3
  observer.anchor = position
}

/** Which zones are occupied, with the exit delay applied. */
export interface Occupancy {
  /** Zones with an observer in them now. */
  readonly entered: ReadonlySet<string>
  /** The entered zones, and those that were left less than the exit delay ago. */
  readonly occupied: ReadonlySet<string>
  /** Takes the zones that observers are in now, and says whether `occupied` changed. */
  update(inside: ReadonlySet<string>, now: number, exitDelay: number): boolean
}

export function createOccupancy(notify: (event: 'enter' | 'exit', zone: string) => void): Occupancy {
  const entered = new Set<string>()
  const occupied = new Set<string>()
  const leftAt = new Map<string, number>()
  return {
    entered,
    occupied,
    update(inside, now, exitDelay) {
      let changed = false
      for (const zone of entered) {
        if (inside.has(zone)) continue
        entered.delete(zone)
        leftAt.set(zone, now)
        notify('exit', zone)
      }
      for (const zone of inside) {
        if (entered.has(zone)) continue
        if (!occupied.has(zone)) changed = true
        entered.add(zone)
        occupied.add(zone)
        leftAt.delete(zone)
        notify('enter', zone)
      }
      for (const [zone, time] of leftAt) {
        if (now - time < exitDelay) continue
        leftAt.delete(zone)
        occupied.delete(zone)
        changed = true
      }
      return changed
    },
  }
}
