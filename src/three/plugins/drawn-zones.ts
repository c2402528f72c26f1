import type { Object3D } from 'three'
import type { LoadedZone } from '../plugin.ts'

const isInScene = (object: Object3D): boolean => (object.parent ? isInScene(object.parent) : 'isScene' in object)

/** Takes out of `zones` those that have faded out. A zone is still drawn for a moment after it is detached. */
export function keepDrawn(zones: Set<LoadedZone>): void {
  for (const zone of zones) if (!isInScene(zone.object)) zones.delete(zone)
}
