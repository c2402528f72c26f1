/** A counted lock: it is locked while any holder has not released it. */
export interface Locks {
  readonly isLocked: boolean
  /** Takes a lock. Returns its release. */
  add(): () => void
}

export function createLocks(): Locks {
  const locks = new Set<symbol>()
  return {
    get isLocked() {
      return locks.size > 0
    },
    add() {
      const lock = Symbol()
      locks.add(lock)
      return () => {
        locks.delete(lock)
      }
    },
  }
}
