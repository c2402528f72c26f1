import type { Camera, Scene } from 'three'
import { type Vec3, ZERO } from '../../format/space.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { BackendOptions } from '../backend.ts'
import { Shift } from './shift.ts'

export interface DrawingsOptions extends Pick<BackendOptions, 'scene' | 'beforeRender' | 'afterRender'> {
  /** Whether the scene's hook is called for no drawing, and its other hook will not follow. */
  isOnlyCompiling?(): boolean
}

/** Calls the hooks around each drawing of the scene that is not inside another, and shifts the scene meanwhile. */
export class Drawings {
  /** The point in the world that shaders take for zero. */
  origin: Vec3 = ZERO
  readonly #scene: Scene
  /** For each drawing that is under way: a mirror draws the scene in the middle of another. */
  readonly #shifts: (Shift | null)[] = []
  readonly #unwrappers: (() => void)[]

  constructor({ scene, beforeRender, afterRender, isOnlyCompiling }: DrawingsOptions) {
    this.#scene = scene
    this.#unwrappers = [
      wrapMethod(scene, 'onBeforeRender', (earlier, ...args) => {
        if (isOnlyCompiling?.()) return earlier(...args)
        if (this.#shifts.length === 0) beforeRender?.()
        earlier(...args)
        this.#shifts.push(this.origin.some(Boolean) ? this.#shiftFor(args[2]) : null)
      }),
      wrapMethod(scene, 'onAfterRender', (earlier, ...args) => {
        this.#shifts.pop()?.undo()
        earlier(...args)
        if (this.#shifts.length === 0) afterRender?.()
      }),
    ]
  }

  /** Call outside any drawing. One that has thrown never came to its end. */
  endAll(): void {
    while (this.#shifts.length > 0) this.#shifts.pop()?.undo()
  }

  dispose(): void {
    for (const unwrap of this.#unwrappers) unwrap()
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
