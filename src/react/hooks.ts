import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useSyncExternalStore } from 'react'
import { useStore } from 'zustand'
import type { Json } from '../format/json.ts'
import type { ZoneState } from '../streaming/zones/life-cycle.ts'
import type { AppObserver, ObserverOptions, ObserverStatus } from '../world/api/observer.ts'
import type { WorldApi } from '../world/api/world-api.ts'
import type { ZoneContent, ZoneId } from '../world/api/zones.ts'
import { addAppObserver } from '../world/observers/app-observer.ts'
import type { ObserverTarget } from '../world/observers/observer-target.ts'
import { useEnclosingWorld } from './context.ts'

/** The enclosing world: travel, pins, events and its store. */
export const useWorld = (): WorldApi => useEnclosingWorld('useWorld').world

export interface ZoneStatus {
  state: ZoneState
  /** An observer is inside its trigger. */
  occupied: boolean
  /** Its objects and animations, while it is attached. */
  content: ZoneContent | null
}

/** From the most loaded to the least. A split file is in the state of its most loaded cell. */
const STATES: ZoneState[] = ['attached', 'ready', 'warming', 'loading', 'queued', 'failed']

/** Follows one zone. The id of a split file stands for all its cells, and has no `content` of its own. */
export function useZone(id: ZoneId): ZoneStatus {
  const { store, travel } = useEnclosingWorld('useZone')
  const isMine = (zone: string): boolean => zone === id || travel.current.streamer?.graph.zones.get(zone)?.source === id
  const state = useStore(store, ({ zones }) => {
    const states = [...zones].filter(([zone]) => isMine(zone)).map(([, each]) => each)
    return STATES.find((each) => states.includes(each)) ?? 'unloaded'
  })
  const occupied = useStore(store, (all) => all.occupied.some(isMine))
  const content = useStore(store, () => (state === 'attached' && travel.current.zones.attached.get(id)) || null)
  return useMemo(() => ({ state, occupied, content }), [state, occupied, content])
}

/** Like `useState`, but the value belongs to a zone: it outlives the zone's objects, and is saved if the world is. */
export function useZoneState<Value extends Json>(
  zone: ZoneId,
  key: string,
  initial: Value,
): [Widened<Value>, (value: Widened<Value>) => void] {
  const { values } = useEnclosingWorld('useZoneState')
  const value = useSyncExternalStore(values.subscribe, () => values.get(zone, key))
  const set = useMemo(() => (next: Json) => values.set(zone, key, next), [values, zone, key])
  return [(value === undefined ? initial : value) as Widened<Value>, set]
}

/** An initial `false` means any boolean, and so on. */
type Widened<Value> = Value extends boolean
  ? boolean
  : Value extends number
    ? number
    : Value extends string
      ? string
      : Value

/** Keeps the opening and any transition waiting, with the player not yet spawned, for as long as `ready` is false. */
export function useContentReady(ready: boolean): void {
  const { travel } = useEnclosingWorld('useContentReady')
  useLayoutEffect(() => (ready ? undefined : travel.delayArrival()), [travel, ready])
}

/** Makes an object, a camera or a rigid body occupy triggers, so that the world streams around it. */
export function useObserver(ref: RefObject<ObserverTarget | null>, options: ObserverOptions = {}): ObserverStatus {
  const context = useEnclosingWorld('useObserver')
  if (typeof ref !== 'object' || ref === null || !('current' in ref)) {
    throw new Error('useObserver needs a ref, such as useRef returns, and not the object itself.')
  }
  const observer = useRef<AppObserver>(null)
  const { onTravel, hold, spawn, catchFalls, originHeight, collidersOnly, ignoreAxis } = options
  // The observer reads this one object in each frame.
  const latest = useRef<ObserverOptions>({}).current
  Object.assign(latest, { onTravel, hold, catchFalls, originHeight, ignoreAxis })
  useEffect(() => {
    latest.spawn = spawn
    latest.collidersOnly = collidersOnly
    observer.current = addAppObserver(context, () => ref.current, latest)
    return observer.current.dispose
  }, [context, ref, latest, spawn, collidersOnly])
  return useMemo(() => ({ isHeld: () => observer.current?.isHeld() ?? true }), [])
}
