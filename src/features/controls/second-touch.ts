const CONTROLS = 'button, a[href], summary, label, [role=button], [type=checkbox], [type=radio]'
/** A touch that moves farther is a drag. */
const TAP_PIXELS = 20

interface Press {
  control: HTMLElement
  x: number
  y: number
  /** Another finger has been on the canvas meanwhile. */
  isSecond: boolean
}

const isControl = (target: EventTarget): target is HTMLElement =>
  target instanceof HTMLElement && target.matches(CONTROLS)

/** A browser makes no click while two fingers are down. So this clicks what one thumb taps while the other steers. */
export function clickOnSecondTouch(canvas: HTMLElement, signal: AbortSignal): void {
  const onCanvas = new Set<number>()
  const presses = new Map<number, Press>()
  let tapped: HTMLElement | null = null

  function press(event: PointerEvent): void {
    if (event.pointerType !== 'touch') return
    const path = event.composedPath()
    const control = path.find(isControl)
    if (path.includes(canvas)) onCanvas.add(event.pointerId)
    else if (control) presses.set(event.pointerId, { control, x: event.clientX, y: event.clientY, isSecond: false })
    for (const each of presses.values()) each.isSecond ||= onCanvas.size > 0
    tapped = null
  }
  function release({ pointerId, type, clientX, clientY }: PointerEvent): void {
    const pressed = presses.get(pointerId)
    presses.delete(pointerId)
    onCanvas.delete(pointerId)
    if (type !== 'pointerup' || !pressed?.isSecond) return
    if (Math.hypot(clientX - pressed.x, clientY - pressed.y) < TAP_PIXELS) tapped = pressed.control
  }
  /** It follows `pointerup`. Only this event can keep a browser that does click from clicking too. */
  function click(event: TouchEvent): void {
    const control = tapped
    tapped = null
    if (!control || event.defaultPrevented) return
    if (event.cancelable) event.preventDefault()
    control.click()
  }

  window.addEventListener('pointerdown', press, { signal, capture: true })
  window.addEventListener('pointerup', release, { signal, capture: true })
  window.addEventListener('pointercancel', release, { signal, capture: true })
  window.addEventListener('touchend', click, { signal })
}
