/** The built-in character, in metres and degrees. The bake and `check` judge ground by the same limits that it walks by. */
export const CHARACTER = { radius: 0.3, height: 1.75, step: 0.45, slope: 50 }

/** How large someone is, and what they can walk up, in metres and degrees. */
export interface AgentSize {
  radius: number
  height: number
  stepHeight: number
  maxSlope: number
}

/** Fills in the built-in character's, in proportion to the height. */
export function agentSizeOf(given: Partial<AgentSize>): AgentSize {
  const { height = CHARACTER.height, maxSlope = CHARACTER.slope } = given
  const size = height / CHARACTER.height
  const { radius = CHARACTER.radius * size, stepHeight = CHARACTER.step * size } = given
  return { radius, height, stepHeight, maxSlope }
}

/** Rapier's collision groups of a body that is in every group, and meets every group. */
export const ALL_GROUPS = 0xffffffff

/** The least Y of the normal of a slope of at most so many degrees, and half a degree for rounding. */
export const walkableNormalY = (degrees: number): number => Math.cos(((degrees + 0.5) * Math.PI) / 180)

export const WALKABLE_NORMAL_Y = walkableNormalY(CHARACTER.slope)

/**
 * To a trigger, a body is an upright line that reaches this far below and above its feet. It begins below them so that
 * a trigger which rests on the ground is still entered.
 */
export const BODY_LINE = { below: 0.3, above: 1.8 }

/** A move of more than this many metres is a teleport, which meets nothing on its way. */
export const TELEPORT_DISTANCE = 30
