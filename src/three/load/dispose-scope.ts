import type { Task } from './scheduler.ts'

/** Holds all that one load took, and releases each thing once, newest first. */
export interface DisposeScope {
  /** Takes charge of something. After `release` has run, it is released at once. */
  own(release: () => void): void
  release(): Task
}

export function createDisposeScope(): DisposeScope {
  const releases: (() => void)[] = []
  let released = false
  return {
    own: (release) => (released ? release() : void releases.push(release)),
    *release() {
      for (let next = releases.pop(); next; next = releases.pop()) {
        next()
        yield
      }
      released = true
    },
  }
}

/** Things that several owners use: made for the first, and destroyed after the last. */
export interface Shared<Value> {
  take(key: string, scope: DisposeScope, make: () => Value): Value
  /** The value, if somebody holds it. */
  peek(key: string): Value | undefined
  /** Makes the next taker start afresh. Those who hold the old value keep it. */
  forget(key: string, value: Value): void
}

export function createShared<Value>(destroy: (value: Value) => void): Shared<Value> {
  const entries = new Map<string, { value: Value; holders: number }>()
  const forget = (key: string, value: Value): void => void (entries.get(key)?.value === value && entries.delete(key))
  return {
    forget,
    peek: (key) => entries.get(key)?.value,
    take(key, scope, make) {
      const entry = entries.get(key) ?? { value: make(), holders: 0 }
      entries.set(key, entry)
      entry.holders++
      scope.own(() => {
        if (--entry.holders > 0) return
        forget(key, entry.value)
        destroy(entry.value)
      })
      return entry.value
    },
  }
}

/** Files that several owners use: fetched once, aborted when nobody waits any more, and tried afresh after a failure. */
export interface SharedFiles<Value> {
  take(file: string, scope: DisposeScope, load: (signal: AbortSignal) => Promise<Value>): Promise<Value>
  has(file: string): boolean
}

export function createSharedFiles<Value>(destroy: (value: Value) => void): SharedFiles<Value> {
  const shared = createShared<{ abort: AbortController; result: Promise<Value>; loaded?: Value }>((entry) => {
    entry.abort.abort()
    if (entry.loaded) destroy(entry.loaded)
    else entry.result.then(destroy, () => {})
  })
  return {
    has: (file) => shared.peek(file)?.loaded !== undefined,
    take: (file, scope, load) =>
      shared.take(file, scope, () => {
        const abort = new AbortController()
        const entry: NonNullable<ReturnType<typeof shared.peek>> = { abort, result: load(abort.signal) }
        entry.result.then(
          (loaded) => Object.assign(entry, { loaded }),
          () => shared.forget(file, entry),
        )
        return entry
      }).result,
  }
}
