import type { StoreApi } from 'zustand/vanilla'
import type { Vec3 } from '../format/space.ts'
import type { WorldCues, WorldEvents, WorldState } from '../streaming/store.ts'
import type { TravelResult } from '../streaming/travel.ts'
import type { ZoneValues } from '../streaming/zone-values.ts'
import type { World } from '../three/create-world.ts'

declare global {
  /** The Vite plugin adds a key for each zone, in `seamwalk-env.d.ts`. */
  interface SeamwalkZones {}
  /** An app adds a key for each channel of its own, with the type of its events. */
  interface SeamwalkChannels {}
}

/** The id of a zone: one of the world's where the Vite plugin has typed them, and otherwise any string. */
export type ZoneId = [keyof SeamwalkZones] extends [never] ? string : keyof SeamwalkZones & string

type Heard = WorldEvents<ZoneId> & SeamwalkChannels
type Sent = WorldCues<ZoneId> & SeamwalkChannels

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
  on<Name extends keyof Heard>(name: Name, listener: (event: Heard[Name]) => void): () => void
  /** Asks for a travel, a shake or audio, or sends on a channel of the app's own. */
  emit<Name extends keyof Sent>(name: Name, event: Sent[Name]): void
  /** Where the player's feet are, or else the first observer. Null until it is somewhere. */
  position(): Vec3 | null
  /** What zones remember after they are freed. */
  state: ZoneValues<ZoneId>
  /** Resolves when no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<void>
  /** The zustand store, to read and subscribe to. */
  store: Pick<StoreApi<WorldState>, 'getState' | 'getInitialState' | 'subscribe'>
}

export function apiOf(world: World): WorldApi {
  const { travel, pin, retry, events, settled, store } = world
  function emit(name: keyof WorldCues, event: WorldCues[keyof WorldCues]): void {
    // A travel announces itself on its channel, and the overlay shows its failure.
    if (name === 'travel' && 'to' in event) travel(event.to, { source: event.source }).catch(() => {})
    else if (name === 'audio' && 'kind' in event && event.kind === 'music') events.stand(name, event)
    else events.emit(name, event)
  }
  return {
    travel: (to) => travel(to),
    open: (source, to) => travel(to ?? null, { source }),
    pin,
    retry,
    on: events.on as WorldApi['on'],
    emit: emit as WorldApi['emit'],
    position: () => world.lead.position(),
    state: world.memory,
    settled,
    store,
  }
}
