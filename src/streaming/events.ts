/** Typed channels, one for each key of `Events`. */
export interface Emitter<Events> {
  /** Subscribes, and returns the cancel. If the channel holds a standing event, the listener hears of it in a microtask. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void
  /** Emits an event that stands until the next call, so that late subscribers hear of it too. `undefined` ends it. */
  stand<Name extends keyof Events>(name: Name, event: Events[Name] | undefined): void
}

/** A listener that throws is passed to `onError`, so that it can stop neither the others nor the emitter's caller. */
export function createEmitter<Events>(onError: (error: unknown) => void): Emitter<Events> {
  const channels = new Map<keyof Events, Set<(event: never) => void>>()
  const standing = new Map<keyof Events, unknown>()

  function tell(name: keyof Events, listener: (event: never) => void, event: unknown): void {
    try {
      if (channels.get(name)?.has(listener)) listener(event as never)
    } catch (error) {
      onError(error)
    }
  }
  const emitter: Emitter<Events> = {
    on(name, listener) {
      const [listeners, event] = [channels.get(name) ?? new Set<(event: never) => void>(), standing.get(name)]
      channels.set(name, listeners.add(listener))
      if (event !== undefined)
        void Promise.resolve().then(() => standing.get(name) === event && tell(name, listener, event))
      return () => void listeners.delete(listener)
    },
    emit(name, event) {
      for (const listener of [...(channels.get(name) ?? [])]) tell(name, listener, event)
    },
    stand(name, event) {
      standing.set(name, event)
      if (event !== undefined) emitter.emit(name, event)
    },
  }
  return emitter
}
