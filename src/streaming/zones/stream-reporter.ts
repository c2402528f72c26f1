import type { Emitter } from '../state/events.ts'
import type { WorldEvents, WorldState } from '../state/store.ts'
import { type AssetsByKey, closeupStates } from './asset-queries.ts'
import type { AssetStatus, ZoneState } from './life-cycle.ts'
import { isSameList } from './same-list.ts'
import { eventsOfChange, type NamedEvent } from './zone-events.ts'

/** The part of a world's state that streaming decides. */
export type StreamState = Pick<WorldState, 'occupied' | 'zones' | 'scene' | 'layers'>

export interface StreamListeners {
  onState(state: StreamState): void
  events: Pick<Emitter<WorldEvents>, 'emit'>
}

/**
 * Tells the app what streaming has done. Events are queued until the end of a tick, when the state agrees with them and
 * their listeners may safely call back in.
 */
export class StreamReporter {
  readonly #listeners: StreamListeners
  readonly #queue: NamedEvent[] = []
  /** A backdrop sends no event, but the state must still be published, so that apps look for its objects. */
  #hasBackdropChanged = false
  #published: StreamState = { occupied: [], zones: new Map(), scene: null, layers: [] }

  constructor(listeners: StreamListeners) {
    this.#listeners = listeners
  }

  queue(event: NamedEvent): void {
    this.#queue.push(event)
  }

  queueChange(asset: AssetStatus, from: ZoneState): void {
    this.#queue.push(...eventsOfChange(asset, from))
    if (asset.request.kind === 'backdrop') this.#hasBackdropChanged = true
  }

  /** Publishes the state, if it has changed. `scene` is the id of the mode's scene that is attached. */
  publish(
    assets: AssetsByKey,
    entered: ReadonlySet<string>,
    { scene, layers }: Pick<StreamState, 'scene' | 'layers'>,
  ): void {
    const isSame = scene === this.#published.scene && isSameList(layers, this.#published.layers)
    if (this.#queue.length === 0 && isSame && !this.#hasBackdropChanged) return
    this.#hasBackdropChanged = false
    const sorted = [...entered].sort()
    const occupied = isSameList(sorted, this.#published.occupied) ? this.#published.occupied : sorted
    this.#published = { occupied, zones: closeupStates(assets), scene, layers }
    this.#listeners.onState(this.#published)
  }

  sendEvents(): void {
    for (const [name, event] of this.#queue.splice(0)) this.#listeners.events.emit(name, event)
  }
}
