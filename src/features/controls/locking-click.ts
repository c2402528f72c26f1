/**
 * Keeps the click that locks the pointer from the page, where it would also activate what is under it. Returns a function
 * to call as the lock is asked for, in the `pointerup` before that click.
 */
export function guardLockingClick(canvas: HTMLElement, signal: AbortSignal): () => void {
  /** A page that may not lock, as in a sandboxed frame, needs its clicks. One that may is still refused just after Escape. */
  let lock: 'untried' | 'granted' | 'refused' = 'requestPointerLock' in canvas ? 'untried' : 'refused'
  let isExpected = false

  function onClick(event: Event): void {
    if (isExpected && event.composedPath().includes(canvas)) event.stopImmediatePropagation()
    isExpected = false
  }
  function onPress(): void {
    isExpected = false
  }
  function onLockChange(): void {
    lock = 'granted'
  }
  function onLockError(): void {
    if (lock === 'untried') lock = 'refused'
  }

  window.addEventListener('click', onClick, { signal, capture: true })
  window.addEventListener('pointerdown', onPress, { signal, capture: true })
  document.addEventListener('pointerlockchange', onLockChange, { signal })
  document.addEventListener('pointerlockerror', onLockError, { signal })
  return () => {
    isExpected = lock !== 'refused'
  }
}
