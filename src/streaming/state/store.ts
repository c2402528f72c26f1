import { createStore, type StoreApi } from 'zustand/vanilla'
import { type Vec3, ZERO } from '../../format/space.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { ZoneState } from '../zones/life-cycle.ts'

/** The screen is being covered; files are coming; the app's own content is awaited; the cover is lifting. */
export type Transition = 'covering' | 'loading' | 'waiting' | 'revealing'

/** The store's `error` while a dev server has no zone to serve. No load has failed, so there is nothing to retry. */
export class NotBakedError extends Error {}

/** What an app can watch. It changes a few times a border, never every frame. */
export interface WorldState {
  /** The start zone is drawn and solid, and the observer is in it. */
  ready: boolean
  /** The start is drawn for the player before `ready`, because physics came late. */
  preview: boolean
  /** The player waits for ground, or a travel is under way. */
  held: boolean
  /** The player flies, since the zone that it was started in has no ground. */
  flying: boolean
  /** The step of a travel's or a change of world's transition, or null outside one. */
  transition: Transition | null
  /** From 0 to 1: the share of `bytes` that has come. It never falls during one wait. */
  progress: number
  /** The download that is being waited for. */
  bytes: { loaded: number; total: number }
  occupied: readonly string[]
  /** The one zone that the player is in, where several are occupied. For a cell, it is the id of its file. */
  place: string | null
  /** The state of each zone's close-up. A zone that is missing is `unloaded`. */
  zones: ReadonlyMap<string, ZoneState>
  /** The layers that are on, sorted. It changes in the frame in which their zones do. */
  layers: readonly string[]
  /** The id of the mode's scene that is attached. */
  scene: string | null
  /** A game is being played in the world. */
  hasGame: boolean
  /** Megabytes on the GPU of all that is wanted now. */
  memoryMB: number
  /** 1 while the budget allows all the detail that the screen can show. At 2, a texel may be two pixels wide. */
  coarseness: number
  /** Why a part of the world has not loaded, after several failures in a row. Retries go on. */
  error: Error | null
  /** For a few seconds, why the last travel failed. The player is where they were. */
  travelError: Error | null
  /** Why zone state is not being saved. */
  saveError: Error | null
  /** The point in the world that Rapier and shaders measure from. It is zero until the observer is over 32 km from there. */
  origin: Vec3
  /** The cutscene that is playing. */
  cutscene: { zone: string; name: string } | null
}

/** The channels on which an app may ask for something, as well as listen. */
export interface WorldCues<Id extends string = string> {
  /** A travel was asked for. `to` is null for a world's start, and `source` is set if that is another world. */
  travel: { to: Id | Vec3 | null; source?: string }
  /** Shakes the player's camera. A `strength` of 1 is a hard hit; it dies away over `seconds`, 0.4 by default. */
  shake: { strength: number; seconds?: number }
  /** Plays a sound once, or fades to a piece of music, or with null to silence. A late subscriber hears of the music. */
  audio: { kind: 'music' | 'sound'; src: string | null; volume?: number }
}

/** The events of a world, by name. */
export interface WorldEvents<Id extends string = string> extends WorldCues<Id> {
  /** The world has opened, or a transition has ended, and the player has control. A late subscriber hears of it too. */
  ready: Record<string, never>
  /** The player was put down. An angle is null unless the travel or the spawn gave it. `path` is the path that led there. */
  spawn: { zone: Id | null; position: Vec3; yaw: number | null; pitch: number | null; path: string | null }
  /** A zone's close-up is in the scene. */
  attach: { zone: Id }
  /** A zone's close-up is about to be freed: let go of its objects. */
  free: { zone: Id }
  /** The first observer has entered a zone's trigger. */
  enter: { zone: Id }
  /** The last observer has left it. */
  exit: { zone: Id }
  /** A zone's close-up has changed state. */
  state: { zone: Id; state: ZoneState; from: ZoneState }
  /** A load has failed, and will be retried. From the third failure in a row it is `lasting`. */
  error: { zone: Id | null; error: Error; failures: number; lasting: boolean }
  /** The assets that must stay loaded exceed the memory budget, even at their coarsest. */
  overBudget: { neededMB: number; memoryMB: number }
}

export const failureOf = (zone: string | null, error: Error, failures: number): WorldEvents['error'] => ({
  zone,
  error,
  failures,
  lasting: hasLasted({ failures }),
})

export type WorldStore = StoreApi<WorldState>

export const createWorldStore = (): WorldStore =>
  createStore<WorldState>(() => ({
    ready: false,
    preview: false,
    held: false,
    flying: false,
    progress: 0,
    transition: null,
    bytes: { loaded: 0, total: 0 },
    travelError: null,
    saveError: null,
    cutscene: null,
    origin: ZERO,
    occupied: [],
    place: null,
    zones: new Map(),
    layers: [],
    scene: null,
    hasGame: false,
    memoryMB: 0,
    coarseness: 1,
    error: null,
  }))
