import { type Scene, type WebGLRenderer, WebGLRenderTarget } from 'three'
import { wrapMethod } from '../../tasks/wrap-method.ts'

/** Watches how the app draws its scene. With post-processing or a second camera, a frame has several passes. */
export class PassWatcher {
  readonly #renderer: WebGLRenderer
  readonly #scene: Scene
  /** The one that was drawn to last comes last. */
  readonly #destinations = new Set<'canvas' | 'target'>()
  readonly #overrides = new Set<string>()
  /** Not the app's own, which it may have disposed of. */
  readonly #anyTarget = new WebGLRenderTarget(1, 1, { depthBuffer: false })
  readonly #unwrap: () => void
  #settings: unknown[] = []
  #settingsVersion = 0

  constructor(renderer: WebGLRenderer, scene: Scene) {
    this.#renderer = renderer
    this.#scene = scene
    this.#unwrap = wrapMethod(scene, 'onBeforeRender', (earlier, ...args) => {
      earlier(...args)
      // A scene's hook is given the target, which three's types do not say.
      this.#beginPass(args[3] as unknown as WebGLRenderTarget | null)
    })
  }

  /** One of each kind of place that the scene has been drawn to. A program serves only one kind. */
  targets(): (WebGLRenderTarget | null)[] {
    if (this.#destinations.size === 0) return [null]
    return [...this.#destinations].map((each) => (each === 'target' ? this.#anyTarget : null))
  }

  /** Rises whenever the same materials need other programs. `own` stands for the back end's own settings. */
  settingsVersion(own: string): number {
    const { environment, fog } = this.#scene
    const { toneMapping, outputColorSpace, clippingPlanes, localClippingEnabled, shadowMap } = this.#renderer
    const image = environment?.image as { height?: number; length?: number } | undefined
    // biome-ignore format: a row for the scene, the renderer and the passes
    const settings = [
      environment?.mapping, image?.height, image?.length, fog?.constructor,
      toneMapping, outputColorSpace, clippingPlanes.length, localClippingEnabled, shadowMap.enabled, shadowMap.type,
      this.#destinations.size, this.#overrides.size, own,
    ]
    if (settings.some((value, i) => value !== this.#settings[i])) this.#settingsVersion++
    this.#settings = settings
    return this.#settingsVersion
  }

  dispose(): void {
    this.#anyTarget.dispose()
    this.#unwrap()
  }

  #beginPass(target: WebGLRenderTarget | null): void {
    const { overrideMaterial } = this.#scene
    // A headset's target is toned and encoded as the canvas is.
    const destination = target && !Reflect.get(target, 'isXRRenderTarget') ? 'target' : 'canvas'
    if (overrideMaterial) {
      this.#overrides.add(`${overrideMaterial.type} ${destination}`)
    } else {
      this.#destinations.delete(destination)
      this.#destinations.add(destination)
    }
  }
}
