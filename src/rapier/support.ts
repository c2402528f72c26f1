import type { Collider } from '@dimforge/rapier3d-compat'
import { Quaternion, Vector3 } from 'three'
import { type Engine, fromRapier, isJump } from './engine.ts'

/** What a character stands on, or has just jumped from. */
export interface Support {
  readonly collider: Collider | null
  /** Its body is one that can move. */
  readonly isMovable: boolean
  set(collider: Collider | null): void
  /** How a point on it has moved since the last call, and by how many radians it has turned about Y. */
  carry(point: Vector3, seconds: number, isOnIt: boolean): { offset: Vector3; turn: number } | null
}

/** One who jumps on a boat lands where they took off. */
const LONGEST_JUMP_SECONDS = 1.2
const AHEAD = new Vector3(0, 0, 1)

/** A body that is lighter than `mass` is pushed, and carries nobody. */
export function createSupport(engine: Engine, mass: number): Support {
  const position = new Vector3()
  const rotation = new Quaternion()
  const offset = new Vector3()
  const turn = new Quaternion()
  const facing = new Vector3()
  let collider: Collider | null = null
  let secondsAway = 0

  function set(next: Collider | null): void {
    secondsAway = 0
    if (next === collider) return
    const body = next?.parent()
    collider = body?.isDynamic() && body.mass() < mass ? null : next
    if (!collider) return
    position.copy(fromRapier(engine, collider.translation()))
    rotation.copy(collider.rotation() as Quaternion)
  }

  return {
    get collider() {
      return collider
    },
    get isMovable() {
      return collider?.isValid() === true && collider.parent()?.isFixed() === false
    },
    set,
    carry(point, seconds, isOnIt) {
      if (!isOnIt) secondsAway += seconds
      if (secondsAway > LONGEST_JUMP_SECONDS || !collider?.isValid() || !collider.isEnabled()) collider = null
      if (!collider) return null
      const to = fromRapier(engine, collider.translation())
      const toRotation = collider.rotation() as Quaternion
      turn.copy(toRotation)
      if (position.equals(to) && rotation.equals(turn)) return null
      turn.multiply(rotation.invert()).normalize()
      offset.subVectors(point, position).applyQuaternion(turn).add(to).sub(point)
      position.copy(to)
      rotation.copy(toRotation)
      if (isJump(offset.length(), seconds)) return null
      // In the air it keeps the speed that it had, and gravity does the rest.
      if (!isOnIt) offset.y = 0
      facing.copy(AHEAD).applyQuaternion(turn)
      return { offset, turn: Math.atan2(facing.x, facing.z) }
    },
  }
}
