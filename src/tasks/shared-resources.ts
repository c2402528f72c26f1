import type { DisposeScope } from './dispose-scope.ts'

/** Values that several scopes use: made for the first, and destroyed after the last. */
export interface SharedValues<Value, Key = string> {
  take(key: Key, scope: DisposeScope, create: () => Value): Value
  /** The value, if some scope has it. */
  peek(key: Key): Value | undefined
  /** Makes the next `take` create a new value. Scopes that hold the old one keep it. */
  forget(key: Key, value: Value): void
}

export function createSharedValues<Value, Key = string>(destroy: (value: Value) => void): SharedValues<Value, Key> {
  const entries = new Map<Key, { value: Value; users: number }>()
  function forget(key: Key, value: Value): void {
    if (entries.get(key)?.value === value) entries.delete(key)
  }
  return {
    forget,
    peek: (key) => entries.get(key)?.value,
    take(key, scope, create) {
      const entry = entries.get(key) ?? { value: create(), users: 0 }
      entries.set(key, entry)
      entry.users++
      scope.add(() => {
        entry.users--
        if (entry.users > 0) return
        forget(key, entry.value)
        destroy(entry.value)
      })
      return entry.value
    },
  }
}

/** Files that several scopes use: fetched once, aborted when nobody waits any more, and tried afresh after a failure. */
export interface SharedFiles<Value> {
  take(file: string, scope: DisposeScope, load: (signal: AbortSignal) => Promise<Value>): Promise<Value>
  isLoaded(file: string): boolean
}

interface SharedDownload<Value> {
  abort: AbortController
  result: Promise<Value>
  loaded?: Value
}

export function createSharedFiles<Value>(destroy: (value: Value) => void = () => {}): SharedFiles<Value> {
  const files = createSharedValues<SharedDownload<Value>>(({ abort, result, loaded }) => {
    abort.abort()
    if (loaded) destroy(loaded)
    else result.then(destroy, () => {})
  })

  function start(name: string, load: (signal: AbortSignal) => Promise<Value>): SharedDownload<Value> {
    const abort = new AbortController()
    const file: SharedDownload<Value> = { abort, result: load(abort.signal) }
    file.result.then(
      (loaded) => {
        file.loaded = loaded
      },
      () => files.forget(name, file),
    )
    return file
  }

  return {
    take: (name, scope, load) => files.take(name, scope, () => start(name, load)).result,
    isLoaded: (name) => files.peek(name)?.loaded !== undefined,
  }
}
