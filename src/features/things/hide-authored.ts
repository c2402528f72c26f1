import { Vector3 } from 'three'
import type { AssembledWorld } from '../../world/create-world.ts'
import type { BuiltZone } from '../../world/load/zone-loader.ts'
import { catalogueOf, type FoundObject, matches, type Selector } from './find.ts'

/** A collider may stand out from a coarse level by this share of the object's size, and by these metres. */
const SLACK = { share: 0.2, metres: 0.02 }
const HIDDEN = { visible: false }

/**
 * Hides the objects that mark where loose things begin, and takes away their colliders. It does so in the very frame in
 * which a zone attaches, or a body that is at home would begin inside one. Returns the cancel.
 */
export function hideAuthored(
  { world, physics }: Pick<AssembledWorld, 'world' | 'physics'>,
  selector: Selector,
): () => void {
  const cancels = new Map<BuiltZone, (() => void)[]>()

  function hide(zone: BuiltZone, { name, object }: FoundObject): () => void {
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

  return world.addPlugin({
    attach(zone: BuiltZone) {
      if (cancels.has(zone)) return
      const found = catalogueOf(zone.object).filter((each) => matches(selector, each))
      cancels.set(
        zone,
        found.map((each) => hide(zone, each)),
      )
    },
    // Not on detach: a neighbour is still drawn, and the body still lives.
    release(zone: BuiltZone) {
      for (const cancel of cancels.get(zone) ?? []) cancel()
      cancels.delete(zone)
    },
    dispose() {
      for (const cancel of [...cancels.values()].flat()) cancel()
    },
  })
}
