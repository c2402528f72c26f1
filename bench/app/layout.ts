export const ZONES = 5
export const ZONE_SIZE = 80
/** Seamwalk's default, which the ordinary way copies. */
export const MARGIN = 12

/** What every contender puts on `window.contender` once its player can take a first step. */
export interface Contender {
  /** Walks along X. */
  walkTo(x: number, speed: number): Promise<unknown>
  settled(): Promise<unknown>
}

declare global {
  interface Window {
    contender?: Contender
    /** When `contender` was set, in milliseconds since navigation. */
    firstStepMs: number
    /** Frames in which Seamwalk's player was held. */
    heldFrames: number
    /** In milliseconds, with `?timed`. */
    frameTimes: { update: number; render: number }[]
  }
}

export function announce(contender: Contender): void {
  if (window.contender) return
  window.firstStepMs = performance.now()
  window.contender = contender
}
