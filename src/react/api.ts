import type { StoreApi } from 'zustand/vanilla'
import type { Vec3 } from '../core/space.ts'
import type { WorldEvents, WorldState } from '../core/store.ts'
import type { TravelResult } from '../core/travel.ts'
import type { World } from '../runtime/world.ts'

declare global {
  /** The Vite plugin adds a key for each zone, in `seamwalk-env.d.ts`. */
  interface SeamwalkZones {}
}

/** The id of a zone: one of the world's where the Vite plugin has typed them, and otherwise any string. */
export type ZoneId = [keyof SeamwalkZones] extends [never] ? string : keyof SeamwalkZones & string

/** What an app can do with a running world. */
export interface WorldApi {
  /** Moves the player, or else the first observer, to a zone or a place once it is solid. Of two travels, the later wins. */
  travel(to: ZoneId | Vec3): Promise<TravelResult>
  /** Keeps a zone ready wherever the observers are. Returns the cancel. */
  pin(zone: ZoneId): () => void
  /** Tries at once all that has failed, without waiting for its back-off. */
  retry(): void
  /** Listens to an event. Returns the cancel. */
  on<Name extends keyof WorldEvents>(name: Name, listener: (event: WorldEvents<ZoneId>[Name]) => void): () => void
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** The zustand store, to read and subscribe to. */
  store: Pick<StoreApi<WorldState>, 'getState' | 'getInitialState' | 'subscribe'>
}

export const apiOf = ({ travel, pin, retry, events, settled, store }: World): WorldApi => ({
  travel,
  pin,
  retry,
  on: events.on as WorldApi['on'],
  settled,
  store,
})
