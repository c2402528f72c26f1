import { type Camera, MathUtils, type PerspectiveCamera } from 'three'
import type { Character } from '../../world/api/index.ts'
import { lensRadiusOf } from './head.ts'

/** Draws a camera's near plane in while a wall is so near that a corner of it would cut through. */
export interface NearPlane {
  fit(camera: Camera): void
  /** Gives the camera back the near plane that the app gave it. */
  restore(): void
}

/** The share of the lens's radius that is sure to be free: a collider may lie a little behind what is drawn. */
const FREE_SHARE = 0.85

function setNear(camera: PerspectiveCamera, near: number): void {
  if (camera.near === near) return
  camera.near = near
  camera.updateProjectionMatrix()
}

export function createNearPlane(character: Character): NearPlane {
  let changed: { camera: PerspectiveCamera; from: number; to: number } | null = null

  function restore(): void {
    if (changed && changed.camera.near === changed.to) setNear(changed.camera, changed.from)
    changed = null
  }

  function fit(given: Camera): void {
    restore()
    const camera = given as PerspectiveCamera
    if (!camera.isPerspectiveCamera) return
    const halfHeight = Math.tan(MathUtils.degToRad(camera.getEffectiveFOV() / 2))
    const toCorner = Math.hypot(1, halfHeight, halfHeight * camera.aspect)
    const near = (lensRadiusOf(character.shape) * FREE_SHARE) / toCorner
    if (camera.near <= near || character.isClear(camera.position, (camera.near * toCorner) / FREE_SHARE)) return
    changed = { camera, from: camera.near, to: near }
    setNear(camera, near)
  }

  return { fit, restore }
}
