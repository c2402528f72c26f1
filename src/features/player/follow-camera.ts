import { type Camera, MathUtils, Vector3 } from 'three'
import { BODY, type Character } from '../../rapier/character.ts'
import type { Intent } from './intent.ts'

/** An orbit around the player's head that draws in wherever a wall is in the way. */
export interface FollowCamera {
  /** Radians about Y; 0 looks along -Z. */
  yaw: number
  /** Radians below the horizontal. */
  pitch: number
  /** From the head to the camera, in metres, after walls. */
  readonly reach: number
  steer(intent: Intent): void
  /** Forgets where it was, so that it does not glide after a teleport. */
  cut(): void
  /** The direction in which it looks. */
  ahead(into: Vector3): Vector3
  follow(camera: Camera, feet: Vector3, seconds: number): void
}

const HEAD = BODY.height - 0.25
/** Wide enough that the corners of the near plane stay out of walls. */
const LENS_RADIUS = 0.22
export const RESTING_PITCH = 0.25

export function createFollowCamera(character: Character, restingDistance: () => number): FollowCamera {
  const [head, back] = [new Vector3(), new Vector3()]
  let [zoom, reach] = [1, Infinity]
  const rig: FollowCamera = {
    yaw: 0,
    pitch: RESTING_PITCH,
    get reach() {
      return reach
    },
    steer({ turn, tilt, zoom: steps }) {
      rig.yaw += turn
      rig.pitch = MathUtils.clamp(rig.pitch + tilt, -1.3, 1.45)
      zoom = MathUtils.clamp(zoom * 1.15 ** steps, 0.1, 5)
    },
    cut() {
      reach = Infinity
    },
    ahead: (into) => into.setFromSphericalCoords(1, Math.PI / 2 + rig.pitch, rig.yaw + Math.PI),
    follow(camera, feet, seconds) {
      head.copy(feet).setY(feet.y + HEAD)
      rig.ahead(back).negate()
      const wanted = restingDistance() * zoom
      const free = wanted > 0 ? character.clearance(head, back, wanted, LENS_RADIUS) : 0
      // In at once, so that no frame is drawn from inside a wall; out gently.
      reach = free - reach < 0.01 ? free : MathUtils.damp(reach, free, 6, seconds)
      camera.position.copy(head).addScaledVector(back, reach)
      camera.rotation.set(-rig.pitch, rig.yaw, 0, 'YXZ')
    },
  }
  return rig
}
