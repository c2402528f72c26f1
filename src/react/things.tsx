import { type ComponentType, type ReactNode, useCallback } from 'react'
import type { Selector, Thing } from '../world/api/index.ts'
import { useEnclosingWorld } from './context.ts'
import { useSelector, useWatched, type Watch } from './use-watched.ts'
import { Awaited } from './zone.tsx'

export interface ThingsProps extends Selector {
  component: ComponentType<Thing>
}

/** Mounts a component for each object with a name or a custom property, for as long as its zone is attached. */
export function Things({ component: Component, ...props }: ThingsProps): ReactNode {
  const { world } = useEnclosingWorld('<Things>')
  const selector = useSelector(props, '<Things>')
  const watch = useCallback<Watch<Thing>>((add) => world.watchObjects(selector, add), [world, selector])
  return useWatched(watch).map((thing) => (
    <Awaited key={thing.object.id}>
      <Component {...thing} />
    </Awaited>
  ))
}
