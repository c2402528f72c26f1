import { type Camera, MathUtils, Matrix4, Object3D, Quaternion, Vector3 } from 'three'
import { prefersReducedMotion } from '../../features/dom.ts'
import type { FullView } from '../rules/view.ts'

/** Eases the camera from where the player's rig has just placed it to where the mode wants it, and back. */
export interface ModeCamera {
  /** `wanted` is null while the camera follows the player. `cut` skips the easing. */
  update(camera: Camera, wanted: FullView['camera'], seconds: number, cut: boolean): void
}

/** Of the exponential easing, per second. */
const EASE_RATE = 5

export function createModeCamera(): ModeCamera {
  const position = new Vector3()
  const target = new Vector3()
  const scratch = { vector: new Vector3(), matrix: new Matrix4(), rotation: new Quaternion() }
  /** From 0, where the player's rig has the camera, to 1, where the mode has it. */
  let weight = 0
  return {
    update(camera, wanted, seconds, cut) {
      if (!wanted && weight === 0) return
      const ease = cut || prefersReducedMotion() ? 1 : 1 - Math.exp(-EASE_RATE * seconds)
      if (wanted) {
        // When the mode takes the camera, `position` and `target` are left over from the last time.
        const share = weight > 0 ? ease : 1
        position.lerp(scratch.vector.fromArray(wanted.position), share)
        target.lerp(scratch.vector.fromArray(wanted.target), share)
      }
      weight = MathUtils.lerp(weight, wanted ? 1 : 0, ease)
      if (!wanted && weight < 1e-3) weight = 0

      scratch.matrix.lookAt(position, target, Object3D.DEFAULT_UP)
      scratch.rotation.setFromRotationMatrix(scratch.matrix)
      camera.position.lerp(position, weight)
      camera.quaternion.slerp(scratch.rotation, weight)
    },
  }
}
