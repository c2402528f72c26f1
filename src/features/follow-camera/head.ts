import type { CharacterShape } from '../../world/api/index.ts'

/** Of the character's height. */
const EYE_LEVEL = 6 / 7

export const eyeHeightOf = ({ height }: CharacterShape): number => height * EYE_LEVEL

/** The camera keeps this far from walls. A ball of this size fits in the head. */
export const lensRadiusOf = (shape: CharacterShape): number =>
  0.88 * Math.min(shape.radius, shape.height - eyeHeightOf(shape))
