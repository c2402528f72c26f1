import { MathUtils, Vector2, Vector3 } from 'three'
import type {
  Character,
  Destination,
  Direction,
  PlayerInput,
  PlayerStatus,
  StreamedGround,
  Vec3,
  WalkResult,
  ZoneId,
} from '../../world/api/index.ts'
import { createAutopilot } from './autopilot.ts'
import { createWalker } from './walker.ts'

export interface Speeds {
  /** Metres a second. Default 4. */
  walkSpeed: number
  /** Metres a second. Default 8. */
  runSpeed: number
  /** Metres. Default 1.2. */
  jumpHeight: number
}

export type MotionMode = { is: 'nowhere' | 'walking' } | { is: 'flying'; speed: number }

/** Moves the player's body: by the controls or by the autopilot, on foot or in flight. */
export interface Motion {
  readonly mode: MotionMode
  /** Radians about Y by which an avatar that faces +Z is turned. */
  readonly facing: number
  status(): PlayerStatus
  place(destination: Destination): void
  /** Follows what it stands on, whether or not it is held. */
  ride: Character['ride']
  move(input: PlayerInput, heading: Direction, speeds: Speeds, seconds: number): void
  walkTo(to: Vec3, speed: number): Promise<WalkResult>
  dispose(): void
}

/** The body moves in steps of at most this long and this far, however slow the frames. Only a fall needs short ones. */
const LONGEST_STEP = { secondsInAir: 1 / 60, secondsOnGround: 1 / 15, metres: 0.3 }
/** Nor does it go farther in one frame than the triggers around it reach. */
const MOST_METRES_A_FRAME = 10
/** How quickly the velocity follows the controls, and the avatar the velocity. */
const RESPONSE = { ground: 14, air: 4, turn: 14 }
const ORIGIN = { x: 0, y: 0 }

/** `rescue` takes a player who has fallen out of the world to a place, or to a zone, or with null to the start. */
export function createMotion(
  character: Character,
  ground: StreamedGround,
  rescue: (to: Vec3 | ZoneId | null) => void,
): Motion {
  const { position } = character
  const walker = createWalker(character, ground)
  const autopilot = createAutopilot()
  const velocity = new Vector2()
  const wantedVelocity = new Vector2()
  const offset = new Vector3()
  let mode: MotionMode = { is: 'nowhere' }
  let facing = 0
  let falls = 0

  function place({ position: at, yaw, direction, isExact, flyTowards, through }: Destination): void {
    if (mode.is !== 'nowhere') autopilot.cancel(through)
    velocity.set(0, 0)
    facing = (direction?.yaw ?? yaw ?? facing - Math.PI) + Math.PI
    const isOverGround = !flyTowards && walker.stand(at, isExact ? 0.5 : 100)
    if (flyTowards) mode = { is: 'flying', speed: offset.fromArray(at).distanceTo(new Vector3(...flyTowards)) / 2 }
    else if (isOverGround || mode.is !== 'flying') mode = { is: 'walking' }
    if (mode.is === 'flying') character.place(offset.fromArray(at))
  }

  function fly({ right, forward, up, run }: PlayerInput, heading: Direction, speed: number, seconds: number): void {
    const piloted = autopilot.steer(position, seconds, false)
    if (piloted) {
      offset.set(piloted[0], 0, piloted[1]).multiplyScalar(seconds)
    } else {
      const sideways = { x: Math.cos(heading.yaw) * right, y: up, z: -Math.sin(heading.yaw) * right }
      offset.setFromSphericalCoords(forward, Math.PI / 2 - heading.pitch, heading.yaw + Math.PI).add(sideways)
      offset.multiplyScalar(speed * (run ? 3 : 1) * seconds)
    }
    character.place(offset.add(position))
  }

  function turnToVelocity(seconds: number): void {
    if (velocity.lengthSq() <= 0.01) return
    const turn = MathUtils.euclideanModulo(Math.atan2(velocity.x, velocity.y) - facing + Math.PI, 2 * Math.PI) - Math.PI
    facing += turn * Math.min(1, RESPONSE.turn * seconds)
  }

  /** Takes one step of at most `longest` seconds. */
  function walkStep(longest: number): { seconds: number; metres: number } {
    const piloted = autopilot.steer(position, longest, walker.held)
    if (piloted) {
      velocity.fromArray(piloted)
    } else {
      velocity.lerp(wantedVelocity, 1 - Math.exp(-(character.grounded ? RESPONSE.ground : RESPONSE.air) * longest))
      if (velocity.lengthSq() < 1e-4) velocity.set(0, 0)
    }
    const speed = velocity.length()
    const seconds = Math.min(longest, LONGEST_STEP.metres / speed)
    walker.step(velocity.x, velocity.y, seconds)
    turnToVelocity(seconds)
    // The autopilot stops on the spot: it has no momentum to carry past its goal.
    if (piloted) velocity.set(0, 0)
    return { seconds, metres: speed * seconds }
  }

  function walk({ right, forward, run, jump }: PlayerInput, { yaw }: Direction, speeds: Speeds, seconds: number): void {
    wantedVelocity.set(right, -forward).clampLength(0, 1).rotateAround(ORIGIN, -yaw)
    wantedVelocity.multiplyScalar(run ? speeds.runSpeed : speeds.walkSpeed)
    if (jump) walker.jump(speeds.jumpHeight)
    let secondsLeft = seconds
    let metres = 0
    while (secondsLeft > 1e-6 && metres < MOST_METRES_A_FRAME) {
      const longest = character.grounded && !jump ? LONGEST_STEP.secondsOnGround : LONGEST_STEP.secondsInAir
      // A frame that is a little over a step long is still one step.
      const stepsLeft = Math.max(1, Math.ceil(secondsLeft / longest - 0.25))
      const step = walkStep(secondsLeft / stepsLeft)
      secondsLeft -= step.seconds
      metres += step.metres
    }
    const refuge = walker.takeRefugeAfterFall()
    if (!refuge) return
    falls++
    autopilot.cancel()
    rescue(refuge === 'nowhere' ? ground.nearestSolidZone(position.toArray()) : refuge)
  }

  return {
    get mode() {
      return mode
    },
    get facing() {
      return facing
    },
    status() {
      const isWalking = mode.is === 'walking'
      return {
        grounded: isWalking && character.grounded,
        held: isWalking && walker.held,
        flying: mode.is === 'flying',
        landing: isWalking && walker.landing,
        falls,
      }
    },
    place,
    ride(seconds) {
      const carried = mode.is === 'walking' ? character.ride(seconds) : { offset: new Vector3(), turn: 0 }
      facing += carried.turn
      return carried
    },
    move(input, heading, speeds, seconds) {
      if (input.right || input.forward) autopilot.cancel()
      if (mode.is === 'flying') fly(input, heading, mode.speed, seconds)
      if (mode.is === 'walking') walk(input, heading, speeds, seconds)
    },
    walkTo: autopilot.walkTo,
    dispose: () => autopilot.cancel(),
  }
}
