import { expect, onTestFinished, test, vi } from 'vitest'
import { guardLockingClick } from './locking-click.ts'

function openPage() {
  // Node's events do not bubble, so the canvas is the window too.
  const canvas = Object.assign(new EventTarget(), { requestPointerLock() {} })
  vi.stubGlobal('window', canvas).stubGlobal('document', canvas)
  onTestFinished(() => vi.unstubAllGlobals())
  const askForLock = guardLockingClick(canvas, new AbortController().signal)
  const listener = vi.fn()
  canvas.addEventListener('click', listener)
  /** Says whether the page heard of it. `answer` is the browser's, to a click that asks for the lock. */
  return (answer) => {
    listener.mockClear()
    if (answer) askForLock()
    canvas.dispatchEvent(new Event('click'))
    if (answer) canvas.dispatchEvent(new Event(`pointerlock${answer}`))
    return listener.mock.calls.length > 0
  }
}

test('the page hears of no click that locks the pointer, even after a refusal that followed Escape', () => {
  expect(['change', null, 'error', 'change', null].map(openPage())).toEqual([false, true, false, false, true])
})

test('a page that may not lock the pointer gets its clicks', () => {
  expect(['error', 'error', 'error'].map(openPage())).toEqual([false, true, true])
})
