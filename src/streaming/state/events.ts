/** Typed channels, one for each key of `Events`. */
export interface Emitter<Events> {
  /** Subscribes, and returns the cancel. If the channel has a sticky event, the listener hears of it in a microtask. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void
  /** Emits an event that later subscribers hear of too, until the next call. `undefined` clears it. */
  emitSticky<Name extends keyof Events>(name: Name, event: Events[Name] | undefined): void
}

type Listener = (event: never) => void

/** A listener that throws is passed to `onError`, so that it can stop neither the others nor the emitter's caller. */
export function createEmitter<Events>(onError: (error: unknown) => void): Emitter<Events> {
  const channels = new Map<keyof Events, Set<Listener>>()
  const sticky = new Map<keyof Events, unknown>()

  function deliver(name: keyof Events, listener: Listener, event: unknown): void {
    try {
      if (channels.get(name)?.has(listener)) listener(event as never)
    } catch (error) {
      onError(error)
    }
  }

  function emit(name: keyof Events, event: unknown): void {
    for (const listener of [...(channels.get(name) ?? [])]) deliver(name, listener, event)
  }

  return {
    on(name, listener) {
      const listeners = channels.get(name) ?? new Set<Listener>()
      listeners.add(listener)
      channels.set(name, listeners)
      const event = sticky.get(name)
      if (event !== undefined) {
        queueMicrotask(() => {
          if (sticky.get(name) === event) deliver(name, listener, event)
        })
      }
      return () => {
        listeners.delete(listener)
      }
    },
    emit,
    emitSticky(name, event) {
      sticky.set(name, event)
      if (event !== undefined) emit(name, event)
    },
  }
}
