import type { BakedEnvironment, Environment, PluginContext } from '../../world/api/index.ts'
import type { Share } from './ambience-blend.ts'

const NEAR_ENOUGH = 0.01

/**
 * Shows the environment image that has the largest share of a place. Until it has come, and on the way from one to the
 * next, the hemisphere light stands in for it.
 */
export class EnvironmentImage {
  /** It is neither fading in nor out. */
  isStill = true
  readonly #environment: Environment
  readonly #context: Pick<PluginContext, 'loadMap'>
  #shares: readonly Share[] = []
  #strongest = strongestOf([])
  #held: { file: string; abort: AbortController } | null = null

  constructor(environment: Environment, context: Pick<PluginContext, 'loadMap'>) {
    this.#environment = environment
    this.#context = context
  }

  /** Goes a `step` of the way, from 0 to 1. */
  update(shares: readonly Share[], step: number): void {
    const environment = this.#environment
    if (shares !== this.#shares) this.#strongest = strongestOf(shares)
    this.#shares = shares
    const { image, share } = this.#strongest
    const isHeld = image?.file === this.#held?.file
    const goal = isHeld && environment.map ? share : 0
    environment.mapShare += (goal - environment.mapShare) * step
    this.isStill = Math.abs(goal - environment.mapShare) < NEAR_ENOUGH
    if (this.isStill) environment.mapShare = goal
    if (!isHeld && this.isStill) this.#hold(image?.file)
    else if (isHeld && image) environment.mapScale = image.scale
  }

  release(): void {
    this.#held?.abort.abort()
    this.#held = null
    this.isStill = true
    Object.assign(this.#environment, { map: null, mapShare: 0 })
  }

  #hold(file: string | undefined): void {
    this.release()
    if (!file) return
    this.#held = { file, abort: new AbortController() }
    this.#context.loadMap(file, this.#held.abort.signal, (map) => {
      this.#environment.map = map
    })
  }
}

/** Zones with the same image add up, each at its own intensity. */
function strongestOf(shares: readonly Share[]): { image?: BakedEnvironment; share: number } {
  let strongest: ReturnType<typeof strongestOf> = { share: 0 }
  for (const { ambience } of shares) {
    const image = ambience.environment
    if (!image) continue
    let [share, scale] = [0, 0]
    for (const other of shares) {
      if (other.ambience.environment?.file !== image.file) continue
      share += other.share
      scale += other.share * other.ambience.environment.scale
    }
    if (share > strongest.share) strongest = { image: { ...image, scale: scale / share }, share }
  }
  return strongest
}
