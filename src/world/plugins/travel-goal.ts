import type { Direction, Goal, TravelSettings } from '../../streaming/travel/destination.ts'
import type { TravelOptions, TravelTarget } from '../api/travel.ts'
import type { PathExit } from '../api/zones.ts'

/** Leaves out an angle that is not given, so that it overrules nothing. */
function givenAngles({ yaw, pitch }: Partial<Direction>): Partial<Direction> {
  return { ...(yaw !== undefined && { yaw }), ...(pitch !== undefined && { pitch }) }
}

export function goalOf(target: TravelTarget<string> | PathExit, { toGround }: TravelOptions = {}): Goal {
  if (target === null || typeof target === 'string') return target
  if (Array.isArray(target)) return { position: target, isExact: !toGround }
  if (typeof target === 'object' && 'volume' in target) {
    const { min, max } = target.volume.bounds
    return { ...target.to, through: { path: target.path, bounds: { min: min.toArray(), max: max.toArray() } } }
  }
  if (!Array.isArray(target?.position)) {
    throw new Error(`A travel needs a zone's id, an [x, y, z] or a pose, and got ${JSON.stringify(target)}.`)
  }
  // A spawn's yaw also levels the view.
  const spawn = toGround ? { yaw: target.yaw } : { isExact: true }
  return { position: target.position, ...spawn, direction: givenAngles(target) }
}

export const settingsOf = (options: TravelOptions = {}): TravelSettings => ({
  quiet: options.transition === false,
  direction: givenAngles(options),
})
