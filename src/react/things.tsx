import { type ComponentType, type ReactNode, useMemo } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import { catalogueOf, type Found, matches, type Selector } from '../features/things/find.ts'
import type { ZoneContent } from '../three/load/zone-loader.ts'
import type { ZoneId } from './api.ts'
import { useMounted } from './context.ts'
import { Awaited } from './zone.tsx'

/** What the component of a thing is given. */
export interface Thing extends Found {
  zone: ZoneId
  /** The zone's objects and animations. */
  content: ZoneContent
}

export interface ThingsProps extends Selector {
  component: ComponentType<Thing>
}

/** The objects of attached zones, and of a mode's scene, that a selector picks. */
export function useThings(user: string, { name, property }: Selector): Thing[] {
  const { world } = useMounted(user)
  if (name === undefined && property === undefined) throw new Error(`${user} needs a \`name\` or a \`property\`.`)
  // Ids and contents by turns, so that a shallow comparison sees a zone that was replaced.
  const attached = useStore(
    world.store,
    useShallow(({ zones, scene }) =>
      [...zones.keys(), ...(scene ? [scene] : [])].flatMap((id) =>
        world.content.of(id) ? [id, world.content.of(id)] : [],
      ),
    ),
  )
  return useMemo(
    () =>
      attached.flatMap((content, i) => {
        if (typeof content !== 'object') return []
        const found = catalogueOf(content.object).filter((each) => matches({ name, property }, each))
        return found.map((each) => ({ ...each, zone: attached[i - 1] as ZoneId, content }))
      }),
    [attached, name, property],
  )
}

/** Mounts a component for each object with a name or a custom property, for as long as its zone is attached. */
export const Things = ({ component: Component, ...selector }: ThingsProps): ReactNode =>
  useThings('<Things>', selector).map((thing) => (
    <Awaited key={thing.object.id}>
      <Component {...thing} />
    </Awaited>
  ))
