import { MathUtils, type Object3D, Vector3 } from 'three'
import {
  CAMERA_PRIORITY,
  type Character,
  type CharacterShape,
  characterShape,
  type Destination,
  type Direction,
  directionOf,
  type PlayerController,
  type PlayerStatus,
  type PluginContext,
  type Pose,
  type RouteWalkOptions,
  type RouteWalkResult,
  type Vec3,
} from '../../world/api/index.ts'
import { prefersReducedMotion } from '../dom.ts'
import { lookFrom } from '../follow-camera/follow-camera.ts'
import { eyeHeightOf } from '../follow-camera/head.ts'
import { type CatchUp, createCatchUp } from './catch-up.ts'
import { Motion } from './motion.ts'
import type { PlayerTuning } from './tuning.ts'

/** Radians. In third person the camera rests a little above the head. */
const PITCH = { resting: -0.25, lowest: -1.55, highest: 1.55 }
/** The avatar is hidden while the camera is this near to the line from its feet to its head. */
const NEAREST_CAMERA = 0.7
/** How quickly the view follows a walk with `turn`, and the most radians a second. */
const TURN_WITH_WALK = { response: 3, speed: 1.8 }
const [head, lens] = [new Vector3(), new Vector3()]

/** The feet take a stair in one step, and the avatar follows smoothly. */
function followFeet(avatar: Object3D, { position, grounded }: Character, seconds: number): void {
  const lag = grounded ? MathUtils.clamp(avatar.position.y - position.y, -0.4, 0.4) * Math.exp(-18 * seconds) : 0
  avatar.position.copy(position)
  if (Math.abs(lag) >= 1e-3) avatar.position.y += lag
}

/** The player's character, avatar and direction. */
export class PlayerBody implements PlayerController {
  readonly #context: PluginContext
  readonly #character: Character
  readonly #avatar: Object3D
  readonly #motion: Motion
  readonly #catchUp: CatchUp
  readonly #direction: Direction = { yaw: 0, pitch: PITCH.resting }
  #tuning: PlayerTuning
  #isBacking = false
  /** It has just been put down, so the last picture was of another place. */
  #hasJustArrived = false

  constructor(context: PluginContext, character: Character, avatar: Object3D, tuning: PlayerTuning) {
    const { world, ground } = context
    this.#context = context
    this.#character = character
    this.#avatar = avatar
    this.#tuning = tuning
    this.#direction.pitch = this.#restingPitch()
    // If a rescue fails, the player falls on, and is rescued again.
    this.#motion = new Motion(character, ground, (to) => world.travel(to, { transition: false }).catch(() => {}))
    this.#catchUp = createCatchUp(avatar)
  }

  get tuning(): PlayerTuning {
    return this.#tuning
  }

  retune(tuning: PlayerTuning): void {
    if (tuning === this.#tuning) return
    const { shape } = this.#character
    const sizes = Object.keys(shape) as (keyof CharacterShape)[]
    if (sizes.some((size) => tuning[size] !== shape[size])) this.#character.setShape(characterShape(tuning))
    this.#tuning = tuning
  }

  pose(): Pose | null {
    if (this.#motion.mode.is === 'nowhere') return null
    return { position: head.addVectors(this.#character.position, this.#catchUp.offset).toArray(), ...this.#direction }
  }

  shape(): CharacterShape {
    return this.#character.shape
  }

  status(): PlayerStatus {
    return this.#motion.status()
  }

  walk(
    points: readonly Vec3[],
    { speed = this.#tuning.walkSpeed, turn, signal }: RouteWalkOptions,
  ): Promise<RouteWalkResult> {
    return this.#motion.walk(points, { speed, turn, signal })
  }

  place(destination: Destination): void {
    this.#catchUp.undo()
    this.#motion.place(destination)
    this.#avatar.position.copy(this.#character.position)
    this.#face(destination)
    this.#hasJustArrived = true
  }

  preview(destination: Destination): void {
    this.#face(destination)
    head.fromArray(destination.position).y += eyeHeightOf(this.shape())
    if (this.#tuning.camera) lookFrom(this.#context.host.camera(), head, this.#direction)
  }

  /** `isHeld` keeps it from moving by itself. What it stands on still carries it. */
  update(seconds: number, isHeld: boolean): void {
    const { input } = this.#context.world
    const motion = this.#motion
    const { camera } = this.#tuning
    this.#catchUp.undo()
    this.#isBacking = input.forward < 0
    const { offset, turn } = motion.ride(seconds)
    const facing = motion.facing
    this.#avatar.position.y += offset.y
    if (!isHeld && seconds > 0) motion.move(input, this.#heading(), this.#tuning, seconds)
    this.#hasJustArrived = false
    followFeet(this.#avatar, this.#character, seconds)
    this.#avatar.rotation.y = motion.facing
    if (camera && !input.head) this.#turnWithWalk(seconds)
    if (input.head) this.#look(input.head.yaw + input.turn, input.head.pitch)
    else if (camera) this.#look(this.#direction.yaw + turn + input.turn, this.#direction.pitch + input.tilt)
    else if (turn !== 0 || motion.facing !== facing) this.#direction.yaw = motion.facing - Math.PI
  }

  /** Call once the camera has been placed. */
  lateUpdate(): void {
    const { world, host } = this.#context
    const { camera, cameraDistance } = this.#tuning
    const priority = world.cameraPriority() ?? -Infinity
    if (camera && priority === CAMERA_PRIORITY.player) this.#catchUp.takeAlong(host.camera())
    const fromFeet = host.camera().getWorldPosition(lens).sub(this.#avatar.position)
    fromFeet.y -= MathUtils.clamp(fromFeet.y, 0, eyeHeightOf(this.shape()))
    const isInBody = (camera && cameraDistance === 0) || fromFeet.length() <= NEAREST_CAMERA
    this.#avatar.visible = this.#motion.mode.is === 'walking' && priority < CAMERA_PRIORITY.look && !isInBody
  }

  beforeRender(): void {
    const carried = this.#motion.mode.is === 'walking' ? this.#character.carriedSince() : null
    if (carried) this.#catchUp.apply(carried, this.#character.position)
  }

  dispose(): void {
    this.#motion.dispose()
    this.#character.dispose()
  }

  /** Forward is into the picture that was last drawn, whoever placed the camera for it. */
  #heading(): Direction {
    const { world, host } = this.#context
    const { right, forward, heading } = world.input
    if (heading !== null) return { yaw: heading, pitch: 0 }
    const isPictureStale = this.#hasJustArrived && world.cameraPriority() === CAMERA_PRIORITY.player
    return (right || forward) && !isPictureStale ? directionOf(host.camera()) : this.#direction
  }

  #turnWithWalk(seconds: number): void {
    if (!this.#motion.turnsView || this.#tuning.cameraDistance > 0 || prefersReducedMotion()) return
    const angle = MathUtils.euclideanModulo(this.#motion.facing - this.#direction.yaw, 2 * Math.PI) - Math.PI
    const most = TURN_WITH_WALK.speed * seconds
    this.#direction.yaw += MathUtils.clamp(MathUtils.damp(0, angle, TURN_WITH_WALK.response, seconds), -most, most)
  }

  #restingPitch(): number {
    return this.#tuning.firstPerson ? 0 : PITCH.resting
  }

  #look(yaw: number, pitch: number): void {
    this.#direction.yaw = yaw
    this.#direction.pitch = MathUtils.clamp(pitch, PITCH.lowest, PITCH.highest)
  }

  #face({ position, yaw, direction, flyTowards, through }: Destination): void {
    // With the camera behind, the key that has backed the player through a door would back them out again.
    const halfTurn = through && this.#isBacking && this.#tuning.camera ? Math.PI : 0
    if (yaw !== undefined) this.#look(yaw + halfTurn, this.#restingPitch())
    if (flyTowards)
      this.#direction.pitch = Math.asin(head.fromArray(flyTowards).sub(lens.fromArray(position)).normalize().y)
    this.#look(direction?.yaw ?? this.#direction.yaw, direction?.pitch ?? this.#direction.pitch)
  }
}
