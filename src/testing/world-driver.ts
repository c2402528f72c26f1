import type { Vec3 } from '../format/space.ts'
import type { ZoneState } from '../streaming/zones/life-cycle.ts'
import type { Handle, Snapshot } from '../world/page-handle.ts'
import type { TourOptions, TourReport } from './tour-report.ts'

/** Drives the world in a page, through its `window.seamwalk`. */
export interface WorldDriver extends Pick<Handle, 'walkTo' | 'goTo'> {
  /** Goes to `url`, and waits until the world is ready and has settled. */
  open(url?: string): Promise<Snapshot>
  snapshot(): Promise<Snapshot>
  /** Waits until no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<Snapshot>
  /** Goes to a zone or a place, and waits until the world has settled there. */
  travel(to: string | Vec3): Promise<Snapshot>
  /** Turns these layers on and all others off, and waits until the world has settled. */
  setLayers(layers: readonly string[]): Promise<Snapshot>
  /** Fixes the camera, for a screenshot. */
  look(position: Vec3, target: Vec3): Promise<void>
  /** Waits until each of these zones is in its state, and fails if that does not happen. */
  expectStates(states: Record<string, ZoneState>): Promise<void>
  /** Walks over every link between zones, and reports falls, holds, failed loads and leaks. */
  tour(options?: TourOptions): Promise<TourReport>
}
