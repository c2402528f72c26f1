import { type Camera, Object3D, Vector3 } from 'three'
import type { Carried } from '../../world/api/index.ts'

/**
 * An app may move a platform after the world's update, as an ordinary `useFrame` does. The character follows it in the
 * next update. Until then, this draws the avatar and the camera where that will take them.
 */
export interface CatchUp {
  /** From the character's feet to where they are drawn. */
  readonly offset: Vector3
  /** The camera has just been placed by the player. */
  takeAlong(camera: Camera): void
  /** Call before each drawing, with the whole move since the update. */
  apply(carried: Carried, feet: Vector3): void
  /** Call before the avatar is placed again. */
  undo(): void
}

/** A camera that the app has since moved by more than this many metres is its own, and stays where it is. */
const CAMERA_LEEWAY = 1

export function createCatchUp(avatar: Object3D): CatchUp {
  const offset = new Vector3()
  const cameraPlace = new Vector3()
  let turn = 0
  let camera: Camera | null = null

  function apply(carried: Carried, feet: Vector3): void {
    if (carried.offset.equals(offset) && carried.turn === turn) return
    const from = feet.clone().add(offset)
    const to = feet.clone().add(carried.offset)
    const isCameraOurs = camera !== null && camera.position.distanceTo(cameraPlace) < CAMERA_LEEWAY
    for (const object of camera && isCameraOurs ? [avatar, camera] : [avatar]) {
      object.position
        .sub(from)
        .applyAxisAngle(Object3D.DEFAULT_UP, carried.turn - turn)
        .add(to)
      object.rotation.y += carried.turn - turn
      // three has already updated the matrices for this drawing.
      object.updateMatrixWorld(true)
    }
    if (camera && isCameraOurs) cameraPlace.copy(camera.position)
    offset.copy(carried.offset)
    turn = carried.turn
  }

  return {
    offset,
    takeAlong(placed) {
      camera = placed
      cameraPlace.copy(placed.position)
    },
    apply,
    undo() {
      avatar.position.sub(offset)
      offset.set(0, 0, 0)
      turn = 0
      camera = null
    },
  }
}
