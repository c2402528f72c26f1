import { MathUtils } from 'three'
import type { PlayerInput } from '../../world/api/index.ts'
import { beginDrag, chooseGesture, type Drag, isOnLeft, moveDrag, zoomOfPinch } from './drags.ts'
import { guardLockingClick } from './locking-click.ts'

export interface PointerOptions {
  /** Looks from the head. */
  firstPerson: boolean
  /** A click locks the pointer, in first person. With false, dragging looks around, and clicks are the page's. */
  pointerLock: boolean
  /** False ignores keyboard, mouse, gamepad and touch, and leaves their events to the page, as while a menu is open. */
  controls: boolean
}

const idle = (): Pick<PlayerInput, 'turn' | 'tilt' | 'zoom' | 'jump'> => ({ turn: 0, tilt: 0, zoom: 0, jump: false })

const RADIANS_A_PIXEL = { usual: 0.005, firstPersonLocked: 0.0025 }
/** Pixels from where the thumb came down to full tilt, and to running. */
const STICK = { radius: 48, run: 84 }
/** A tap jumps only if it is as brief as this. */
const JUMP_TAP_MS = 300
/** What one notch of a wheel scrolls by. A trackpad sends many smaller steps. */
const PIXELS_A_NOTCH = 100

function createStickElement(): { show(drag: Drag): void; hide(): void } {
  const ring = document.createElement('div')
  const knob = document.createElement('div')
  const disc = (size: number): string =>
    `position:absolute;width:${size}px;height:${size}px;margin:-${size / 2}px;border-radius:50%;`
  ring.className = 'seamwalk-stick'
  ring.style.cssText = `${disc(STICK.radius * 2)}position:fixed;background:#0003;outline:2px solid #fff6;pointer-events:none`
  knob.style.cssText = `${disc(44)}left:50%;top:50%;background:#fffa`
  ring.append(knob)
  return {
    show({ from, x, y }) {
      const scale = Math.min(1, STICK.radius / (Math.hypot(x - from.x, y - from.y) || 1))
      ring.style.left = `${from.x}px`
      ring.style.top = `${from.y}px`
      knob.style.translate = `${(x - from.x) * scale}px ${(y - from.y) * scale}px`
      if (!ring.isConnected) document.body.append(ring)
    },
    hide: () => ring.remove(),
  }
}

function notchesOf({ deltaY, deltaMode, ctrlKey }: WheelEvent): number {
  // A pinch on a trackpad comes as Ctrl and a tenth of the pixels.
  const notches = deltaMode === 0 ? (deltaY * (ctrlKey ? 10 : 1)) / PIXELS_A_NOTCH : deltaY
  return MathUtils.clamp(notches, -1, 1)
}

/**
 * Mouse: drag to look and wheel to zoom, or in first person click to lock the pointer. Touch: the left half is a stick; on
 * the right, drag to look and tap to jump; pinch to zoom.
 */
export function pointerInput(
  canvas: HTMLElement,
  tuning: () => PointerOptions,
  signal: AbortSignal,
): (input: PlayerInput, seconds: number) => void {
  const drags = new Map<number, Drag>()
  const stickElement = createStickElement()
  /** What has happened since the last frame. */
  let pending = idle()
  const { touchAction } = canvas.style
  /** The lock is one that was asked for here, and not the app's own. */
  let hasAskedForLock = false
  const expectLockingClick = guardLockingClick(canvas, signal)
  canvas.style.touchAction = tuning().controls ? 'none' : touchAction
  signal.addEventListener('abort', letGo)

  function unlock(): void {
    if (hasAskedForLock && document.pointerLockElement) document.exitPointerLock()
    hasAskedForLock = false
  }
  function letGo(): void {
    canvas.style.touchAction = touchAction
    drags.clear()
    stickElement.hide()
    unlock()
  }
  async function lock(): Promise<void> {
    hasAskedForLock = true
    expectLockingClick()
    // A browser refuses for a moment after Escape, and in a frame that may not lock. Dragging then looks around.
    await canvas.requestPointerLock?.()?.catch(() => {})
  }
  function look(pixelsRight: number, pixelsDown: number): void {
    const radiansAPixel =
      RADIANS_A_PIXEL[hasAskedForLock && document.pointerLockElement ? 'firstPersonLocked' : 'usual']
    pending.turn -= pixelsRight * radiansAPixel
    pending.tilt -= pixelsDown * radiansAPixel
  }
  function press(event: PointerEvent): void {
    if (tuning().controls) drags.set(event.pointerId, beginDrag(event))
  }
  function move(event: PointerEvent): void {
    // The browser's menu takes the release of a right click.
    if (event.buttons === 0 && event.pointerType === 'mouse') drags.delete(event.pointerId)
    // An app that locks the pointer itself gets mouse-look too.
    const isLocked = Boolean(document.pointerLockElement)
    if (isLocked) look(event.movementX, event.movementY)
    const drag = drags.get(event.pointerId)
    if (!drag || isLocked) return
    const { x, y } = drag.is === 'press' ? drag.from : drag
    const other = [...drags.values()].find((each) => each !== drag)
    if (moveDrag(drag, event) && drag.is === 'press') chooseGesture(drag, other, canvas.getBoundingClientRect())
    if (drag.is === 'look') look(drag.x - x, drag.y - y)
    if (drag.is === 'stick') stickElement.show(drag)
    if (drag.is === 'pinch' && other) pending.zoom += zoomOfPinch({ x, y }, drag, other)
  }
  function release({ pointerId, pointerType, timeStamp, type, button, defaultPrevented }: PointerEvent): void {
    const drag = drags.get(pointerId)
    if (!drag) return
    drags.delete(pointerId)
    if (drag.is === 'stick') stickElement.hide()
    // A tap that something else has used, as one that walks, does not jump too.
    const isTap = pointerType === 'touch' && type === 'pointerup' && drag.is === 'press' && !defaultPrevented
    const isBrief = timeStamp - drag.from.time < JUMP_TAP_MS
    if (isTap && isBrief && !isOnLeft(drag, canvas.getBoundingClientRect())) pending.jump = true
    if (pointerType === 'mouse' && button === 0 && tuning().pointerLock && !document.pointerLockElement) void lock()
  }
  function wheel(event: WheelEvent): void {
    if (!tuning().controls) return
    // In first person the player's own camera has no use for it, so the page may scroll.
    if (!tuning().firstPerson) event.preventDefault()
    pending.zoom += notchesOf(event)
  }
  canvas.addEventListener('pointerdown', press, { signal })
  canvas.addEventListener('wheel', wheel, { signal, passive: false })
  window.addEventListener('pointermove', move, { signal })
  window.addEventListener('pointerup', release, { signal })
  window.addEventListener('pointercancel', release, { signal })

  return (input) => {
    if (!tuning().controls) letGo()
    else if (canvas.style.touchAction !== 'none') canvas.style.touchAction = 'none'
    if (!tuning().pointerLock) unlock()
    for (const { is, from, x, y } of drags.values()) {
      if (is !== 'stick') continue
      input.right += (x - from.x) / STICK.radius
      input.forward -= (y - from.y) / STICK.radius
      input.run ||= Math.hypot(x - from.x, y - from.y) > STICK.run
    }
    input.turn += pending.turn
    input.tilt += pending.tilt
    input.zoom += pending.zoom
    input.jump ||= pending.jump
    pending = idle()
  }
}
