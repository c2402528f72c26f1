import type { PlayerInput } from '../../world/api/index.ts'

/** By `code`, so that the keys are in the same place on every layout. */
const KEYS = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA'],
  right: ['KeyD'],
  turnLeft: ['ArrowLeft'],
  turnRight: ['ArrowRight'],
  lookUp: ['PageUp'],
  lookDown: ['PageDown'],
  up: ['Space', 'KeyE'],
  down: ['KeyC', 'KeyQ'],
  run: ['ShiftLeft', 'ShiftRight'],
}
/** Radians a second. */
const LOOK_SPEED = { turn: 2, tilt: 1.2 }
const USED_KEYS = new Set(Object.values(KEYS).flat())

/** Whether a key is part of a shortcut, or is meant for the element that has the focus. */
export function isForThePage(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true
  // `target` would be the host of a field that is inside a shadow root.
  const [element] = event.composedPath()
  if (!(element instanceof HTMLElement)) return false
  if (element.isContentEditable || element.matches('input:not([type=checkbox]), textarea, select')) return true
  return event.code === 'Space' && element.matches('button, a, summary, input')
}

export function keyboardInput(isOn: () => boolean, signal: AbortSignal): (input: PlayerInput, seconds: number) => void {
  const down = new Set<string>()
  /** Keys pressed since the last frame, so that a tap between two slow frames still counts. */
  const pressed = new Set<string>()
  window.addEventListener(
    'keydown',
    (event) => {
      if (!isOn() || !USED_KEYS.has(event.code) || isForThePage(event)) return
      event.preventDefault()
      down.add(event.code)
      if (!event.repeat) pressed.add(event.code)
    },
    { signal },
  )
  window.addEventListener('keyup', ({ code }) => down.delete(code), { signal })
  window.addEventListener('blur', () => down.clear(), { signal })
  // No keyup comes while the browser's menu is open, nor on macOS while Cmd is down.
  window.addEventListener('contextmenu', (event) => event.defaultPrevented || down.clear(), { signal })
  for (const type of ['keydown', 'keyup'] as const) {
    window.addEventListener(type, ({ key }) => key === 'Meta' && down.clear(), { signal })
  }
  const amountOf = (action: keyof typeof KEYS): number =>
    Number(KEYS[action].some((code) => down.has(code) || pressed.has(code)))

  return (input, seconds) => {
    if (down.size === 0 && pressed.size === 0) return
    input.forward += amountOf('forward') - amountOf('back')
    input.right += amountOf('right') - amountOf('left')
    input.up += amountOf('up') - amountOf('down')
    input.turn += (amountOf('turnLeft') - amountOf('turnRight')) * LOOK_SPEED.turn * seconds
    input.tilt += (amountOf('lookUp') - amountOf('lookDown')) * LOOK_SPEED.tilt * seconds
    input.run ||= amountOf('run') > 0
    input.jump ||= pressed.has('Space')
    pressed.clear()
  }
}
