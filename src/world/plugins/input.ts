import { createLocks } from '../../streaming/state/locks.ts'
import type { PlayerInput } from '../api/player.ts'

const IDLE: PlayerInput = {
  right: 0,
  forward: 0,
  up: 0,
  run: false,
  jump: false,
  turn: 0,
  tilt: 0,
  zoom: 0,
  heading: null,
  head: null,
}

/** Gathers the player's input for each frame. */
export class InputReader {
  readonly input = { ...IDLE }
  readonly locks = createLocks()

  /** Plugins are asked even while input is locked, so that nothing pressed meanwhile acts later. */
  read(askPlugins: (input: PlayerInput) => void): void {
    askPlugins(Object.assign(this.input, IDLE))
    if (this.locks.isLocked) Object.assign(this.input, IDLE, { head: this.input.head })
  }
}
