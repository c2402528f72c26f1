import { type ReactNode, useLayoutEffect, useState } from 'react'
import { Group } from 'three'
import { useEnclosingWorld } from './context.ts'

/**
 * A renderer updates matrices from the scene down, and finds this group at its position. A `<RigidBody>` asks for its
 * place from below, and is told that the group is at zero, so its own position stays the one that Rapier has.
 */
class OffsetGroup extends Group {
  override updateWorldMatrix(): boolean {
    this.matrixWorld.identity()
    return true
  }
}

/** Its children are positioned as Rapier measures, from the world's `origin`, and are drawn where that is in the world. */
export function FromOrigin({ children }: { children?: ReactNode }): ReactNode {
  const { store } = useEnclosingWorld('<FromOrigin>').world
  const [group] = useState(() => new OffsetGroup())
  // Not through React's state, which would come a frame after the bodies have moved.
  useLayoutEffect(() => {
    group.position.fromArray(store.getState().origin)
    return store.subscribe(({ origin }) => group.position.fromArray(origin))
  }, [group, store])
  return <primitive object={group}>{children}</primitive>
}
