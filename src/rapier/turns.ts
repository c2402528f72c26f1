import type { Vector3 } from 'three'
import { appBodiesOf } from './app-bodies.ts'
import { type Engine, fromRapier } from './engine.ts'
import type { MovingSolid } from './moving-solid.ts'

/** Of the solids that move far from everyone, about this many are followed in a frame. */
const MOST_A_FRAME = 64

/**
 * To move a body costs Rapier far more than it costs three to move an object. So where many solids move at once, those
 * that no character and none of the app's bodies is near take turns.
 */
export class Turns {
  readonly #engine: Engine
  #watchers: Vector3[] = []
  /** Each solid has a turn once in this many frames. */
  #period = 1
  #frame = 0
  // These two are counted anew in each frame.
  #solids = 0
  #moving = 0

  constructor(engine: Engine) {
    this.#engine = engine
  }

  beginFrame(): void {
    const engine = this.#engine
    this.#period = Math.max(1, Math.ceil(this.#moving / MOST_A_FRAME))
    this.#frame++
    this.#solids = 0
    this.#moving = 0
    const bodies = this.#period > 1 ? [...engine.characters, ...appBodiesOf(engine)] : []
    this.#watchers = bodies.map((body) => fromRapier(engine, body.translation()))
  }

  follow(solid: MovingSolid): void {
    const hasTurn = (this.#frame + this.#solids++) % this.#period === 0
    if (solid.follow(hasTurn ? undefined : this.#watchers)) this.#moving++
  }
}
