import type { Vector3Like } from 'three'

/** The part of a Rapier rigid body that Seamwalk needs. Its own types would make Rapier a dependency of every app. */
export interface RigidBodyLike {
  isValid(): boolean
  translation(): Vector3Like
  setTranslation(translation: Vector3Like, wakeUp: boolean): void
}

/** The further methods that are needed to freeze a body. */
export interface HoldableBody extends RigidBodyLike {
  isDynamic(): boolean
  isFixed(): boolean
  setBodyType(type: number, wakeUp: boolean): void
  linvel(): Vector3Like
  angvel(): Vector3Like
  setLinvel(velocity: Vector3Like, wakeUp: boolean): void
  setAngvel(velocity: Vector3Like, wakeUp: boolean): void
}

/** Keeps a dynamic body still for a while, and then lets it go on as it was going. */
export interface Freezer {
  /** The body's velocity, or the one that it had before it was frozen. */
  velocityOf(body: HoldableBody): Vector3Like
  /** Says whether the body was moving freely until now. */
  freeze(body: HoldableBody): boolean
  unfreeze(body: HoldableBody): void
  /** Takes away its velocity, frozen or not. */
  stop(body: HoldableBody): void
}

/** Rapier's numbers for the body types. Importing these would bring in a second Rapier. */
const BODY_TYPES = { dynamic: 0, fixed: 1 }
const AT_REST = { x: 0, y: 0, z: 0 }

export function createFreezer(): Freezer {
  let frozen: { linear: Vector3Like; angular: Vector3Like } | null = null
  return {
    velocityOf: (body) => frozen?.linear ?? body.linvel(),
    freeze(body) {
      if (!body.isDynamic()) return false
      frozen = { linear: body.linvel(), angular: body.angvel() }
      // Not disabled: Rapier has panicked over a body that was disabled in contact.
      body.setBodyType(BODY_TYPES.fixed, false)
      return true
    },
    unfreeze(body) {
      // If the app has picked it up meanwhile, it is no longer fixed, and stays as the app has it.
      if (frozen && body.isFixed()) {
        body.setBodyType(BODY_TYPES.dynamic, true)
        body.setLinvel(frozen.linear, true)
        body.setAngvel(frozen.angular, true)
      }
      frozen = null
    },
    stop(body) {
      frozen &&= { linear: AT_REST, angular: AT_REST }
      body.setLinvel(AT_REST, true)
      body.setAngvel(AT_REST, true)
    },
  }
}
