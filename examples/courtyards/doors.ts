import type { Plugin, Thing } from 'seamwalk/three'
import { MathUtils } from 'three'
import { onUse } from './on-use.ts'

/** Swings each object with the property `door` about its origin. Zone state remembers which are open. */
export const doors: Plugin = {
  setup({ world }) {
    const attached = new Set<Thing>()
    const isOpen = ({ zone, id }: Thing): boolean => world.state.get(zone, id) === true
    const angleOf = (door: Thing): number => (isOpen(door) ? Math.PI / 2 : 0)
    const toggle = (door: Thing): void => world.state.set(door.zone, door.id, !isOpen(door))
    const stopUsing = onUse(world, () => [...attached], toggle)
    const stopWatching = world.watchObjects({ property: 'door' }, (door) => {
      door.object.rotation.y = angleOf(door)
      attached.add(door)
      return () => void attached.delete(door)
    })
    return {
      update(seconds) {
        for (const door of attached) {
          const { rotation } = door.object
          rotation.y += MathUtils.clamp(angleOf(door) - rotation.y, -3 * seconds, 3 * seconds)
        }
      },
      dispose() {
        stopUsing()
        stopWatching()
      },
    }
  },
}
