import { BODY_LINE, TELEPORT_DISTANCE } from '../../format/body.ts'
import { entryAlong, type Plane } from '../../format/convex.ts'
import type { Volume } from '../../format/manifest.ts'
import { centreOf, distance, type Vec3 } from '../../format/space.ts'
import type { Area, Player } from './mode.ts'

/** Moves a plane outward, so that the feet are inside it whenever some of the body's line is inside the original. */
function expandForBody([x, y, z, offset]: Plane): Plane {
  return [x, y, z, offset + Math.max(y * BODY_LINE.below, -y * BODY_LINE.above)]
}

/** Whether a body touches a volume anywhere on a straight move of its feet. */
export function meets({ planes }: Pick<Volume, 'planes'>, from: Vec3, to: Vec3): boolean {
  return entryAlong(planes.map(expandForBody), from, to) !== null
}

export type MovingPlayer = Player & { previousPosition: Vec3 | null; hasJustJoined: boolean }

export interface AreaWatcher {
  area: Area
  /** Calls the area's listeners for each player who has entered it since their `previousPosition`. */
  emitEntries(): void
}

export function watchArea(volume: Volume, players: () => readonly MovingPlayer[]): AreaWatcher {
  const listeners: ((player: Player) => void)[] = []
  const isInside = (position: Vec3): boolean => meets(volume, position, position)

  function hasEntered({ previousPosition, position, hasJustJoined }: MovingPlayer): boolean {
    if (hasJustJoined) return isInside(position)
    if (previousPosition === null || isInside(previousPosition)) return false
    const isTeleport = distance(previousPosition, position) > TELEPORT_DISTANCE
    return isTeleport ? isInside(position) : meets(volume, previousPosition, position)
  }

  return {
    area: {
      name: volume.name,
      properties: volume.properties,
      foot: centreOf(volume.bounds).with(1, volume.bounds.min[1]) as Vec3,
      players: () => players().filter(({ position }) => isInside(position)),
      onEnter(listener) {
        listeners.push(listener)
      },
    },
    emitEntries() {
      if (listeners.length === 0) return
      for (const player of players().filter(hasEntered)) {
        for (const listener of listeners) listener(player)
      }
    },
  }
}
