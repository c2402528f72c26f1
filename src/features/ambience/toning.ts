import { NeutralToneMapping, NoToneMapping } from 'three'
import type { Environment, Host } from '../../world/api/index.ts'
import type { Lighting } from './lighting.ts'

/** A place's exposure and tone mapping, on top of the renderer's own. */
export class Toning {
  readonly #renderer: Host['renderer']
  readonly #environment: Environment
  #exposure = 1
  #hasTurnedOn = false

  constructor(renderer: Host['renderer'], environment: Environment) {
    this.#renderer = renderer
    this.#environment = environment
  }

  /** With no tone mapping, three's programs have no exposure either, and bright surfaces burn out. */
  turnOn(): void {
    if (this.#renderer.toneMapping !== NoToneMapping) return
    this.#renderer.toneMapping = NeutralToneMapping
    this.#hasTurnedOn = true
  }

  show({ exposure, toneMappings }: Pick<Lighting, 'exposure' | 'toneMappings'>): void {
    this.#expose(Math.exp(exposure[0]))
    this.#environment.toneMappings.fromArray(toneMappings)
  }

  dispose(): void {
    this.#expose(1)
    if (this.#hasTurnedOn) this.#renderer.toneMapping = NoToneMapping
  }

  /** As a factor, since the app may have an exposure of its own, and may change it. */
  #expose(exposure: number): void {
    this.#renderer.toneMappingExposure *= exposure / this.#exposure
    this.#exposure = exposure
  }
}
