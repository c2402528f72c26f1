import { beginDrag, type Drag, moveDrag } from './drags.ts'

/** A thumb that has rested for longer was waiting to steer. */
const LONGEST_TAP_MS = 1000

/**
 * Hears of each click and tap on the canvas itself that was no drag, and no part of a gesture of two fingers. The listener
 * returns whether it has used it. A tap that was used does not jump.
 */
export function onCanvasClick(
  canvas: HTMLElement,
  listener: (event: MouseEvent) => boolean,
  signal: AbortSignal,
): void {
  const pointers = new Set<number>()
  let press: Drag | null = null

  function onDown(event: PointerEvent): void {
    if (event.isPrimary) pointers.clear()
    pointers.add(event.pointerId)
    press = pointers.size === 1 && event.button === 0 ? beginDrag(event) : null
  }
  function onMove(event: PointerEvent): void {
    if (press && pointers.has(event.pointerId) && moveDrag(press, event)) press = null
  }
  function onUp(event: PointerEvent): void {
    pointers.delete(event.pointerId)
    if (!press || press.pointerType === 'mouse') return
    const isTap = event.type === 'pointerup' && event.timeStamp - press.from.time < LONGEST_TAP_MS
    press = null
    if (isTap && listener(event)) event.preventDefault()
  }
  /** A mouse is heard by its `click`, since that is held back when it locks the pointer. */
  function onClick(event: MouseEvent): void {
    if (press && !event.defaultPrevented) listener(event)
    press = null
  }

  canvas.addEventListener('pointerdown', onDown, { signal })
  canvas.addEventListener('pointermove', onMove, { signal })
  canvas.addEventListener('pointerup', onUp, { signal })
  canvas.addEventListener('pointercancel', onUp, { signal })
  canvas.addEventListener('click', onClick, { signal })
}
