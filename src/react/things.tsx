import { type ComponentType, type ReactNode, useMemo } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import type { Thing, ZoneId } from '../world/api/zones.ts'
import { catalogueOf } from '../world/objects/catalogue.ts'
import { matchesSelector, type Selector } from '../world/objects/selector.ts'
import { useEnclosingWorld } from './context.ts'
import { Awaited } from './zone.tsx'

export interface ThingsProps extends Selector {
  component: ComponentType<Thing>
}

/** The objects of attached zones, and of a mode's scene, that a selector picks. */
function useThings({ name, property }: Selector): Thing[] {
  const { store, travel } = useEnclosingWorld('<Things>')
  if (name === undefined && property === undefined) throw new Error('<Things> needs a `name` or a `property`.')
  // The store changes whenever a zone attaches or detaches.
  const zones = useStore(
    store,
    useShallow(() => [...travel.current.zones.attached.values()]),
  )
  return useMemo(
    () =>
      zones.flatMap((content) => {
        const found = catalogueOf(content.object).filter((each) => matchesSelector({ name, property }, each))
        return found.map((each) => ({ ...each, zone: content.id as ZoneId, content }))
      }),
    [zones, name, property],
  )
}

/** Mounts a component for each object with a name or a custom property, for as long as its zone is attached. */
export const Things = ({ component: Component, ...selector }: ThingsProps): ReactNode =>
  useThings(selector).map((thing) => (
    <Awaited key={thing.object.id}>
      <Component {...thing} />
    </Awaited>
  ))
