import type { Rotation, Vector } from '@dimforge/rapier3d-compat'
import { type Matrix4, Quaternion, Vector3 } from 'three'
import type { ColliderShape } from '../world/load/collider-shapes.ts'

export interface BodyPose {
  position: Vector3
  rotation: Quaternion
}

export const UNIT = new Vector3(1, 1, 1)
const vector = new Vector3()
const turn = new Quaternion()

export const poseAt = (position: Vector3): BodyPose => ({ position: position.clone(), rotation: new Quaternion() })

export const velocityOf = (from: BodyPose, to: BodyPose, seconds: number): Vector3 =>
  to.position.clone().sub(from.position).divideScalar(seconds)

export function angularVelocityOf({ rotation: from }: BodyPose, { rotation: to }: BodyPose, seconds: number): Vector3 {
  const { x, y, z, w } = turn.copy(from).invert().premultiply(to)
  const angle = 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w))
  return new Vector3(x, y, z).setLength(((w < 0 ? -1 : 1) * angle) / seconds)
}

export function copyPose({ position, rotation }: { position: Vector; rotation: Rotation }, into: BodyPose): void {
  into.position.copy(position)
  into.rotation.set(rotation.x, rotation.y, rotation.z, rotation.w)
}

export function motionBetween(from: BodyPose, to: BodyPose, into: Matrix4): Matrix4 {
  turn.copy(from.rotation).invert().premultiply(to.rotation)
  return into.compose(vector.copy(from.position).applyQuaternion(turn).negate().add(to.position), turn, UNIT)
}

/** A shape as `stretch` makes it, about `centre`. */
export function stretched(shape: ColliderShape, stretch: Matrix4, centre: Vector3): ColliderShape {
  const offset = new Vector3().fromArray(shape.origin).sub(centre)
  const vertices = new Float32Array(shape.vertices.length)
  for (let i = 0; i < vertices.length; i += 3) {
    vector.fromArray(shape.vertices, i).add(offset).applyMatrix4(stretch).sub(offset).toArray(vertices, i)
  }
  return { ...shape, vertices }
}
