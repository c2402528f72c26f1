import type { PlayerInput } from '../../world/api/index.ts'

const DEAD_ZONE = 0.15
const TURN_SPEED = 2.6
/** Asking the browser takes a while, so with no pad it is asked only this often. */
const LOOK_SECONDS = 0.2
/** In the standard mapping. */
const BUTTONS = { jump: 0, down: 1, trigger: 7, start: 9, stick: 10 }

const axis = (value = 0): number => (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE)

/** A page that is embedded without the permission throws on asking, and one on plain HTTP may have nothing to ask. */
function pads(): (Gamepad | null)[] {
  try {
    return navigator.getGamepads()
  } catch {
    return []
  }
}

export const isStartPressed = (): boolean => pads().some((pad) => pad?.buttons[BUTTONS.start]?.pressed)

export function gamepadInput(): (input: PlayerInput, seconds: number) => void {
  let wasJumping = false
  let secondsToNextLook = 0
  return (input, seconds) => {
    secondsToNextLook -= seconds
    if (secondsToNextLook > 0) return
    const connected = pads().filter((pad) => pad !== null)
    secondsToNextLook = connected.length > 0 ? 0 : LOOK_SECONDS
    let jumping = false
    for (const pad of connected) {
      const pressed = (button: number): boolean => pad.buttons[button]?.pressed ?? false
      input.right += axis(pad.axes[0])
      input.forward -= axis(pad.axes[1])
      // On another mapping these may be triggers or a throttle, which rest at -1.
      if (pad.mapping === 'standard') {
        input.turn -= axis(pad.axes[2]) * TURN_SPEED * seconds
        input.tilt -= axis(pad.axes[3]) * TURN_SPEED * seconds * 0.6
      }
      input.up += Number(pressed(BUTTONS.jump)) - Number(pressed(BUTTONS.down))
      input.run ||= pressed(BUTTONS.trigger) || pressed(BUTTONS.stick)
      jumping ||= pressed(BUTTONS.jump)
    }
    input.jump ||= jumping && !wasJumping
    wasJumping = jumping
  }
}
