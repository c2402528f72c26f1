import { type Camera, MathUtils, Vector3 } from 'three'
import { CHARACTER } from '../../format/body.ts'
import type { Orbit } from '../../world/observers/camera-viewpoint.ts'
import type { Character, CharacterShape } from '../../world/physics/physics.ts'
import type { Intent } from '../player/intent.ts'

/** An orbit around the player's head that draws in wherever a wall is in the way. */
export interface FollowCamera {
  /** Radians about Y; 0 looks along -Z. */
  yaw: number
  /** Radians below the horizontal. */
  pitch: number
  /** From the head to the camera, in metres, after walls. */
  readonly distance: number
  /** Where it may be, whichever way it is turned. */
  orbit(): Orbit
  steer(intent: Intent): void
  /** Forgets where it was, so that it does not glide after a teleport. */
  cut(): void
  /** The direction in which it looks. */
  ahead(into: Vector3): Vector3
  follow(camera: Camera, feet: Vector3, seconds: number): void
  /** Puts the camera at a place, looking ahead. */
  lookFrom(camera: Camera, position: Vector3): void
}

export const RESTING_PITCH = 0.25

export const headHeightOf = ({ height }: CharacterShape): number => height * (1 - 0.25 / CHARACTER.height)

/** The camera keeps this far from walls. A ball of this size fits in the head. */
export const lensRadiusOf = (shape: CharacterShape): number =>
  0.88 * Math.min(shape.radius, shape.height - headHeightOf(shape))

export function createFollowCamera(character: Character, restingDistance: () => number): FollowCamera {
  const head = new Vector3()
  const back = new Vector3()
  let zoom = 1
  let distance = Infinity
  const followCamera: FollowCamera = {
    yaw: 0,
    pitch: RESTING_PITCH,
    get distance() {
      return distance
    },
    orbit() {
      const { x, y, z } = character.position
      return { centre: [x, y + headHeightOf(character.shape), z], radius: restingDistance() * zoom }
    },
    steer({ turn, tilt, zoom: steps }) {
      followCamera.yaw += turn
      followCamera.pitch = MathUtils.clamp(followCamera.pitch + tilt, -1.3, 1.45)
      zoom = MathUtils.clamp(zoom * 1.15 ** steps, 0.1, 5)
    },
    cut() {
      distance = Infinity
    },
    ahead: (into) => into.setFromSphericalCoords(1, Math.PI / 2 + followCamera.pitch, followCamera.yaw + Math.PI),
    follow(camera, feet, seconds) {
      head.copy(feet).setY(feet.y + headHeightOf(character.shape))
      followCamera.ahead(back).negate()
      const wanted = restingDistance() * zoom
      const free = wanted > 0 ? character.clearance(head, back, wanted, lensRadiusOf(character.shape)) : 0
      // In at once, so that no frame is drawn from inside a wall; out gently.
      distance = free - distance < 0.01 ? free : MathUtils.damp(distance, free, 6, seconds)
      followCamera.lookFrom(camera, head.addScaledVector(back, distance))
    },
    lookFrom(camera, position) {
      camera.position.copy(position)
      camera.rotation.set(-followCamera.pitch, followCamera.yaw, 0, 'YXZ')
    },
  }
  return followCamera
}
