import type { StreamState } from '../zones/stream-reporter.ts'
import type { Emitter } from './events.ts'
import type { WorldEvents, WorldStore } from './store.ts'

/** Keeps a world's state and events from the app while it loads behind another. */
export interface DeferredOutput extends Pick<Emitter<WorldEvents>, 'emit'> {
  setState(state: StreamState): void
  /** Passes on what has been kept, and from now on everything at once. */
  publish(): void
}

export function createDeferredOutput(store: WorldStore, events: Pick<Emitter<WorldEvents>, 'emit'>): DeferredOutput {
  let state: StreamState = { occupied: [], zones: new Map(), scene: null, layers: [] }
  /** Null once it has been published. */
  let backlog: (() => void)[] | null = []
  return {
    emit(name, event) {
      if (backlog) backlog.push(() => events.emit(name, event))
      else events.emit(name, event)
    },
    setState(next) {
      state = next
      if (!backlog) store.setState(state)
    },
    publish() {
      const kept = backlog ?? []
      backlog = null
      store.setState(state)
      for (const emit of kept) emit()
    },
  }
}
