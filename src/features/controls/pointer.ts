import type { PlayerInput } from '../../world/api/index.ts'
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
const TAP = { ms: 300, pixels: 12 }

interface Drag {
  stick: boolean
  isMouse: boolean
  from: { x: number; y: number; time: number }
  x: number
  y: number
}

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

/** Mouse: drag to look and wheel to zoom, or in first person click to lock the pointer. Touch: the left half is a stick; on the right, drag to look and tap to jump. */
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
  function press({ pointerId, pointerType, clientX: x, clientY: y, timeStamp: time }: PointerEvent): void {
    if (!tuning().controls) return
    const isMouse = pointerType === 'mouse'
    const { left, width } = canvas.getBoundingClientRect()
    const drag = { stick: pointerType === 'touch' && x < left + width / 2, isMouse, from: { x, y, time }, x, y }
    drags.set(pointerId, drag)
    if (drag.stick) stickElement.show(drag)
  }
  function move({ pointerId, clientX: x, clientY: y, movementX, movementY, buttons }: PointerEvent): void {
    // The browser's menu takes the release of a right click.
    if (buttons === 0 && drags.get(pointerId)?.isMouse) drags.delete(pointerId)
    const drag = drags.get(pointerId)
    // An app that locks the pointer itself gets mouse-look too.
    if (document.pointerLockElement) look(movementX, movementY)
    else if (drag && !drag.stick) look(x - drag.x, y - drag.y)
    if (!drag) return
    drag.x = x
    drag.y = y
    if (drag.stick) stickElement.show(drag)
  }
  function release({ pointerId, pointerType, timeStamp, type, button }: PointerEvent): void {
    const drag = drags.get(pointerId)
    if (!drag) return
    drags.delete(pointerId)
    const brief =
      timeStamp - drag.from.time < TAP.ms && Math.hypot(drag.x - drag.from.x, drag.y - drag.from.y) < TAP.pixels
    if (drag.stick) stickElement.hide()
    else if (pointerType === 'touch' && type === 'pointerup' && brief) pending.jump = true
    if (drag.isMouse && button === 0 && tuning().pointerLock && !document.pointerLockElement) void lock()
  }
  function wheel(event: WheelEvent): void {
    if (!tuning().controls || tuning().firstPerson) return
    event.preventDefault()
    pending.zoom += Math.sign(event.deltaY)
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
    for (const { stick, from, x, y } of drags.values()) {
      if (!stick) continue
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
