/** Typed channels, one for each key of `Events`. */
export interface Emitter<Events> {
  /** Subscribes, and returns the cancel. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void
}

/** A listener that throws is passed to `onError`, so that it can stop neither the others nor the emitter's caller. */
export function createEmitter<Events>(onError: (error: unknown) => void): Emitter<Events> {
  const channels: { [Name in keyof Events]?: Set<(event: Events[Name]) => void> } = {}
  return {
    on(name, listener) {
      const listeners = channels[name] ?? new Set()
      channels[name] = listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    emit(name, event) {
      for (const listener of [...(channels[name] ?? [])]) {
        try {
          listener(event)
        } catch (error) {
          onError(error)
        }
      }
    },
  }
}
