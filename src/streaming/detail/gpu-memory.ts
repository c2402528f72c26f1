import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { createSharedValues } from '../../tasks/shared-resources.ts'

/** `base` is what a model cannot be drawn without. `detail` is the finer levels, which can be given up at any moment. */
type Purpose = 'base' | 'detail'

/** Counts the bytes that are on the GPU, or promised to an upload. Nothing is uploaded before it is counted here. */
export interface GpuMemory {
  ceiling: number
  readonly used: Readonly<Record<Purpose, number>>
  /** The bytes that are missing for `key` to be taken as well. 0 if it fits. */
  shortfallFor(key: unknown, bytes: number): number
  /** Counts `bytes` until `scope` ends. A key that several scopes take counts once. */
  take(key: unknown, bytes: number, purpose: Purpose, scope: DisposeScope): void
}

/** Reserves base memory. It waits until there is room, or until nothing more can be freed. */
export type Reserve = (key: unknown, bytes: number, scope: DisposeScope) => Task

export function createGpuMemory(): GpuMemory {
  const used = { base: 0, detail: 0 }
  const entries = createSharedValues<{ bytes: number; purpose: Purpose }, unknown>(({ bytes, purpose }) => {
    used[purpose] -= bytes
  })
  const memory: GpuMemory = {
    ceiling: Infinity,
    used,
    shortfallFor: (key, bytes) =>
      entries.peek(key) ? 0 : Math.max(0, used.base + used.detail + bytes - memory.ceiling),
    take(key, bytes, purpose, scope) {
      entries.take(key, scope, () => {
        used[purpose] += bytes
        return { bytes, purpose }
      })
    },
  }
  return memory
}

/** `makeRoom` frees what it can at once, and says whether more will be freed soon. */
export function reserverOf(memory: GpuMemory, makeRoom: (bytes: number) => boolean): Reserve {
  return function* (key, bytes, scope) {
    function mayTake(): boolean {
      const shortfall = memory.shortfallFor(key, bytes)
      return shortfall === 0 || !makeRoom(shortfall) || memory.shortfallFor(key, bytes) === 0
    }
    if (memory.shortfallFor(key, bytes) > 0) yield { until: mayTake }
    memory.take(key, bytes, 'base', scope)
  }
}
