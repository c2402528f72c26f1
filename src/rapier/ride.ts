// What has moved since the last frame has a frame of reference of its own, in which it stood still and the character
// moved. Sweeping the character along that way finds what has come at it, however far and fast: a rising floor, a
// cabin's wall or a closing door. After that, the character walks through a world that stands still.
import type { Collider } from '@dimforge/rapier3d-compat'
import { Matrix4, Vector3 } from 'three'
import type { Carried } from '../world/physics/character.ts'
import type { Capsule } from './capsule.ts'
import { type Engine, isJump, type Mover, moverOf } from './engine.ts'
import { DOWN, inBroadPhase, type Obstacles, ofMovers, UP } from './obstacles.ts'

export interface Ride {
  /** What it stands on, or has just jumped from, is something that has moved. */
  readonly isRiding: boolean
  standOn(collider: Collider | null): void
  /** Moves the capsule with what carries it, and out of the way of all else that has moved. */
  update(seconds: number, isGrounded: boolean): Carried
  /** How the carrier has moved since then, as it is about to be drawn. */
  carriedSince(): Carried | null
}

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

export function createRide(engine: Engine, capsule: Capsule): Ride {
  const { position, appMovers, surroundings } = capsule
  /** How the carrier moved it in the last frame. */
  const velocity = new Vector3()
  let carrier: Mover | null = null
  /** The carrier, and all that has moved as one with it, such as its walls. */
  let vehicle: Mover[] = []
  let isRiding = false
  let secondsAway = 0
  let lastSeconds = 0

  function frameOf(movers: Mover[], start: Vector3): Frame {
    return { movers, start, obstacles: ofMovers(engine, movers, capsule.filter) }
  }

  /** A fast train has not jumped, since it goes on as it did. */
  function hasJumped(offset: Vector3, seconds: number): boolean {
    const expected = velocity.clone().multiplyScalar(seconds)
    return isJump(Math.min(offset.length(), offset.distanceTo(expected)), seconds)
  }

  /** It has a floor and a roof, with room for the body between them. */
  function encloses({ obstacles, start }: Frame): boolean {
    const floor = obstacles.castRay(start, DOWN, TALLEST_CABIN)
    const roof = floor && obstacles.castRay(start, UP, TALLEST_CABIN)
    return floor !== null && roof !== null && floor.distance + roof.distance > 1.5 * capsule.reach
  }

  /** The frames of the carrier, and of all that has moved near the way from `centre` to `goal`. */
  function movedFrames(centre: Vector3, goal: Vector3): Frame[] {
    const moves: { mover: Mover; start: Vector3 }[] = []
    for (const mover of capsule.movers) {
      if (mover.motion) moves.push({ mover, start: centre.clone().applyMatrix4(mover.motion) })
    }
    const frames: Frame[] = []
    for (const { mover, start } of moves) {
      const isNear = mover.bounds.distanceToPoint(start) < start.distanceTo(goal) + 2 * capsule.reach
      if (!(isNear || mover === carrier) || frames.some(({ movers }) => movers.includes(mover))) continue
      const together = moves.filter((move) => move.start.distanceTo(start) < SAME_MOVE)
      frames.push(
        frameOf(
          together.map((move) => move.mover),
          start,
        ),
      )
    }
    return frames
  }

  function stillFrame(centre: Vector3): Frame {
    const moved = new Set(appMovers.moved.flatMap((mover) => mover.colliders()))
    const accepts = (collider: Collider): boolean =>
      !moved.has(collider) && !moverOf(engine, collider)?.motion && !collider.parent()?.isDynamic()
    return { movers: [], start: centre, obstacles: inBroadPhase(engine, { ...capsule.filter, accepts }) }
  }

  /** The last has its way. So no door presses anyone through a wall, and no wall pulls anyone out of a cabin. */
  function inOrder(moved: Frame[], still: Frame): Frame[] {
    const cabins = moved.filter(encloses)
    const carrierLast = (frames: Frame[]): Frame[] => frames.sort((a, b) => Number(carries(a)) - Number(carries(b)))
    return [...carrierLast(moved.filter((frame) => !cabins.includes(frame))), still, ...carrierLast(cabins)]
  }

  const carries = (frame: Frame): boolean => carrier !== null && frame.movers.includes(carrier)

  /** The feet keep their place on a deck that tilts, and the body stays upright above them. */
  const offsetBy = (motion: Matrix4): Vector3 => position.clone().applyMatrix4(motion).sub(position)

  /** Returns the radians by which it was turned. */
  function moveAmongMovers(seconds: number): number {
    const centre = capsule.centre()
    const motion = carrier?.motion ?? STILL
    const frames = movedFrames(centre, offsetBy(motion).add(centre))
    if (frames.length === 0 && motion === STILL) {
      if (seconds > 0) velocity.set(0, 0, 0)
      return 0
    }
    // What has jumped takes along only those who are inside it.
    const jumped = frames.filter((frame) => hasJumped(frame.start.clone().sub(centre), seconds) && !encloses(frame))
    const followed = jumped.some(carries) ? STILL : motion
    const offset = offsetBy(followed)
    for (const frame of jumped) frame.start = centre
    vehicle = frames.find(carries)?.movers ?? vehicle
    if (seconds > 0 && !hasJumped(offset, seconds)) velocity.copy(offset).divideScalar(seconds)
    position.add(offset)
    for (const { start, obstacles, movers } of frames.length > 0 ? inOrder(frames, stillFrame(centre)) : []) {
      capsule.comeFrom(start, obstacles)
      capsule.leave(movers, obstacles)
    }
    return turnOf(followed)
  }

  function leaveCarrierIfAway(seconds: number, isGrounded: boolean): void {
    if (!carrier) return
    const { obstacles, start } = frameOf(vehicle, capsule.centre())
    secondsAway = isGrounded || obstacles.castRay(start, DOWN, TALLEST_CABIN) ? 0 : secondsAway + seconds
    if (secondsAway > LONGEST_LEAP_SECONDS) standOn(null)
  }

  function standOn(collider: Collider | null): void {
    const next = collider && (moverOf(engine, collider) ?? appMovers.watch(collider))
    secondsAway = 0
    carrier = next
    if (!next || !vehicle.includes(next)) vehicle = next ? [next] : []
    isRiding = next !== null && collider?.parent()?.isFixed() === false
  }

  return {
    get isRiding() {
      return isRiding
    },
    standOn,
    update(seconds, isGrounded) {
      const from = position.clone()
      lastSeconds = seconds
      appMovers.update()
      if (carrier?.colliders().length === 0) standOn(null)
      const turn = moveAmongMovers(seconds)
      leaveCarrierIfAway(seconds, isGrounded)
      if (surroundings.update(capsule.centre(), seconds)) appMovers.watchOnly(surroundings.colliders, carrier)
      return { offset: position.clone().sub(from), turn }
    },
    carriedSince() {
      if (!carrier || !engine.isAlive()) return null
      const motion = carrier.motionSince()
      const offset = offsetBy(motion)
      if (hasJumped(offset, lastSeconds) && !encloses(frameOf(vehicle, capsule.centre()))) return null
      return { offset, turn: turnOf(motion) }
    },
  }
}
