import { createStore, type StoreApi } from 'zustand/vanilla'
import type { ZoneState } from './life-cycle.ts'
import { hasLasted } from './retry.ts'

/** What an app can watch. It changes a few times a border, never every frame. */
export interface WorldState {
  /** The start zone is drawn and solid, and the observer is in it. */
  ready: boolean
  /** The player waits for ground, or a travel is under way. */
  held: boolean
  /** From 0 to 1: how much of what is being waited for has come. */
  progress: number
  occupied: readonly string[]
  /** The state of each zone's close-up. A zone that is missing is `unloaded`. */
  zones: ReadonlyMap<string, ZoneState>
  /** Decoded megabytes of all that is wanted now. */
  memoryMB: number
  /** Why a part of the world has not come, once that has lasted. Retries go on. */
  error: Error | null
}

/** The events of a world, by name. */
export interface WorldEvents<Id extends string = string> {
  /** The first observer has entered a zone's trigger. */
  enter: { zone: Id }
  /** The last observer has left it. */
  exit: { zone: Id }
  /** A zone's close-up has changed state. */
  state: { zone: Id; state: ZoneState; from: ZoneState }
  /** A load has failed, and will be retried. From the third failure in a row it is `lasting`. */
  error: { zone: Id | null; error: Error; failures: number; lasting: boolean }
  /** What cannot be given up needs more than the budget. */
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
    held: false,
    progress: 0,
    occupied: [],
    zones: new Map(),
    memoryMB: 0,
    error: null,
  }))
