import { type ComponentType, createRef, type ReactNode, type RefObject, useCallback, useSyncExternalStore } from 'react'
import { MathUtils } from 'three'
import type { LooseThingInfo, LooseThingParts } from '../features/things/live-things.ts'
import { looseThings } from '../features/things/loose-things.ts'
import type { Selector } from '../world/api/index.ts'
import { useEnclosingWorld } from './context.ts'
import { FromOrigin } from './from-origin.tsx'
import { useSelector, useWatched, type Watch } from './use-watched.ts'
import { Awaited } from './zone.tsx'

// Only a doc comment stays in the declarations, which must also compile in an app that has no Rapier.
// biome-ignore lint/suspicious/noTsIgnore: there is an error only in such an app
/** @ts-ignore */
type RigidBodyOfApp = import('@react-three/rapier').RapierRigidBody

/** What the component of a loose thing is given. */
export interface LooseThing extends Pick<LooseThingInfo, 'id' | 'name' | 'properties' | 'zone'> {
  /** Spread this on its `<RigidBody>`. */
  body: { ref: RefObject<RigidBodyOfApp | null> } & Pick<LooseThingInfo, 'position' | 'quaternion'>
}

export interface LooseThingsProps extends Selector {
  component: ComponentType<LooseThing>
}

interface MountedThing {
  key: string
  thing: LooseThingInfo
  body: LooseThing['body']
}

function Loose({
  component: Component,
  thing,
  body,
}: Pick<LooseThingsProps, 'component'> & Omit<MountedThing, 'key'>): ReactNode {
  const { world } = useEnclosingWorld('<LooseThings>')
  // A change of zone is saved at once.
  const zone = useSyncExternalStore(world.state.subscribe, () => thing.zone)
  return (
    <FromOrigin>
      <Component id={thing.id} name={thing.name} properties={thing.properties} zone={zone} body={body} />
    </FromOrigin>
  )
}

function partsOf(thing: LooseThingInfo, add: (mounted: MountedThing) => () => void): LooseThingParts {
  const ref = createRef<RigidBodyOfApp>()
  const { position, quaternion } = thing
  return {
    get body() {
      return ref.current
    },
    dispose: add({ key: MathUtils.generateUUID(), thing, body: { ref, position, quaternion } }),
  }
}

/**
 * Like `<Things>`, for what can be carried or kicked out of its zone. The authored object only says where it begins, and
 * is hidden. The component lives while the zone that the body is in is attached or ready.
 */
export function LooseThings({ component, ...props }: LooseThingsProps): ReactNode {
  const { world, physics } = useEnclosingWorld('<LooseThings>')
  if (!physics) throw new Error('<LooseThings> needs its <World> to be inside <Physics>.')
  const selector = useSelector(props, '<LooseThings>')
  const watch = useCallback<Watch<MountedThing>>(
    (add) => world.addPlugin(looseThings({ ...selector, create: (thing) => partsOf(thing, add) })),
    [world, selector],
  )
  return useWatched(watch).map(({ key, thing, body }) => (
    <Awaited key={key}>
      <Loose component={component} thing={thing} body={body} />
    </Awaited>
  ))
}
