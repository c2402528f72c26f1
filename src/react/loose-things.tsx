import { type RapierRigidBody, useBeforePhysicsStep } from '@react-three/rapier'
import {
  type ComponentType,
  type ReactNode,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react'
import { Quaternion } from 'three'
import { useStore } from 'zustand'
import { type Found, matches, type Selector } from '../features/things/find.ts'
import { createKeeper, LOOSE_PREFIX, type Whereabouts } from '../features/things/loose.ts'
import type { Vec3 } from '../format/space.ts'
import type { ZoneId } from './api.ts'
import { useMounted } from './context.ts'
import { useThings } from './things.tsx'
import { Awaited } from './zone.tsx'

/** What the component of a loose thing is given. */
export interface LooseThing extends Pick<Found, 'id' | 'name' | 'properties'> {
  /** The zone that it belongs to now. */
  zone: ZoneId
  /** Spread this on its `<RigidBody>`. */
  body: { ref: RefObject<RapierRigidBody | null>; position: Vec3; quaternion: [number, number, number, number] }
}

export interface LooseThingsProps extends Selector {
  component: ComponentType<LooseThing>
}

interface LooseProps extends Pick<LooseThingsProps, 'component'> {
  origin: string
  id: string
  whereabouts: Whereabouts
}

function Loose({ component: Component, origin, id, whereabouts }: LooseProps): ReactNode {
  const { world } = useMounted('<LooseThings>')
  const ref = useRef<RapierRigidBody>(null)
  // Taken once: from then on the body leads, and the record follows it.
  const [{ keeper, body }] = useState(() => ({
    keeper: createKeeper(world, origin, LOOSE_PREFIX + id, whereabouts),
    body: { ref, position: whereabouts.position, quaternion: whereabouts.quaternion } as LooseThing['body'],
  }))
  useBeforePhysicsStep(() => ref.current?.isValid() && keeper.step(ref.current))
  useEffect(() => {
    window.addEventListener('pagehide', keeper.note)
    return () => {
      window.removeEventListener('pagehide', keeper.note)
      keeper.note()
    }
  }, [keeper])
  const { name, properties, zone } = whereabouts
  return <Component id={id} name={name} properties={properties} zone={zone as ZoneId} body={body} />
}

/**
 * Like `<Things>`, for what can be carried or kicked out of its zone. The authored object only says where it begins, and
 * is hidden. The component lives while the zone that the body is in is attached or ready.
 */
export function LooseThings({ component, ...selector }: LooseThingsProps): ReactNode {
  const { world } = useMounted('<LooseThings>')
  const things = useThings('<LooseThings>', selector)
  const zones = useStore(world.store, (state) => state.zones)
  const entries = useSyncExternalStore(world.memory.subscribe, world.memory.entries)

  useLayoutEffect(() => {
    for (const { object, id, name, properties, position, zone } of things) {
      object.visible = false
      const key = LOOSE_PREFIX + id
      const known = world.memory.get(zone, key) as Whereabouts | undefined
      // One that its artist has moved or changed since begins again.
      if (known && JSON.stringify([known.home, known.properties]) === JSON.stringify([position, properties])) continue
      const quaternion = object.getWorldQuaternion(new Quaternion()).toArray()
      world.memory.set(zone, key, {
        name,
        properties,
        home: position,
        zone,
        position,
        quaternion,
      } satisfies Whereabouts)
    }
  }, [world, things])

  return entries.flatMap(({ zone: origin, key, value }) => {
    const whereabouts = value as Whereabouts
    if (!key.startsWith(LOOSE_PREFIX) || !matches(selector, whereabouts)) return []
    if (zones.get(whereabouts.zone) !== 'attached' && zones.get(whereabouts.zone) !== 'ready') return []
    return (
      <Awaited key={JSON.stringify([world.url, origin, key, whereabouts.home])}>
        <Loose component={component} origin={origin} id={key.slice(LOOSE_PREFIX.length)} whereabouts={whereabouts} />
      </Awaited>
    )
  })
}
