/** After this many failures in a row, a failure counts as lasting and is shown. Retries go on regardless. */
export const LASTING_FAILURES = 3

/** Seconds to wait after the nth failure in a row. */
export const backOff = (failures: number): number => Math.min(0.5 * 2 ** (failures - 1), 15)

/** JavaScript can throw anything. */
export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(String(thrown)))

export const hasLasted = (attempt: { failures: number } | undefined): boolean =>
  attempt !== undefined && attempt.failures >= LASTING_FAILURES

/** Repeats what fails, after a back-off. */
export interface Retrier {
  /** Resolves with the first success. `onFailure` hears of each failure, and gives up by throwing. */
  persist<Result>(attempt: () => Promise<Result>, onFailure: (error: Error, failures: number) => void): Promise<Result>
  /** Resolves after the back-off for so many failures in a row. */
  wait(failures: number): Promise<void>
  /** Something is waiting for its next attempt. */
  readonly isWaiting: boolean
  tick(now: number): void
  /** Ends every back-off at the next tick. */
  retryNow(): void
}

export function createRetrier(): Retrier {
  const waiting = new Set<{ until: number; resume(): void }>()
  let clock = 0
  const wait = (failures: number): Promise<void> =>
    new Promise((resume) => waiting.add({ until: clock + backOff(failures), resume }))
  return {
    wait,
    async persist(attempt, onFailure) {
      for (let failures = 1; ; failures++) {
        try {
          return await attempt()
        } catch (thrown) {
          onFailure(asError(thrown), failures)
          await wait(failures)
        }
      }
    },
    get isWaiting() {
      return waiting.size > 0
    },
    tick(now) {
      clock = now
      for (const retry of waiting) {
        if (retry.until > now) continue
        waiting.delete(retry)
        retry.resume()
      }
    },
    retryNow() {
      for (const retry of waiting) retry.until = 0
    },
  }
}
