import { ALL_GROUPS, agentSizeOf, CHARACTER } from '../../format/body.ts'
import type { CharacterShape } from './character.ts'

/** The feet need this much room under the capsule, in metres, or it would drag on the ground. */
const LEAST_STEP = 0.05

/** Fills in the defaults, and refuses a shape that cannot stand. */
export function characterShape(given: Partial<CharacterShape>): CharacterShape {
  const { radius, height, stepHeight, maxSlope } = agentSizeOf(given)
  const { collisionGroups = ALL_GROUPS } = given
  const size = height / CHARACTER.height
  if (!(height > 0 && radius > 0 && stepHeight >= 0 && stepHeight < height && Number.isFinite(height + radius))) {
    throw new Error(
      `The player needs a height and a radius above 0, and a stepHeight below its height. They are ${height}, ${radius} and ${stepHeight}.`,
    )
  }
  if (!(maxSlope >= 0 && maxSlope < 90))
    throw new Error(`The player's maxSlope is from 0 to 89 degrees, and is ${maxSlope}.`)
  return { height, radius, stepHeight: Math.max(stepHeight, LEAST_STEP * size), maxSlope, collisionGroups }
}
