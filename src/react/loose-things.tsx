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
import { type FoundObject, matches, type Selector } from '../features/things/find.ts'
import { hideAuthored } from '../features/things/hide-authored.ts'
import { LOOSE_PREFIX, type LooseRecord, trackLooseBody } from '../features/things/loose.ts'
import { minus, type Vec3 } from '../format/space.ts'
import type { ZoneId } from '../three/world-api.ts'
import { useEnclosingWorld } from './context.ts'
import { FromOrigin } from './from-origin.tsx'
import { useThings } from './things.tsx'
import { Awaited } from './zone.tsx'

/** What the component of a loose thing is given. */
export interface LooseThing extends Pick<FoundObject, 'id' | 'name' | 'properties'> {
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
  record: LooseRecord
}

function Loose({ component: Component, origin, id, record }: LooseProps): ReactNode {
  const context = useEnclosingWorld('<LooseThings>')
  const ref = useRef<RapierRigidBody>(null)
  // Taken once: from then on the record follows the body.
  const [{ tracker, body }] = useState(() => ({
    tracker: trackLooseBody(context, { origin, key: LOOSE_PREFIX + id }, record),
    body: {
      ref,
      position: minus(record.position, context.store.getState().origin),
      quaternion: record.quaternion,
    } as LooseThing['body'],
  }))
  useBeforePhysicsStep(() => {
    if (ref.current?.isValid()) tracker.step(ref.current)
  })
  useEffect(() => {
    window.addEventListener('pagehide', tracker.save)
    return () => {
      window.removeEventListener('pagehide', tracker.save)
      tracker.save()
    }
  }, [tracker])
  const { name, properties, zone } = record
  return (
    <FromOrigin>
      <Component id={id} name={name} properties={properties} zone={zone as ZoneId} body={body} />
    </FromOrigin>
  )
}

/**
 * Like `<Things>`, for what can be carried or kicked out of its zone. The authored object only says where it begins, and
 * is hidden. The component lives while the zone that the body is in is attached or ready.
 */
export function LooseThings({ component, ...selector }: LooseThingsProps): ReactNode {
  const { world, store, values, travel, physics } = useEnclosingWorld('<LooseThings>')
  if (!physics) throw new Error('<LooseThings> needs its <World> to be inside <Physics>.')
  const things = useThings('<LooseThings>', selector)
  const zones = useStore(store, (state) => state.zones)
  const entries = useSyncExternalStore(values.subscribe, values.entries)

  const { name: wantedName, property } = selector
  useLayoutEffect(
    () => hideAuthored({ world, physics }, { name: wantedName, property }),
    [world, physics, wantedName, property],
  )

  useLayoutEffect(() => {
    for (const { object, id, name, properties, position, zone } of things) {
      const key = LOOSE_PREFIX + id
      const known = values.get(zone, key) as LooseRecord | undefined
      // One that its artist has moved or changed since begins again.
      if (known && JSON.stringify([known.home, known.properties]) === JSON.stringify([position, properties])) continue
      const quaternion = object.getWorldQuaternion(new Quaternion()).toArray()
      values.set(zone, key, {
        name,
        properties,
        home: position,
        zone,
        position,
        quaternion,
      } satisfies LooseRecord)
    }
  }, [values, things])

  return entries.flatMap(({ zone: origin, key, value }) => {
    const record = value as LooseRecord
    if (!key.startsWith(LOOSE_PREFIX) || !matches(selector, record)) return []
    if (zones.get(record.zone) !== 'attached' && zones.get(record.zone) !== 'ready') return []
    return (
      <Awaited key={JSON.stringify([travel.current.url, origin, key, record.home])}>
        <Loose component={component} origin={origin} id={key.slice(LOOSE_PREFIX.length)} record={record} />
      </Awaited>
    )
  })
}
