import type { CharacterShape } from '../../world/api/index.ts'
import { characterShape } from '../../world/api/index.ts'
import type { PointerOptions } from '../controls/pointer.ts'
import type { Speeds } from './motion.ts'

export interface PlayerTuning extends Speeds, CharacterShape, PointerOptions {
  /** Metres from the head to the camera. Default 5. */
  cameraDistance: number
  /** False leaves the camera to the app. The player then walks relative to the app's. */
  camera: boolean
  /** False leaves a WebXR session to the app. Default: as `camera`. */
  headset: boolean
}

export function tuningOf(given: Partial<PlayerTuning>): PlayerTuning {
  const { walkSpeed = 4, runSpeed = 8, jumpHeight = 1.2, firstPerson = false, controls = true, camera = true } = given
  const cameraDistance = firstPerson ? 0 : (given.cameraDistance ?? 5)
  const pointerLock = firstPerson && (given.pointerLock ?? true)
  const headset = given.headset ?? camera
  const speeds = { walkSpeed, runSpeed, jumpHeight }
  return { ...characterShape(given), ...speeds, cameraDistance, firstPerson, pointerLock, controls, camera, headset }
}
