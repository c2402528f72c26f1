/** Ends with `signal`. Work that is shared goes on for its other users, so it would not end by itself. */
export function unlessAborted<Result>(shared: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    shared.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
