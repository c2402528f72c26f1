// What stands by a ride and answers to the player: gates, a door and signs.
import { MathUtils, Object3D, Quaternion, Vector3 } from 'three'
import type { GateProperties } from './properties.ts'

/** Called in each frame, with the player's feet. */
export type Fitting = (feet: Vector3, seconds: number) => void

/** How quickly gates and doors follow, for `MathUtils.damp`. */
const RESPONSE = { gate: 7, door: 6 }
/** Metres from the doorway at which a door opens, and at which it shuts again. */
const DOOR_RANGE = { opens: 2.4, shuts: 3 }
const SIGN_RANGE = { shows: 4.5, forgets: 8 }

/** Stops at the goal, so that the collider can rest. */
function approach(value: number, goal: number, response: number, seconds: number): number {
  return Math.abs(value - goal) < 0.005 ? goal : MathUtils.damp(value, goal, response, seconds)
}

/** `stopOf` gives the stop at which a ride waits, or null. */
export function createGate(object: Object3D, stopOf: (ride: string) => number | null): Fitting {
  const { gate: ride, stops, slide } = object.userData as GateProperties
  const shut = object.position.clone()
  const along = new Vector3(slide, 0, 0).applyQuaternion(object.quaternion)
  let openness = 0
  return (_, seconds) => {
    const stop = stopOf(ride)
    openness = approach(openness, stop !== null && stops.includes(stop) ? 1 : 0, RESPONSE.gate, seconds)
    object.position.copy(shut).addScaledVector(along, openness)
  }
}

/** Hinged at its origin, and as wide along X as its `door` property says. It swings away from whoever comes near. */
export function createDoor(object: Object3D): Fitting {
  const shut = object.quaternion.clone()
  const doorway = object.localToWorld(new Vector3(object.userData.door / 2, 0, 0))
  const front = object.getWorldDirection(new Vector3())
  const fromDoorway = new Vector3()
  const swing = new Quaternion()
  let angle = 0
  let goal = 0
  return (feet, seconds) => {
    const distance = fromDoorway.subVectors(feet, doorway).length()
    if (distance > DOOR_RANGE.shuts) goal = 0
    if (distance < DOOR_RANGE.opens && goal === 0) goal = fromDoorway.dot(front) > 0 ? Math.PI / 2 : -Math.PI / 2
    angle = approach(angle, goal, RESPONSE.door, seconds)
    object.quaternion.multiplyQuaternions(shut, swing.setFromAxisAngle(Object3D.DEFAULT_UP, angle))
  }
}

/** Tells the text of its `sign` property to a player who comes near. */
export function createSign(object: Object3D, tell: (text: string) => void): Fitting {
  const position = object.getWorldPosition(new Vector3())
  let isRead = false
  return (feet) => {
    const distance = feet.distanceTo(position)
    if (distance > SIGN_RANGE.forgets) isRead = false
    if (isRead || distance > SIGN_RANGE.shows) return
    isRead = true
    tell(object.userData.sign)
  }
}
