import { ALL_GROUPS, CHARACTER } from '../../format/body.ts'
import type { CharacterShape } from '../../three/physics.ts'
import type { Speeds } from './motion.ts'

export interface PlayerTuning extends Speeds, CharacterShape {
  /** Metres from the head to the camera. Default 5. */
  cameraDistance: number
  /** Looks from the head, and locks the pointer on a click. */
  firstPerson: boolean
  /** False ignores keyboard, mouse, gamepad and touch, and leaves their events to the page, as while a menu is open. */
  controls: boolean
}

/** The feet need this much room under the capsule, in metres, or it would drag on the ground. */
const LEAST_STEP = 0.05

export function shapeOf(given: Partial<CharacterShape>): CharacterShape {
  const { height = CHARACTER.height, maxSlope = CHARACTER.slope, collisionGroups = ALL_GROUPS } = given
  const size = height / CHARACTER.height
  const { radius = CHARACTER.radius * size, stepHeight = CHARACTER.step * size } = given
  if (!(height > 0 && radius > 0 && stepHeight >= 0 && stepHeight < height && Number.isFinite(height + radius))) {
    throw new Error(
      `The player needs a height and a radius above 0, and a stepHeight below its height. They are ${height}, ${radius} and ${stepHeight}.`,
    )
  }
  if (!(maxSlope >= 0 && maxSlope < 90))
    throw new Error(`The player's maxSlope is from 0 to 89 degrees, and is ${maxSlope}.`)
  return { height, radius, stepHeight: Math.max(stepHeight, LEAST_STEP * size), maxSlope, collisionGroups }
}

export function tuningOf(given: Partial<PlayerTuning>): PlayerTuning {
  const { walkSpeed = 4, runSpeed = 8, jumpHeight = 1.2, firstPerson = false, controls = true } = given
  const cameraDistance = firstPerson ? 0 : (given.cameraDistance ?? 5)
  return { ...shapeOf(given), walkSpeed, runSpeed, jumpHeight, cameraDistance, firstPerson, controls }
}
