// What has moved since the last frame has a frame of reference of its own, in which it stood still and the character
// moved. Sweeping the character along that way finds what has come at it, however far and fast: a rising floor, a
// cabin's wall or a closing door. After that, the character walks through a world that stands still.
import type { Collider } from '@dimforge/rapier3d-compat'
import { Matrix4, Vector3 } from 'three'
import type { Carried } from '../world/physics/character.ts'
import type { Capsule } from './capsule.ts'
import { type Engine, isJump, type Mover, moverOf } from './engine.ts'
import { DOWN, inBroadPhase, type Obstacles, ofMovers, UP } from './obstacles.ts'

/** Colliders that have moved as one, or that have all stood still. */
interface Frame {
  movers: Mover[]
  obstacles: Obstacles
  /** Where the capsule's centre would be, had it moved with them. */
  start: Vector3
}

/** One who leaps from a boat keeps its speed for this long after they have left its deck. */
const LONGEST_LEAP_SECONDS = 1.2
/** A floor or a roof is looked for this many metres away. */
const TALLEST_CABIN = 50
/** Movers that differ by less than this many metres have moved as one. */
const SAME_MOVE = 0.002

const STILL = new Matrix4()

/** Radians about Y: the twist of its rotation, which a tilt does not change. */
function turnOf({ elements: m }: Matrix4): number {
  return Math.atan2(m[8] - m[2], m[0] + m[10])
}

export class Ride {
  readonly #engine: Engine
  readonly #capsule: Capsule
  /** How the carrier moved it in the last frame. */
  readonly #velocity = new Vector3()
  #carrier: Mover | null = null
  /** The carrier, and all that has moved as one with it, such as its walls. */
  #vehicle: Mover[] = []
  #isRiding = false
  #secondsAway = 0
  #lastSeconds = 0

  constructor(engine: Engine, capsule: Capsule) {
    this.#engine = engine
    this.#capsule = capsule
  }

  /** What it stands on, or has just jumped from, is something that has moved. */
  get isRiding(): boolean {
    return this.#isRiding
  }

  standOn(collider: Collider | null): void {
    const next = collider && (moverOf(this.#engine, collider) ?? this.#capsule.appMovers.watch(collider))
    this.#secondsAway = 0
    this.#carrier = next
    if (!next || !this.#vehicle.includes(next)) this.#vehicle = next ? [next] : []
    this.#isRiding = next !== null && collider?.parent()?.isFixed() === false
  }

  /** Moves the capsule with what carries it, and out of the way of all else that has moved. */
  update(seconds: number, isGrounded: boolean): Carried {
    const { position, appMovers, surroundings } = this.#capsule
    const from = position.clone()
    this.#lastSeconds = seconds
    appMovers.update()
    if (this.#carrier?.colliders().length === 0) this.standOn(null)
    const turn = this.#moveAmongMovers(seconds)
    this.#leaveCarrierIfAway(seconds, isGrounded)
    if (surroundings.update(this.#capsule.centre(), seconds)) appMovers.watchOnly(surroundings.colliders, this.#carrier)
    return { offset: position.clone().sub(from), turn }
  }

  /** How the carrier has moved since then, as it is about to be drawn. */
  carriedSince(): Carried | null {
    if (!this.#carrier || !this.#engine.isAlive()) return null
    const motion = this.#carrier.motionSince()
    const offset = this.#offsetBy(motion)
    if (
      this.#hasJumped(offset, this.#lastSeconds) &&
      !this.#encloses(this.#frameOf(this.#vehicle, this.#capsule.centre()))
    )
      return null
    return { offset, turn: turnOf(motion) }
  }

  #frameOf(movers: Mover[], start: Vector3): Frame {
    return { movers, start, obstacles: ofMovers(this.#engine, movers, this.#capsule.filter) }
  }

  /** A fast train has not jumped, since it goes on as it did. */
  #hasJumped(offset: Vector3, seconds: number): boolean {
    const expected = this.#velocity.clone().multiplyScalar(seconds)
    return isJump(Math.min(offset.length(), offset.distanceTo(expected)), seconds)
  }

  /** It has a floor and a roof, with room for the body between them. */
  #encloses({ obstacles, start }: Frame): boolean {
    const floor = obstacles.castRay(start, DOWN, TALLEST_CABIN)
    const roof = floor && obstacles.castRay(start, UP, TALLEST_CABIN)
    return floor !== null && roof !== null && floor.distance + roof.distance > 1.5 * this.#capsule.reach
  }

  /** The frames of the carrier, and of all that has moved near the way from `centre` to `goal`. */
  #movedFrames(centre: Vector3, goal: Vector3): Frame[] {
    const moves: { mover: Mover; start: Vector3 }[] = []
    for (const mover of this.#capsule.movers) {
      if (mover.motion) moves.push({ mover, start: centre.clone().applyMatrix4(mover.motion) })
    }
    const frames: Frame[] = []
    for (const { mover, start } of moves) {
      const isNear = mover.bounds.distanceToPoint(start) < start.distanceTo(goal) + 2 * this.#capsule.reach
      if (!(isNear || mover === this.#carrier) || frames.some(({ movers }) => movers.includes(mover))) continue
      const together = moves.filter((move) => move.start.distanceTo(start) < SAME_MOVE)
      frames.push(
        this.#frameOf(
          together.map((move) => move.mover),
          start,
        ),
      )
    }
    return frames
  }

  #stillFrame(centre: Vector3): Frame {
    const moved = new Set(this.#capsule.appMovers.moved.flatMap((mover) => mover.colliders()))
    const accepts = (collider: Collider): boolean =>
      !moved.has(collider) && !moverOf(this.#engine, collider)?.motion && !collider.parent()?.isDynamic()
    return { movers: [], start: centre, obstacles: inBroadPhase(this.#engine, { ...this.#capsule.filter, accepts }) }
  }

  /** A later frame overrules an earlier one. So no door presses anyone through a wall, and no wall pulls anyone out of a cabin. */
  #inOrder(moved: Frame[], still: Frame): Frame[] {
    const cabins = moved.filter((each) => this.#encloses(each))
    const carrierLast = (frames: Frame[]): Frame[] =>
      frames.sort((a, b) => Number(this.#carries(a)) - Number(this.#carries(b)))
    return [...carrierLast(moved.filter((frame) => !cabins.includes(frame))), still, ...carrierLast(cabins)]
  }

  #carries(frame: Frame): boolean {
    return this.#carrier !== null && frame.movers.includes(this.#carrier)
  }

  /** The feet keep their place on a deck that tilts, and the body stays upright above them. */
  #offsetBy(motion: Matrix4): Vector3 {
    const { position } = this.#capsule
    return position.clone().applyMatrix4(motion).sub(position)
  }

  /** Returns the radians by which it was turned. */
  #moveAmongMovers(seconds: number): number {
    const centre = this.#capsule.centre()
    const motion = this.#carrier?.motion ?? STILL
    const frames = this.#movedFrames(centre, this.#offsetBy(motion).add(centre))
    if (frames.length === 0 && motion === STILL) {
      if (seconds > 0) this.#velocity.set(0, 0, 0)
      return 0
    }
    // What has jumped takes along only those who are inside it.
    const jumped = frames.filter(
      (frame) => this.#hasJumped(frame.start.clone().sub(centre), seconds) && !this.#encloses(frame),
    )
    const followed = jumped.some((frame) => this.#carries(frame)) ? STILL : motion
    const offset = this.#offsetBy(followed)
    for (const frame of jumped) frame.start = centre
    this.#vehicle = frames.find((frame) => this.#carries(frame))?.movers ?? this.#vehicle
    if (seconds > 0 && !this.#hasJumped(offset, seconds)) this.#velocity.copy(offset).divideScalar(seconds)
    this.#capsule.position.add(offset)
    for (const { start, obstacles, movers } of frames.length > 0
      ? this.#inOrder(frames, this.#stillFrame(centre))
      : []) {
      this.#capsule.comeFrom(start, obstacles)
      this.#capsule.leave(movers, obstacles)
    }
    return turnOf(followed)
  }

  #leaveCarrierIfAway(seconds: number, isGrounded: boolean): void {
    if (!this.#carrier) return
    const { obstacles, start } = this.#frameOf(this.#vehicle, this.#capsule.centre())
    this.#secondsAway = isGrounded || obstacles.castRay(start, DOWN, TALLEST_CABIN) ? 0 : this.#secondsAway + seconds
    if (this.#secondsAway > LONGEST_LEAP_SECONDS) this.standOn(null)
  }
}
