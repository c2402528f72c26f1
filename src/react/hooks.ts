import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useSyncExternalStore } from 'react'
import { useStore } from 'zustand'
import type {
  AppObserver,
  Json,
  ObserverOptions,
  ObserverStatus,
  ObserverTarget,
  WorldApi,
  ZoneContent,
  ZoneId,
  ZoneState,
} from '../world/api/index.ts'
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
  const { store, zones: index } = useEnclosingWorld('useZone').world
  const isMine = (zone: string): boolean => zone === id || index.get(zone)?.file === id
  const state = useStore(store, ({ zones }) => {
    const states = [...zones].filter(([zone]) => isMine(zone)).map(([, each]) => each)
    return STATES.find((each) => states.includes(each)) ?? 'unloaded'
  })
  const occupied = useStore(store, (all) => all.occupied.some(isMine))
  const content = useStore(store, () => (state === 'attached' && index.contentOf(id)) || null)
  return useMemo(() => ({ state, occupied, content }), [state, occupied, content])
}

/** Like `useState`, but the value belongs to a zone: it outlives the zone's objects, and is saved if the world is. */
export function useZoneState<Value extends Json>(
  zone: ZoneId,
  key: string,
  initial: Value,
): [Widened<Value>, (value: Widened<Value>) => void] {
  const values = useEnclosingWorld('useZoneState').world.state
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
  const { world } = useEnclosingWorld('useContentReady')
  useLayoutEffect(() => (ready ? undefined : world.delayArrival()), [world, ready])
}

/** Makes an object, a camera or a rigid body occupy triggers, so that the world streams around it. */
export function useObserver(ref: RefObject<ObserverTarget | null>, options: ObserverOptions = {}): ObserverStatus {
  const { world } = useEnclosingWorld('useObserver')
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
    observer.current = world.addObserver(() => ref.current, latest)
    return observer.current.dispose
  }, [world, ref, latest, spawn, collidersOnly])
  return useMemo(() => ({ isHeld: () => observer.current?.isHeld() ?? true }), [])
}
