import { Camera, Euler, Group, MathUtils, Object3D, Quaternion, Vector3 } from 'three'
import { type Direction, directionOf, type TrackedHead, type Vec3 } from '../../world/api/index.ts'

/** A rise of the feet in one frame, in metres, that is taken for a stair; and how quickly the head follows it. */
const STAIR = { least: 0.05, most: 0.5, response: 18 }
const UP = Object3D.DEFAULT_UP
const vector = new Vector3()

/** Lays the room that a headset tracks into the world. three overwrites a camera's pose, so this moves its parent. */
export class Rig {
  /** Its coordinates are those of the session's reference space. */
  readonly room = new Group()
  /** In the room. */
  readonly head = new Camera()
  /** The height of the real floor, in the room's coordinates. */
  floor = 0
  #yaw = 0
  /** The yaw that the head is to have, as soon as it is tracked. */
  #wantedYaw: number | null = null
  #isContinuous = false
  #feet: Vector3 | null = null
  #stairLag = 0
  #held: { camera: Camera; parent: Object3D | null; position: Vector3 } | null = null

  constructor() {
    this.room.name = 'seamwalk rig'
  }

  /** In the world. */
  get direction(): Direction {
    const { yaw, pitch } = directionOf(this.head)
    return { yaw: this.#wantedYaw ?? yaw + this.#yaw, pitch }
  }

  /** Takes this frame's pose of the head in the room, or null while it is not tracked. */
  track(pose: Pick<XRRigidTransform, 'position' | 'orientation'> | null): TrackedHead {
    const step = vector.set(0, 0, 0)
    if (pose) {
      const { x, y, z, w } = pose.orientation
      if (this.#isContinuous) step.copy(pose.position).sub(this.head.position).applyAxisAngle(UP, this.#yaw)
      this.head.position.copy(pose.position)
      this.head.quaternion.set(x, y, z, w)
      if (this.#wantedYaw !== null) this.#yaw = this.#wantedYaw - directionOf(this.head).yaw
      this.#wantedYaw = null
    }
    this.#isContinuous = pose !== null
    return { ...this.direction, step: [step.x, step.z] }
  }

  /** The room's origin has moved, so the next pose is neither a step nor a turn. */
  recentre(): void {
    this.#wantedYaw = this.direction.yaw
    this.#isContinuous = false
  }

  /** The feet have been put down somewhere. With a yaw, the head comes to face that way. */
  arrive(yaw: number | null): void {
    this.#wantedYaw = yaw ?? this.#wantedYaw
    this.#feet = null
    this.#stairLag = 0
  }

  /** Turns the room about the head. */
  turn(radians: number): void {
    this.#yaw += radians
  }

  /** Puts the head above the feet. Where a wall has stopped the body, the room gives way. */
  standAt(position: Vec3, seconds: number): void {
    const feet = new Vector3(...position)
    const moved = vector.subVectors(feet, this.#feet ?? feet)
    const rise = Math.abs(moved.y)
    if (rise > STAIR.least && rise < STAIR.most && (moved.x !== 0 || moved.z !== 0)) this.#stairLag -= moved.y
    this.#stairLag = MathUtils.clamp(this.#stairLag, -STAIR.most, STAIR.most) * Math.exp(-STAIR.response * seconds)
    this.#feet = feet
    const underHead = vector.copy(this.head.position).setY(this.floor).applyAxisAngle(UP, this.#yaw)
    this.room.position.subVectors(feet, underHead).y += this.#stairLag
    this.room.rotation.y = this.#yaw
    this.room.updateMatrixWorld()
  }

  /** Takes a camera into the room, and puts it at the head. */
  hold(camera: Camera): void {
    if (camera !== this.#held?.camera) {
      this.release()
      this.#held = { camera, parent: camera.parent, position: camera.position.clone() }
      this.room.add(camera)
    }
    camera.position.copy(this.head.position)
    camera.quaternion.copy(this.head.quaternion)
    camera.updateMatrixWorld()
  }

  /** Gives the camera back where it was, upright and facing as the head does. */
  release(): void {
    if (!this.#held) return
    const { camera, parent, position } = this.#held
    const { yaw, pitch } = this.direction
    this.#held = null
    camera.removeFromParent()
    parent?.add(camera)
    camera.position.copy(position)
    camera.quaternion.setFromEuler(new Euler(pitch, yaw, 0, 'YXZ'))
    if (parent) camera.quaternion.premultiply(parent.getWorldQuaternion(new Quaternion()).invert())
  }
}
