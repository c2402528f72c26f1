import { centreOf, minus, moved, originNear, ZERO } from '../../format/space.ts'
import type { LocalSpace } from '../write/model-writer.ts'
import { type MeshInstance, measuredFrom } from './mesh-instance.ts'
import { meshInstancesOfAll, type Placeable } from './placeables.ts'
import type { ZoneContents } from './zone-contents.ts'

/**
 * A zone's meshes, measured from an origin near them. Vertices are 32-bit floats, whose step at a million metres is
 * 6 cm. The nodes of kept objects and empties stay in world coordinates, as do the placeables' own bounds.
 */
export interface LocalZone extends LocalSpace {
  placeables: readonly Placeable[]
  instances: MeshInstance[]
}

/** Changes the zone's mesh instances, which belong to no other zone. */
export function makeLocal({ placeables, bounds }: Pick<ZoneContents, 'placeables' | 'bounds'>): LocalZone {
  const origin = originNear(centreOf(bounds))
  const back = minus(ZERO, origin)
  const instances = meshInstancesOfAll(placeables)
  for (const instance of origin.some(Boolean) ? instances : []) {
    instance.matrix = measuredFrom(origin, instance.matrix)
    instance.bounds = moved(instance.bounds, back)
  }
  return { origin, bounds: moved(bounds, back), placeables, instances }
}
