import type { PlayerInput } from '../../world/api/index.ts'

const DEAD_ZONE = 0.15
/** The right stick acts once it is pushed this far, and again only after it has come back. */
const PUSH = { acts: 0.7, ends: 0.3 }

const beyondDeadZone = (value: number): number =>
  (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE)

/** To the right, and forward. In the `xr-standard` mapping a stick comes after a touchpad, which may be all there is. */
function stickOf(source: XRInputSource | undefined): [number, number] {
  const axes = source?.gamepad?.axes ?? []
  const [right, back] = axes.length >= 4 ? axes.slice(2) : axes
  return [right ?? 0, -(back ?? 0)]
}

/** The left stick walks. The right one makes a snap turn, or aims a teleport while it is held forward. */
export class Sticks {
  readonly #snapRadians: number
  #push: 'none' | 'turned' | 'aiming' = 'none'

  constructor(snapRadians: number) {
    this.#snapRadians = snapRadians
  }

  /** Adds to the input, and returns the controller that aims. */
  read(sources: readonly XRInputSource[], input: PlayerInput): XRInputSource | null {
    const withSticks = sources.filter(({ gamepad }) => gamepad && gamepad.axes.length >= 2)
    const [right, forward] = stickOf(withSticks.find(({ handedness }) => handedness === 'left'))
    input.right += beyondDeadZone(right)
    input.forward += beyondDeadZone(forward)

    const turner = withSticks.find(({ handedness }) => handedness !== 'left')
    const [x, y] = stickOf(turner)
    if (Math.hypot(x, y) < PUSH.ends) this.#push = 'none'
    if (this.#push === 'none' && Math.hypot(x, y) > PUSH.acts) {
      if (y > Math.abs(x)) {
        this.#push = 'aiming'
      } else if (Math.abs(x) >= Math.abs(y)) {
        this.#push = 'turned'
        input.turn -= Math.sign(x) * this.#snapRadians
      }
    }
    return this.#push === 'aiming' && turner ? turner : null
  }
}
