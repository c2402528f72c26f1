import type { Intersection } from 'three'
import type { StoreApi } from 'zustand/vanilla'
import type { Vec3 } from '../../format/space.ts'
import type { ObjectOverride } from '../../render/objects/model-objects.ts'
import type { WorldCues, WorldEvents, WorldState } from '../../streaming/state/store.ts'
import type { TravelResult } from '../../streaming/travel/travel-controller.ts'
import type { ZoneValues } from '../../streaming/state/zone-values.ts'
import type { AppObserver, ObserverOptions } from '../observers/app-observer.ts'
import type { ExportedObject } from '../objects/exported-objects.ts'
import type { ObjectName } from '../objects/overrides.ts'
import type { ObserverTarget } from '../observers/observer-target.ts'
import type { Plugin } from './hooks.ts'

declare global {
  /** The Vite plugin adds a key for each zone, in `seamwalk-env.d.ts`. */
  interface SeamwalkZones {}
  /** An app adds a key for each channel of its own, with the type of its events. */
  interface SeamwalkChannels {}
}

/** The id of a zone: one of the world's where the Vite plugin has typed them, and otherwise any string. */
export type ZoneId = [keyof SeamwalkZones] extends [never] ? string : keyof SeamwalkZones & string

type HeardEvents = WorldEvents<ZoneId> & SeamwalkChannels
type SentEvents = WorldCues<ZoneId> & SeamwalkChannels

/** What `groundAt` finds. */
export interface Ground {
  /** Of the first solid surface below the place. Null if there is none, and in a world with no physics. */
  height: number | null
  /** Every zone that has something solid there has been made solid, so `height` is final. */
  isReady: boolean
}

/** What an app can do with a running world. */
export interface WorldApi {
  /** Moves the player, or else the first observer, to a zone or a place once it is solid. Of two travels, the later wins. */
  travel(to: ZoneId | Vec3): Promise<TravelResult>
  /** Travels to another baked world: to a zone or a place in it, or to its start. If that fails, this one goes on. */
  open(source: string, to?: string | Vec3): Promise<TravelResult>
  /** Keeps a zone ready wherever the observers are. Returns the cancel. */
  pin(zone: ZoneId): () => void
  /** Tries at once all that has failed, without waiting for its back-off. */
  retry(): void
  /** Listens to an event. Returns the cancel. */
  on<Name extends keyof HeardEvents>(name: Name, listener: (event: HeardEvents[Name]) => void): () => void
  /** Asks for a travel, a shake or audio, or sends on a channel of the app's own. */
  emit<Name extends keyof SentEvents>(name: Name, event: SentEvents[Name]): void
  /** Where the player's feet are, or else the first observer. Null until it is somewhere. */
  position(): Vec3 | null
  /** What zones remember after they are freed. */
  state: ZoneValues<ZoneId>
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** The zustand store, to read and subscribe to. */
  store: Pick<StoreApi<WorldState>, 'getState' | 'getInitialState' | 'subscribe'>
  /** The exported object that a ray has hit, even if it was merged or instanced. Null for a stand-in, or one with no name. */
  objectAt(intersection: Intersection): ExportedObject | null
  /** Hides, tints or switches off one exported object, whenever its zone is drawn. Returns the cancel. Throws if it cannot. */
  overrideObject(object: ObjectName, override: ObjectOverride): () => void
  /** The zones' ground below a place. */
  groundAt(position: Vec3): Ground
  /** Makes an object, a camera or a rigid body occupy triggers, so that the world streams around it. */
  addObserver(target: ObserverTarget, options?: ObserverOptions): AppObserver
  /** Adds a plugin, and returns its removal. Its `material` and `prepare` reach only what loads from now on. */
  addPlugin(plugin: Plugin): () => void
}

/** A running world, as its maker has it. */
export interface World extends WorldApi {
  /** Call once a frame, before rendering, with the seconds since the last call. */
  update(seconds: number): void
  /** Takes the world out of the scene, and frees all that it has loaded. */
  dispose(): void
}
