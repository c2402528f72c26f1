import { shapeOf } from '../../world/physics/character-shape.ts'
import type { CharacterShape } from '../../world/physics/physics.ts'
import type { Speeds } from './motion.ts'

export interface PlayerTuning extends Speeds, CharacterShape {
  /** Metres from the head to the camera. Default 5. */
  cameraDistance: number
  /** Looks from the head, and locks the pointer on a click. */
  firstPerson: boolean
  /** False ignores keyboard, mouse, gamepad and touch, and leaves their events to the page, as while a menu is open. */
  controls: boolean
}

export function tuningOf(given: Partial<PlayerTuning>): PlayerTuning {
  const { walkSpeed = 4, runSpeed = 8, jumpHeight = 1.2, firstPerson = false, controls = true } = given
  const cameraDistance = firstPerson ? 0 : (given.cameraDistance ?? 5)
  return { ...shapeOf(given), walkSpeed, runSpeed, jumpHeight, cameraDistance, firstPerson, controls }
}
