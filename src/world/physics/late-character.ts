import { Vector3 } from 'three'
import type { Carried, Character, CharacterShape } from './character.ts'
import type { Physics } from './physics.ts'

/** A character of an engine that has not arrived. No player spawns before it has, so only the shape is used until then. */
export class LateCharacter implements Character {
  readonly position = new Vector3()
  readonly #engine: () => Physics | null
  #shape: CharacterShape
  #real: Character | undefined

  constructor(engine: () => Physics | null, shape: CharacterShape) {
    this.#engine = engine
    this.#shape = shape
  }

  get grounded(): boolean {
    return this.#real?.grounded ?? false
  }

  get isRiding(): boolean {
    return this.#real?.isRiding ?? false
  }

  get shape(): CharacterShape {
    return this.#shape
  }

  setShape = (shape: CharacterShape): void => {
    this.#shape = shape
    if (this.#real) this.#act((real) => real.setShape(shape))
  }
  ride: Character['ride'] = (seconds) => this.#act((real) => real.ride(seconds))
  carriedSince = (): Carried | null => this.#real?.carriedSince() ?? null
  move: Character['move'] = (x, z, seconds) => this.#act((real) => real.move(x, z, seconds))
  jump: Character['jump'] = (height) => this.#act((real) => real.jump(height))
  place: Character['place'] = (position) => this.#act((real) => real.place(position))
  groundBelow: Character['groundBelow'] = (...query) => this.#act((real) => real.groundBelow(...query))
  clearance: Character['clearance'] = (...query) => this.#act((real) => real.clearance(...query))
  isClear: Character['isClear'] = (...query) => this.#act((real) => real.isClear(...query))
  dispose = (): void => this.#real?.dispose()

  #act<Result>(action: (real: Character) => Result): Result {
    this.#real ??= this.#engine()?.createCharacter(this.#shape)
    if (!this.#real) throw new Error('A character cannot move before physics has arrived.')
    const result = action(this.#real)
    this.position.copy(this.#real.position)
    return result
  }
}
