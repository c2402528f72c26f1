import type { LoadedZone, PluginContext, Selector } from '../../world/api/index.ts'

/**
 * Hides the objects that mark where loose things begin, and takes away their colliders. It does so in the very frame in
 * which a zone attaches, or a body that is at home would begin inside one. Returns the cancel.
 */
export function hideAuthored({ world, removeObject }: PluginContext, selector: Selector): () => void {
  const cancels = new Map<LoadedZone, (() => void)[]>()
  return world.addPlugin({
    attach(zone) {
      if (cancels.has(zone)) return
      cancels.set(
        zone,
        zone.findObjects(selector).map((each) => removeObject(zone, each)),
      )
    },
    // Not on detach: a neighbour is still drawn, and the body still lives.
    release(zone) {
      for (const cancel of cancels.get(zone) ?? []) cancel()
      cancels.delete(zone)
    },
    dispose() {
      for (const cancel of [...cancels.values()].flat()) cancel()
    },
  })
}
