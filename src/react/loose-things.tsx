import type { RapierRigidBody } from '@react-three/rapier'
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
import { useStore } from 'zustand'
import { hideAuthored } from '../features/things/hide-authored.ts'
import { trackLooseBody } from '../features/things/loose.ts'
import { isLoaded, keepLooseRecords, type LooseEntry, looseEntriesOf } from '../features/things/loose-records.ts'
import { minus, type Vec3 } from '../format/space.ts'
import type { ZoneId } from '../world/api/zones.ts'
import type { FoundObject, Selector } from '../world/objects/selector.ts'
import { useEnclosingWorld } from './context.ts'
import { FromOrigin } from './from-origin.tsx'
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
  entry: LooseEntry
}

function Loose({ component: Component, entry }: LooseProps): ReactNode {
  const { id, record } = entry
  const context = useEnclosingWorld('<LooseThings>')
  const ref = useRef<RapierRigidBody>(null)
  // Taken once: from then on the record follows the body.
  const [{ tracker, body }] = useState(() => ({
    tracker: trackLooseBody(context, entry),
    body: {
      ref,
      position: minus(record.position, context.store.getState().origin),
      quaternion: record.quaternion,
    } as LooseThing['body'],
  }))
  // Not `useBeforePhysicsStep`, which would have a late frame take every step by itself.
  useEffect(
    () =>
      context.physics?.beforeEachStep(() => {
        if (ref.current?.isValid()) tracker.step(ref.current)
      }),
    [context, tracker],
  )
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
  const context = useEnclosingWorld('<LooseThings>')
  const { store, values, travel, physics } = context
  const { name, property } = selector
  if (!physics) throw new Error('<LooseThings> needs its <World> to be inside <Physics>.')
  if (name === undefined && property === undefined) throw new Error('<LooseThings> needs a `name` or a `property`.')
  const zones = useStore(store, (state) => state.zones)
  const entries = useSyncExternalStore(values.subscribe, values.entries)
  useLayoutEffect(() => hideAuthored(context, { name, property }), [context, name, property])
  useLayoutEffect(() => keepLooseRecords(context, { name, property }), [context, name, property])

  return looseEntriesOf(entries, selector)
    .filter(({ record }) => isLoaded(zones, record.zone))
    .map((entry) => (
      <Awaited key={JSON.stringify([travel.current.url, entry.origin, entry.key, entry.record.home])}>
        <Loose component={component} entry={entry} />
      </Awaited>
    ))
}
