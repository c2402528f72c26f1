// WebGLRenderer tone-maps each material, and then mixes in the fog. WebGPURenderer tone-maps the finished picture, sky and
// fog included. This gives a world the same look on both.
import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  Color,
  LinearToneMapping,
  NeutralToneMapping,
  NoToneMapping,
  type Scene,
} from 'three'
import { densityFogFactor, Fn, float, mix, output, vec4 } from 'three/tsl'
import type { Node, WebGPURenderer } from 'three/webgpu'
import { TONE_MAPPINGS } from '../../format/environment.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { Environment } from '../environment.ts'
import { insidesOf } from './insides.ts'
import { lightBefore } from './inverse-tone-mappings.ts'
import { liveNumber, liveVector, type Vector } from './uniforms.ts'

const CONSTANTS = {
  none: LinearToneMapping,
  neutral: NeutralToneMapping,
  aces: ACESFilmicToneMapping,
  agx: AgXToneMapping,
}
const BLACK = new Color(0)

export class OutputToning {
  readonly #renderer: WebGPURenderer
  readonly #scene: Scene
  readonly #environment: Environment
  readonly #unwrap: () => void
  /** The renderer's, as it is between frames: post-processing turns it off meanwhile. */
  #toneMapping: number
  /** All of the above that builds depend on. */
  #settings: string
  readonly #shares: Node<'float'>[]
  readonly #exposure: Node<'float'>
  /** 1 in a pass that goes straight to the canvas. Post-processing tones all, as under WebGLRenderer. */
  readonly #isDirect: Node<'float'>
  readonly #fog: Node

  constructor(renderer: WebGPURenderer, scene: Scene, environment: Environment) {
    this.#renderer = renderer
    this.#scene = scene
    this.#environment = environment
    this.#toneMapping = renderer.toneMapping
    this.#settings = String([renderer.toneMapping, []])
    this.#shares = TONE_MAPPINGS.map((_, i) => liveNumber(() => environment.toneMappings.getComponent(i)))
    this.#exposure = liveNumber(() => renderer.toneMappingExposure)
    this.#isDirect = liveNumber(() => Number('isPostProcessingRenderTarget' in (renderer.getRenderTarget() ?? {})))
    this.#fog = this.#createFog()
    this.#unwrap = wrapMethod(insidesOf(renderer).library, 'getToneMappingFunction', (functionOf, own) => {
      const ownFunction = functionOf(own)
      return (
        ownFunction &&
        ((light, exposure) => this.#blend(own, (each) => (functionOf(each) ?? ownFunction)(light, exposure)))
      )
    })
  }

  /** The light that the picture's tone mapping turns into `colour`. */
  undo(colour: Vector): Vector {
    return Fn(() => {
      if (this.#toneMapping === NoToneMapping) return colour
      const shown = colour.toVar()
      const light = this.#blend(this.#toneMapping, (each) => lightBefore(each, shown))
      return mix(shown, light.div(this.#exposure.max(1e-6)), this.#isDirect)
    })()
  }

  /** Call in each frame, outside any drawing. */
  update(): void {
    const { features, fog } = this.#environment
    this.#showFog(fog !== null && fog === this.#scene.fog)
    this.#toneMapping = this.#renderer.toneMapping
    const settings = String([this.#toneMapping, features])
    // It is in the key of every build, that of the app's post-processing too.
    if (settings !== this.#settings) this.#renderer.contextNode.needsUpdate = true
    this.#settings = settings
  }

  dispose(): void {
    this.#showFog(false)
    this.#unwrap()
    this.#renderer.contextNode.needsUpdate = true
  }

  /** A `fogNode` of the app's own stays. */
  #showFog(isShown: boolean): void {
    const scene = this.#scene
    if (isShown) scene.fogNode ??= this.#fog
    else if (scene.fogNode === this.#fog) scene.fogNode = null
  }

  /** It is mixed about as in a finished picture, where it hides less than in linear light. */
  #createFog(): Node {
    const colour = this.undo(liveVector(() => this.#environment.fog?.color ?? BLACK))
    const share = densityFogFactor(liveNumber(() => this.#environment.fog?.density ?? 0))
    const shownOf = (light: Vector): Vector => light.max(0).div(light.max(0).add(1)).sqrt()
    return Fn(() => {
      const mixed = mix(shownOf(output.rgb), shownOf(colour), share).pow2().toVar()
      return vec4(mixed.div(mixed.oneMinus().max(1e-4)), output.a)
    })()
  }

  /** The sum of what the zones' tone mappings give, each by its share, and the renderer's `own` for the rest. */
  #blend(own: number, resultOf: (toneMapping: number) => Vector): Vector {
    const others = TONE_MAPPINGS.flatMap((name, i) =>
      this.#environment.features.includes(name) && CONSTANTS[name] !== own
        ? { result: resultOf(CONSTANTS[name]), share: this.#shares[i] }
        : [],
    )
    const rest = others.reduce((left: Node<'float'>, { share }) => left.sub(share), float(1))
    return others.reduce((sum, { result, share }) => sum.add(result.mul(share)), resultOf(own).mul(rest))
  }
}
