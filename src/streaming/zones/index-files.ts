import { asError, backOff, hasLasted } from '../../tasks/retry.ts'

/** Some files of a world's index, which are fetched while they are wanted, and again after a failure. */
export interface IndexFiles<Content> {
  readonly names: Iterable<string>
  /** A file is downloading. */
  readonly busy: boolean
  /** Why a file has not loaded, after several failures in a row. */
  readonly failure: Error | null
  get(file: string): Content | undefined
  want(file: string): void
  forget(file: string): void
  /** Retries the files whose back-off has passed. */
  tick(now: number): void
  /** Makes the next tick try every failed one afresh. */
  retry(): void
}

export interface IndexFilesOptions<Content> {
  read(file: string, signal: AbortSignal): Promise<Content>
  onLoad(content: Content): void
  onForget?(content: Content): void
  onFailure(error: Error, failures: number): void
}

interface Slot<Content> {
  abort: AbortController
  state: { is: 'loading' } | { is: 'loaded'; content: Content } | { is: 'failed'; retryAt: number }
  /** Failures in a row, and the last of them. */
  failures: number
  error: Error | null
}

export function createIndexFiles<Content>(options: IndexFilesOptions<Content>): IndexFiles<Content> {
  const slots = new Map<string, Slot<Content>>()
  let clock = 0

  async function fetchInto(slot: Slot<Content>, file: string): Promise<void> {
    const { signal } = slot.abort
    slot.state = { is: 'loading' }
    try {
      const content = await options.read(file, signal)
      if (signal.aborted) return
      slot.state = { is: 'loaded', content }
      slot.failures = 0
      options.onLoad(content)
    } catch (error) {
      if (signal.aborted) return
      slot.error = asError(error)
      slot.failures++
      slot.state = { is: 'failed', retryAt: clock + backOff(slot.failures) }
      options.onFailure(slot.error, slot.failures)
    }
  }

  return {
    get names() {
      return slots.keys()
    },
    get busy() {
      return [...slots.values()].some((slot) => slot.state.is !== 'loaded' && !hasLasted(slot))
    },
    get failure() {
      return [...slots.values()].find(hasLasted)?.error ?? null
    },
    get(file) {
      const state = slots.get(file)?.state
      return state?.is === 'loaded' ? state.content : undefined
    },
    want(file) {
      if (slots.has(file)) return
      const slot: Slot<Content> = { abort: new AbortController(), state: { is: 'loading' }, failures: 0, error: null }
      slots.set(file, slot)
      void fetchInto(slot, file)
    },
    forget(file) {
      const slot = slots.get(file)
      slots.delete(file)
      slot?.abort.abort()
      if (slot?.state.is === 'loaded') options.onForget?.(slot.state.content)
    },
    tick(now) {
      clock = now
      for (const [file, slot] of slots)
        if (slot.state.is === 'failed' && slot.state.retryAt <= now) void fetchInto(slot, file)
    },
    retry() {
      for (const slot of slots.values()) {
        slot.failures = 0
        if (slot.state.is === 'failed') slot.state.retryAt = 0
      }
    },
  }
}
