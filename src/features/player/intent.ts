/** What the person at the controls wants, for one frame. */
export interface Intent {
  /** From -1 to 1, relative to the camera. */
  right: number
  forward: number
  /** For flying. */
  up: number
  run: boolean
  jump: boolean
  /** Radians, and steps of the wheel, since the last frame. */
  turn: number
  tilt: number
  zoom: number
}

export const idle = (): Intent => ({ right: 0, forward: 0, up: 0, run: false, jump: false, turn: 0, tilt: 0, zoom: 0 })

/** A device. It adds what it was told since the last frame to `intent`. */
export type InputSource = (intent: Intent, seconds: number) => void
