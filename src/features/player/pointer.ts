import type { InputSource } from './intent.ts'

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

function createStickView(): { show(drag: Drag): void; hide(): void } {
  const [ring, knob] = [document.createElement('div'), document.createElement('div')]
  const disc = (size: number): string =>
    `position:absolute;width:${size}px;height:${size}px;margin:-${size / 2}px;border-radius:50%;`
  ring.className = 'seamwalk-stick'
  ring.style.cssText = `${disc(STICK.radius * 2)}position:fixed;background:#0003;outline:2px solid #fff6;pointer-events:none`
  knob.style.cssText = `${disc(44)}left:50%;top:50%;background:#fffa`
  ring.append(knob)
  return {
    show({ from, x, y }) {
      const reach = Math.min(1, STICK.radius / (Math.hypot(x - from.x, y - from.y) || 1))
      Object.assign(ring.style, { left: `${from.x}px`, top: `${from.y}px` })
      knob.style.translate = `${(x - from.x) * reach}px ${(y - from.y) * reach}px`
      if (!ring.isConnected) document.body.append(ring)
    },
    hide: () => ring.remove(),
  }
}

/** Mouse: drag to look, wheel to zoom. Touch: the left half is a stick; on the right, drag to look and tap to jump. */
export function pointerInput(canvas: HTMLElement, signal: AbortSignal): InputSource {
  const drags = new Map<number, Drag>()
  const view = createStickView()
  let [turn, tilt, zoom, tapped] = [0, 0, 0, false]
  const { touchAction } = canvas.style
  canvas.style.touchAction = 'none'
  signal.addEventListener('abort', () => {
    canvas.style.touchAction = touchAction
    view.hide()
  })

  function press({ pointerId, pointerType, clientX: x, clientY: y, timeStamp: time }: PointerEvent): void {
    const { left, width } = canvas.getBoundingClientRect()
    const drag = { stick: pointerType === 'touch' && x < left + width / 2, from: { x, y, time }, x, y }
    drags.set(pointerId, drag)
    if (drag.stick) view.show(drag)
  }
  function move({ pointerId, clientX: x, clientY: y, movementX, movementY }: PointerEvent): void {
    const drag = drags.get(pointerId)
    // An app that locks the pointer gets mouse-look.
    const [dx, dy] = document.pointerLockElement
      ? [movementX, movementY]
      : drag && !drag.stick
        ? [x - drag.x, y - drag.y]
        : [0, 0]
    turn -= dx * RADIANS_A_PIXEL
    tilt += dy * RADIANS_A_PIXEL
    if (drag) Object.assign(drag, { x, y })
    if (drag?.stick) view.show(drag)
  }
  function release({ pointerId, pointerType, timeStamp, type }: PointerEvent): void {
    const drag = drags.get(pointerId)
    if (!drag) return
    drags.delete(pointerId)
    const brief =
      timeStamp - drag.from.time < TAP.ms && Math.hypot(drag.x - drag.from.x, drag.y - drag.from.y) < TAP.pixels
    if (drag.stick) view.hide()
    else tapped ||= pointerType === 'touch' && type === 'pointerup' && brief
  }
  function wheel(event: WheelEvent): void {
    event.preventDefault()
    zoom += Math.sign(event.deltaY)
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
    intent.turn += turn
    intent.tilt += tilt
    intent.zoom += zoom
    intent.jump ||= tapped
    ;[turn, tilt, zoom, tapped] = [0, 0, 0, false]
  }
}
