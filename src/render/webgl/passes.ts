import { type Camera, type Scene, type WebGLRenderer, WebGLRenderTarget } from 'three'
import { type Vec3, ZERO } from '../../format/space.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { BackendOptions } from '../backend.ts'
import { Shift } from '../scene/shift.ts'

/** Watches how the app draws its scene. With post-processing or a second camera, a frame has several passes. */
export class PassWatcher {
  /** The point in the world that shaders take for zero. */
  origin: Vec3 = ZERO
  readonly #renderer: WebGLRenderer
  readonly #scene: Scene
  /** The one that was drawn to last comes last. */
  readonly #destinations = new Set<'canvas' | 'target'>()
  readonly #overrides = new Set<string>()
  /** For each pass that is under way: a mirror draws the scene in the middle of another pass. */
  readonly #shifts: (Shift | null)[] = []
  /** Not the app's own, which it may have disposed of. */
  readonly #anyTarget = new WebGLRenderTarget(1, 1, { depthBuffer: false })
  readonly #unwrappers: (() => void)[]
  #settings: unknown[] = []
  #settingsVersion = 0

  /** The hooks are called around each pass that is not inside another, while all is in world coordinates. */
  constructor(
    renderer: WebGLRenderer,
    scene: Scene,
    { beforeRender, afterRender }: Pick<BackendOptions, 'beforeRender' | 'afterRender'> = {},
  ) {
    this.#renderer = renderer
    this.#scene = scene
    this.#unwrappers = [
      wrapMethod(scene, 'onBeforeRender', (earlier, ...args) => {
        if (this.#shifts.length === 0) beforeRender?.()
        earlier(...args)
        // A scene's hook is given the target, which three's types do not say.
        this.#beginPass(args[2], args[3] as unknown as WebGLRenderTarget | null)
      }),
      wrapMethod(scene, 'onAfterRender', (earlier, ...args) => {
        this.#shifts.pop()?.undo()
        earlier(...args)
        if (this.#shifts.length === 0) afterRender?.()
      }),
    ]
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

  /** Call in each frame, outside any drawing. */
  setOrigin(origin: Vec3): void {
    // A drawing that has thrown never came to its end.
    while (this.#shifts.length > 0) this.#shifts.pop()?.undo()
    this.origin = origin
  }

  dispose(): void {
    this.#anyTarget.dispose()
    for (const unwrap of this.#unwrappers) unwrap()
  }

  #beginPass(camera: Camera, target: WebGLRenderTarget | null): void {
    const { overrideMaterial } = this.#scene
    // A headset's target is toned and encoded as the canvas is.
    const destination = target && !Reflect.get(target, 'isXRRenderTarget') ? 'target' : 'canvas'
    if (overrideMaterial) {
      this.#overrides.add(`${overrideMaterial.type} ${destination}`)
    } else {
      this.#destinations.delete(destination)
      this.#destinations.add(destination)
    }
    this.#shifts.push(this.origin.some(Boolean) ? this.#shiftFor(camera) : null)
  }

  #shiftFor(camera: Camera): Shift {
    const shift = new Shift(this.origin)
    const isNested = this.#shifts.length > 0
    if (!isNested) shift.addScene(this.#scene)
    // A camera that was placed from shifted matrices, as a mirror's is, is near zero already.
    if (!isNested || shift.isInWorldCoordinates(camera)) shift.addCamera(camera)
    shift.addUniformsOf(this.#scene.overrideMaterial)
    return shift
  }
}
