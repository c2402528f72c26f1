import type { InputSource } from './intent.ts'

/** By `code`, so that the keys are in the same place on every layout. */
const KEYS = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['Space', 'KeyE'],
  down: ['KeyC', 'KeyQ'],
  run: ['ShiftLeft', 'ShiftRight'],
}
const OURS = new Set(Object.values(KEYS).flat())

/** Whether a key is part of a shortcut, or is meant for the element that has the focus. */
export const isForThePage = ({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean =>
  ctrlKey ||
  metaKey ||
  altKey ||
  (target instanceof HTMLElement &&
    (target.isContentEditable ||
      target.matches('input:not([type=checkbox]), textarea, select') ||
      (code === 'Space' && target.matches('button, a, summary, input'))))

export function keyboardInput(signal: AbortSignal): InputSource {
  const down = new Set<string>()
  /** Keys pressed since the last frame, so that a tap between two slow frames still counts. */
  const pressed = new Set<string>()
  window.addEventListener(
    'keydown',
    (event) => {
      if (!OURS.has(event.code) || isForThePage(event)) return
      event.preventDefault()
      down.add(event.code)
      if (!event.repeat) pressed.add(event.code)
    },
    { signal },
  )
  window.addEventListener('keyup', ({ code }) => down.delete(code), { signal })
  window.addEventListener('blur', () => down.clear(), { signal })
  const held = (action: keyof typeof KEYS): number =>
    Number(KEYS[action].some((code) => down.has(code) || pressed.has(code)))

  return (intent) => {
    intent.forward += held('forward') - held('back')
    intent.right += held('right') - held('left')
    intent.up += held('up') - held('down')
    intent.run ||= held('run') > 0
    intent.jump ||= pressed.has('Space')
    pressed.clear()
  }
}
