import { MathUtils } from 'three'

/** Radians a second. */
const FASTEST = 1.8
/** How quickly the angle closes on its goal, and the speed on what that asks for. */
const RESPONSE = { angle: 3.5, speed: 12 }
/** Radians. The last of a turn is taken at once. */
const CLOSE_ENOUGH = 0.003

/** The shorter way from one angle to another. */
export const angleBetween = (from: number, to: number): number =>
  MathUtils.euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI

/** Turns about one axis, gathering speed and easing out. */
export class Turn {
  #speed = 0

  /** The radians to turn in this frame, of those that are left. */
  step(left: number, seconds: number): number {
    const wanted = MathUtils.clamp(left * RESPONSE.angle, -FASTEST, FASTEST)
    this.#speed = MathUtils.damp(this.#speed, wanted, RESPONSE.speed, seconds)
    const step = this.#speed * seconds
    const wouldPass = step * left > 0 && Math.abs(step) > Math.abs(left)
    if (!wouldPass && Math.abs(left) >= CLOSE_ENOUGH) return step
    this.#speed = 0
    return left
  }
}
