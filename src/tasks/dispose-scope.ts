import type { Task } from './scheduler.ts'

/** Owns all that one load took, and releases each thing once, newest first. */
export interface DisposeScope {
  /** Takes charge of something. After `dispose` has run, it is released at once. */
  add(release: () => void): void
  dispose(): Task
}

export function createDisposeScope(): DisposeScope {
  const releases: (() => void)[] = []
  let isDisposed = false
  return {
    add(release) {
      if (isDisposed) release()
      else releases.push(release)
    },
    *dispose() {
      for (let release = releases.pop(); release; release = releases.pop()) {
        release()
        yield
      }
      isDisposed = true
    },
  }
}

/** Disposes of a scope in one step. */
export function disposeNow(scope: DisposeScope): void {
  for (const _ of scope.dispose());
}

/** Runs `work` with a scope of its own, which ends when the work does. */
export async function withScope<Result>(work: (scope: DisposeScope) => Promise<Result>): Promise<Result> {
  const scope = createDisposeScope()
  try {
    return await work(scope)
  } finally {
    disposeNow(scope)
  }
}
