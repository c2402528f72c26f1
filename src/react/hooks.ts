import type { RapierRigidBody } from '@react-three/rapier'
import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useSyncExternalStore } from 'react'
import { type Object3D, Vector3 } from 'three'
import { useStore } from 'zustand'
import type { Json } from '../format/json.ts'
import type { Vec3 } from '../format/space.ts'
import type { ZoneState } from '../streaming/life-cycle.ts'
import type { ZoneContent } from '../three/load/zone-loader.ts'
import type { WorldApi, ZoneId } from './api.ts'
import { useMounted } from './context.ts'

/** The enclosing world: travel, pins, events and its store. */
export const useWorld = (): WorldApi => useMounted('useWorld').api

export interface ZoneStatus {
  state: ZoneState
  /** An observer is inside its trigger. */
  occupied: boolean
  /** Its objects and animations, while it is attached. */
  content: ZoneContent | null
}

/** In order of nearness to the screen. A split file is in the state of its foremost cell. */
const STATES: ZoneState[] = ['attached', 'ready', 'warming', 'loading', 'queued', 'failed']

/** Follows one zone. The id of a split file stands for all its cells, and has no `content` of its own. */
export function useZone(id: ZoneId): ZoneStatus {
  const { world } = useMounted('useZone')
  const isMine = (zone: string): boolean => zone === id || world.sourceOf(zone) === id
  const state = useStore(world.store, ({ zones }) => {
    const states = [...zones].filter(([zone]) => isMine(zone)).map(([, each]) => each)
    return STATES.find((each) => states.includes(each)) ?? 'unloaded'
  })
  const occupied = useStore(world.store, (all) => all.occupied.some(isMine))
  const content = useStore(world.store, () => (state === 'attached' && world.content.of(id)) || null)
  return useMemo(() => ({ state, occupied, content }), [state, occupied, content])
}

/** Like `useState`, but the value belongs to a zone: it outlives the zone's objects, and is saved if the world is. */
export function useZoneState<Value extends Json>(
  zone: ZoneId,
  key: string,
  initial: Value,
): [Widened<Value>, (value: Widened<Value>) => void] {
  const { memory } = useMounted('useZoneState').world
  const value = useSyncExternalStore(memory.subscribe, () => memory.get(zone, key))
  const set = useMemo(() => (next: Json) => memory.set(zone, key, next), [memory, zone, key])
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
  const { world } = useMounted('useContentReady')
  useLayoutEffect(() => (ready ? undefined : world.hold()), [world, ready])
}

export interface ObserverOptions {
  /** Moves the observer at the end of a travel. By default its position is set. */
  onTravel?(position: Vec3): void
}

export interface ObserverStatus {
  /** True while the ground at the observer is not ready. A controller should then stand still, gravity and all. */
  isHeld(): boolean
}

/** Makes an object, a camera or a rigid body occupy triggers, so that the world streams around it. */
export function useObserver(
  ref: RefObject<Object3D | RapierRigidBody | null>,
  options: ObserverOptions = {},
): ObserverStatus {
  const { world } = useMounted('useObserver')
  const latest = useRef(options)
  latest.current = options

  const { body, status } = useMemo(() => {
    const scratch = new Vector3()
    // Touching a body that Rapier has removed breaks its WebAssembly for good.
    const target = (): Object3D | RapierRigidBody | null =>
      ref.current && ('isObject3D' in ref.current || ref.current.isValid()) ? ref.current : null
    function position(): Vec3 | null {
      const it = target()
      return it && ('isObject3D' in it ? it.getWorldPosition(scratch) : scratch.copy(it.translation())).toArray()
    }
    function place({ position: to }: { position: Vec3 }): void {
      const it = target()
      scratch.fromArray(to)
      if (latest.current.onTravel) latest.current.onTravel(to)
      else if (it && 'isObject3D' in it) it.position.copy(it.parent?.worldToLocal(scratch) ?? scratch)
      else it?.setTranslation(scratch, true)
    }
    function isHeld(): boolean {
      const at = position()
      return (
        !at ||
        world.ground.at(at) !== 'firm' ||
        (world.lead === own && world.store.getState().held) ||
        !world.store.getState().ready
      )
    }
    const own = { position, place }
    return { body: own, status: { isHeld } }
  }, [world, ref])

  useEffect(() => world.addBody(body), [world, body])
  return status
}
