import type { Vec3 } from '../../format/space.ts'
import type { CharacterShape } from '../physics/character.ts'
import type { Physics } from '../physics/physics.ts'

/** What a body finds among the zones' colliders, where it stands. */
export interface BodySpace {
  /** It overlaps nothing. */
  fits: boolean
  /** It seems to be inside a solid. */
  isInside: boolean
  /** In some direction, nothing is near. */
  isOpen: boolean
  /** Square metres up to the nearest walls. */
  areaInSight: number
}

type ProbedPhysics = Pick<Physics, 'groundBelow' | 'isWayClear' | 'isInsideSolid'> & {
  /** Metres from the middle of a body to the zones' nearest collider along a bearing, up to `far`. */
  distanceAlong(feet: Vec3, radians: number, far: number): number
}

/** Walls are looked for along so many bearings, and so many metres away. */
const SIGHT = { bearings: 32, metres: 60 }
/** Ground that is this many metres under the feet counts, so that a jump is not taken for its loss. */
const DEEPEST_GROUND = 1.5

/** Cheap tests of the zones' colliders around a body. A place is that of the feet. */
export class BodyProbe {
  readonly #physics: ProbedPhysics
  readonly #shapeNow: () => CharacterShape

  constructor(physics: ProbedPhysics, shapeNow: () => CharacterShape) {
    this.#physics = physics
    this.#shapeNow = shapeNow
  }

  hasGround([x, y, z]: Vec3): boolean {
    const { stepHeight } = this.#shapeNow()
    return this.#physics.groundBelow([x, y + stepHeight, z], stepHeight + DEEPEST_GROUND) !== null
  }

  /** It is taken a little thinner than it is, so that leaning on a wall is no overlap. */
  fits(feet: Vec3): boolean {
    const shape = this.#shapeNow()
    return this.#physics.isWayClear(feet, feet, { ...shape, radius: shape.radius * 0.9 })
  }

  hasEnteredSolid(feet: Vec3, before: BodySpace): boolean {
    return (before.fits && !this.fits(feet)) || (!before.isInside && this.#physics.isInsideSolid(feet))
  }

  spaceAt(feet: Vec3): BodySpace {
    const angle = (2 * Math.PI) / SIGHT.bearings
    const distances = Array.from({ length: SIGHT.bearings }, (_, i) =>
      this.#physics.distanceAlong(feet, i * angle, SIGHT.metres),
    )
    return {
      fits: this.fits(feet),
      isInside: this.#physics.isInsideSolid(feet),
      isOpen: distances.includes(SIGHT.metres),
      areaInSight: distances.reduce((sum, metres) => sum + (metres ** 2 * angle) / 2, 0),
    }
  }
}
