import { type Camera, MathUtils, Matrix4, Object3D, Quaternion, Vector3 } from 'three'
import { prefersStillness } from '../../features/dom.ts'
import type { FullView } from '../rules/view.ts'

const EASE = 5

/** Returns a function that eases a camera from where the player's rig has just put it to a mode's view, and back. */
export function createModeCamera(): (
  camera: Camera,
  wanted: FullView['camera'],
  seconds: number,
  cut: boolean,
) => void {
  const [position, target, goal] = [new Vector3(), new Vector3(), new Vector3()]
  const [aim, turn] = [new Matrix4(), new Quaternion()]
  let weight = 0
  return (camera, wanted, seconds, cut) => {
    if (!wanted && weight === 0) return
    const step = cut || prefersStillness() ? 1 : 1 - Math.exp(-EASE * seconds)
    if (wanted) {
      position.lerp(goal.fromArray(wanted.position), weight > 0 ? step : 1)
      target.lerp(goal.fromArray(wanted.target), weight > 0 ? step : 1)
    }
    weight = MathUtils.lerp(weight, wanted ? 1 : 0, step)
    if (!wanted && weight < 1e-3) weight = 0
    camera.position.lerp(position, weight)
    camera.quaternion.slerp(turn.setFromRotationMatrix(aim.lookAt(position, target, Object3D.DEFAULT_UP)), weight)
  }
}
