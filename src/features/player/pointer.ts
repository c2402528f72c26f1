import { type InputSource, idle } from './intent.ts'

const RADIANS_A_PIXEL = 0.005
/** Pixels from where the thumb came down to full tilt, and to running. */
const STICK = { radius: 48, run: 84 }
const TAP = { ms: 300, pixels: 12 }

interface Drag {
  stick: boolean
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

/** Mouse: drag to look, wheel to zoom. Touch: the left half is a stick; on the right, drag to look and tap to jump. */
export function pointerInput(canvas: HTMLElement, signal: AbortSignal): InputSource {
  const drags = new Map<number, Drag>()
  const stickElement = createStickElement()
  /** What has happened since the last frame. */
  let pending = idle()
  const { touchAction } = canvas.style
  canvas.style.touchAction = 'none'
  signal.addEventListener('abort', () => {
    canvas.style.touchAction = touchAction
    stickElement.hide()
  })

  function look(pixelsRight: number, pixelsDown: number): void {
    pending.turn -= pixelsRight * RADIANS_A_PIXEL
    pending.tilt += pixelsDown * RADIANS_A_PIXEL
  }
  function press({ pointerId, pointerType, clientX: x, clientY: y, timeStamp: time }: PointerEvent): void {
    const { left, width } = canvas.getBoundingClientRect()
    const drag = { stick: pointerType === 'touch' && x < left + width / 2, from: { x, y, time }, x, y }
    drags.set(pointerId, drag)
    if (drag.stick) stickElement.show(drag)
  }
  function move({ pointerId, clientX: x, clientY: y, movementX, movementY }: PointerEvent): void {
    const drag = drags.get(pointerId)
    // An app that locks the pointer gets mouse-look.
    if (document.pointerLockElement) look(movementX, movementY)
    else if (drag && !drag.stick) look(x - drag.x, y - drag.y)
    if (!drag) return
    drag.x = x
    drag.y = y
    if (drag.stick) stickElement.show(drag)
  }
  function release({ pointerId, pointerType, timeStamp, type }: PointerEvent): void {
    const drag = drags.get(pointerId)
    if (!drag) return
    drags.delete(pointerId)
    const brief =
      timeStamp - drag.from.time < TAP.ms && Math.hypot(drag.x - drag.from.x, drag.y - drag.from.y) < TAP.pixels
    if (drag.stick) stickElement.hide()
    else if (pointerType === 'touch' && type === 'pointerup' && brief) pending.jump = true
  }
  function wheel(event: WheelEvent): void {
    event.preventDefault()
    pending.zoom += Math.sign(event.deltaY)
  }
  canvas.addEventListener('pointerdown', press, { signal })
  canvas.addEventListener('wheel', wheel, { signal, passive: false })
  window.addEventListener('pointermove', move, { signal })
  window.addEventListener('pointerup', release, { signal })
  window.addEventListener('pointercancel', release, { signal })

  return (intent) => {
    for (const { stick, from, x, y } of drags.values()) {
      if (!stick) continue
      intent.right += (x - from.x) / STICK.radius
      intent.forward -= (y - from.y) / STICK.radius
      intent.run ||= Math.hypot(x - from.x, y - from.y) > STICK.run
    }
    intent.turn += pending.turn
    intent.tilt += pending.tilt
    intent.zoom += pending.zoom
    intent.jump ||= pending.jump
    pending = idle()
  }
}
