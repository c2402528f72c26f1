import { type Camera, MathUtils, Matrix4, Object3D, Quaternion, Vector3 } from 'three'
import { prefersReducedMotion } from '../../features/dom.ts'
import { CAMERA_PRIORITY, type WorldApi } from '../../world/api/index.ts'
import type { FullView } from '../rules/view.ts'

/** Of the exponential easing, per second. */
const EASE_RATE = 5

const scratch = { vector: new Vector3(), matrix: new Matrix4(), rotation: new Quaternion() }

/** Eases the camera from where the player has it to where the mode wants it, and back. It holds it only meanwhile. */
export class ModeCamera {
  readonly #world: WorldApi
  readonly #position = new Vector3()
  readonly #target = new Vector3()
  #shot: FullView['camera'] = null
  /** From 0, where the player has the camera, to 1, where the mode has it. */
  #weight = 0
  #giveBack: (() => void) | null = null

  constructor(world: WorldApi) {
    this.#world = world
  }

  /** With null, the camera returns to the player. */
  setShot(shot: FullView['camera']): void {
    this.#shot = shot
    if (!shot) return
    this.#giveBack ??= this.#world.takeCamera((camera, seconds) => this.#place(camera, seconds), CAMERA_PRIORITY.mode)
  }

  /** Gives the camera back at once. */
  release(): void {
    this.#weight = 0
    this.#giveBack?.()
    this.#giveBack = null
  }

  #place(camera: Camera, seconds: number): void {
    const shot = this.#shot
    const { transition } = this.#world.store.getState()
    const isCovered = transition === 'loading' || transition === 'waiting'
    const ease = isCovered || prefersReducedMotion() ? 1 : 1 - Math.exp(-EASE_RATE * seconds)
    if (shot) {
      // When the mode takes the camera, the position and the target are left over from the last time.
      const share = this.#weight > 0 ? ease : 1
      this.#position.lerp(scratch.vector.fromArray(shot.position), share)
      this.#target.lerp(scratch.vector.fromArray(shot.target), share)
    }
    this.#weight = MathUtils.lerp(this.#weight, shot ? 1 : 0, ease)
    if (!shot && this.#weight < 1e-3) this.release()

    scratch.matrix.lookAt(this.#position, this.#target, Object3D.DEFAULT_UP)
    scratch.rotation.setFromRotationMatrix(scratch.matrix)
    camera.position.lerp(this.#position, this.#weight)
    camera.quaternion.slerp(scratch.rotation, this.#weight)
  }
}
