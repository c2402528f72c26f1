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
import { liveNumber, liveVector } from './environment-nodes.ts'
import { insidesOf, type ToneMappingFunction } from './insides.ts'

const CONSTANTS = {
  none: LinearToneMapping,
  neutral: NeutralToneMapping,
  aces: ACESFilmicToneMapping,
  agx: AgXToneMapping,
}
/** Neutral takes up to this much off each channel. */
const NEUTRAL_OFFSET = 0.04
const BLACK = new Color(0)

export class Toning {
  readonly #renderer: WebGPURenderer
  readonly #scene: Scene
  readonly #environment: Environment
  readonly #unwrap: () => void
  /** The renderer's, as it is between frames: post-processing turns it off meanwhile. */
  #toneMapping: number = NoToneMapping
  #features = ''
  readonly #shares: Node<'float'>[]
  readonly #exposure: Node<'float'>
  readonly #neutralShare: Node<'float'>
  readonly #fog: Node

  constructor(renderer: WebGPURenderer, scene: Scene, environment: Environment) {
    this.#renderer = renderer
    this.#scene = scene
    this.#environment = environment
    this.#shares = TONE_MAPPINGS.map((_, i) => liveNumber(() => environment.toneMappings.getComponent(i)))
    this.#exposure = liveNumber(() => (this.#toneMapping === NoToneMapping ? 1 : renderer.toneMappingExposure))
    this.#neutralShare = liveNumber(() => (this.#toneMapping === NoToneMapping ? 0 : this.#shareOfNeutral()))
    this.#fog = this.#createFog()
    this.#unwrap = wrapMethod(insidesOf(renderer).library, 'getToneMappingFunction', (functionOf, mapping) => {
      const own = functionOf(mapping)
      return own && this.#blend(own, functionOf)
    })
  }

  /**
   * The light that the picture's tone mapping turns into about `colour`. What that takes off bright colours is not given
   * back, or a bloom would take the sky for a lamp.
   */
  undo(colour: Node<'vec3'>): Node<'vec3'> {
    const least = colour.r.min(colour.g).min(colour.b).clamp(0, NEUTRAL_OFFSET)
    const offset = least.sqrt().mul(0.4).sub(least)
    return colour.add(offset.mul(this.#neutralShare)).div(this.#exposure)
  }

  /** Call in each frame, outside any drawing. */
  update(): void {
    const { features, fog } = this.#environment
    this.#toneMapping = this.#renderer.toneMapping
    this.#showFog(fog !== null && fog === this.#scene.fog)
    if (String(features) === this.#features) return
    this.#features = String(features)
    // It is in the key of every build, that of the app's post-processing too.
    this.#renderer.contextNode.needsUpdate = true
  }

  dispose(): void {
    this.#showFog(false)
    this.#unwrap()
    if (this.#features) this.#renderer.contextNode.needsUpdate = true
  }

  /** A `fogNode` of the app's own stays. */
  #showFog(isShown: boolean): void {
    const scene = this.#scene
    if (isShown) scene.fogNode ??= this.#fog
    else if (scene.fogNode === this.#fog) scene.fogNode = null
  }

  /** It is mixed about as in sRGB, where it hides less than in linear light. */
  #createFog(): Node {
    const colour = this.undo(liveVector(() => this.#environment.fog?.color ?? BLACK))
    const share = densityFogFactor(liveNumber(() => this.#environment.fog?.density ?? 0))
    return Fn(() => vec4(mix(output.rgb.sqrt(), colour.sqrt(), share).pow2(), output.a))()
  }

  #shareOfNeutral(): number {
    const { x, y, z, w } = this.#environment.toneMappings
    return y + (this.#toneMapping === NeutralToneMapping ? 1 - (x + y + z + w) : 0)
  }

  /** The zones' tone mappings by their shares, and the renderer's own for the rest. */
  #blend(own: ToneMappingFunction, functionOf: (mapping: number) => ToneMappingFunction | null): ToneMappingFunction {
    const used = TONE_MAPPINGS.flatMap((name, i) =>
      this.#environment.features.includes(name)
        ? { map: functionOf(CONSTANTS[name]) ?? own, share: this.#shares[i] }
        : [],
    )
    if (used.length === 0) return own
    const rest = used.reduce((left: Node<'float'>, { share }) => left.sub(share), float(1))
    return (colour, exposure) =>
      used.reduce((sum, { map, share }) => sum.add(map(colour, exposure).mul(share)), own(colour, exposure).mul(rest))
  }
}
