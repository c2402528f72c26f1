import { Vector3 } from 'three'
import type { WorldApi } from '../api/world-api.ts'
import type { BuiltZone } from '../load/built-zone.ts'
import type { Physics } from '../physics/physics.ts'
import type { FoundObject } from './selector.ts'

/** A collider may stand out from a coarse level by this share of the object's size, and by these metres. */
const SLACK = { share: 0.2, metres: 0.02 }
const HIDDEN = { visible: false }

/** Hides an object and takes away its collider, even if both were merged. The returned cancel shows it again. */
export function removeObject(
  world: WorldApi,
  physics: Physics | null,
  zone: BuiltZone,
  { name, object }: FoundObject,
): () => void {
  // An addressable object is not solid while it is hidden, but a static one would be.
  const bounds = zone.objects.boundsOfStatic(object)
  if (bounds && !bounds.isEmpty()) {
    const slack = SLACK.metres + SLACK.share * Math.max(...bounds.getSize(new Vector3()))
    physics?.colliders.cutOut(zone, bounds.expandByScalar(slack))
  }
  // An empty has nothing to hide.
  if (zone.objects.whyNot(object, HIDDEN)) return () => {}
  return world.overrideObject({ zone: zone.id, name, object }, HIDDEN)
}
