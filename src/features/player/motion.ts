import { MathUtils, Vector2, Vector3 } from 'three'
import type {
  Character,
  Destination,
  Direction,
  PlayerInput,
  PlayerStatus,
  RouteWalkOptions,
  RouteWalkResult,
  StreamedGround,
  Vec3,
  ZoneId,
} from '../../world/api/index.ts'
import { createAutopilot } from './autopilot.ts'
import { createWalker, type Walker } from './walker.ts'

export interface Speeds {
  /** Metres a second. Default 4. */
  walkSpeed: number
  /** Metres a second. Default 8. */
  runSpeed: number
  /** Metres. Default 1.2. */
  jumpHeight: number
}

export type MotionMode = { is: 'nowhere' | 'walking' } | { is: 'flying'; speed: number }

/** The body moves in steps of at most this long and this far, however slow the frames. Only a fall needs short ones. */
const LONGEST_STEP = { secondsInAir: 1 / 60, secondsOnGround: 1 / 15, metres: 0.3 }
/** Nor does it go farther in one frame than the triggers around it reach. */
const MOST_METRES_A_FRAME = 10
/** How quickly the velocity follows the controls, and the avatar the velocity. */
const RESPONSE = { ground: 14, air: 4, turn: 14 }
const ORIGIN = { x: 0, y: 0 }

/** Moves the player's body: by the controls or by the autopilot, on foot or in flight. */
export class Motion {
  readonly #character: Character
  readonly #ground: StreamedGround
  readonly #rescue: (to: Vec3 | ZoneId | null) => void
  readonly #walker: Walker
  readonly #autopilot = createAutopilot()
  readonly #velocity = new Vector2()
  readonly #wantedVelocity = new Vector2()
  /** That of someone who walks about their room in a headset. It has no momentum. */
  readonly #roomVelocity = new Vector2()
  readonly #offset = new Vector3()
  #mode: MotionMode = { is: 'nowhere' }
  #facing = 0
  #falls = 0

  /** `rescue` takes a player who has fallen out of the world to a place, or to a zone, or with null to the start. */
  constructor(character: Character, ground: StreamedGround, rescue: (to: Vec3 | ZoneId | null) => void) {
    this.#character = character
    this.#ground = ground
    this.#rescue = rescue
    this.#walker = createWalker(character, ground)
  }

  get mode(): MotionMode {
    return this.#mode
  }

  /** Radians about Y by which an avatar that faces +Z is turned. */
  get facing(): number {
    return this.#facing
  }

  /** A walk is under way that has asked for `turn`. */
  get turnsView(): boolean {
    return this.#autopilot.turnsView()
  }

  status(): PlayerStatus {
    const isWalking = this.#mode.is === 'walking'
    return {
      grounded: isWalking && this.#character.grounded,
      held: isWalking && this.#walker.held,
      flying: this.#mode.is === 'flying',
      landing: isWalking && this.#walker.landing,
      falls: this.#falls,
    }
  }

  place({ position: at, yaw, direction, isExact, flyTowards, through }: Destination): void {
    if (this.#mode.is !== 'nowhere') this.#autopilot.onTravel(through)
    this.#velocity.set(0, 0)
    this.#facing = (direction?.yaw ?? yaw ?? this.#facing - Math.PI) + Math.PI
    const isOverGround = !flyTowards && this.#walker.stand(at, isExact ? 0.5 : 100)
    if (flyTowards)
      this.#mode = { is: 'flying', speed: this.#offset.fromArray(at).distanceTo(new Vector3(...flyTowards)) / 2 }
    else if (isOverGround || this.#mode.is !== 'flying') this.#mode = { is: 'walking' }
    if (this.#mode.is === 'flying') this.#character.place(this.#offset.fromArray(at))
  }

  /** Follows what it stands on, whether or not it is held. */
  ride(seconds: number): ReturnType<Character['ride']> {
    const carried = this.#mode.is === 'walking' ? this.#character.ride(seconds) : { offset: new Vector3(), turn: 0 }
    this.#facing += carried.turn
    return carried
  }

  move(input: PlayerInput, heading: Direction, speeds: Speeds, seconds: number): void {
    if (input.right || input.forward) this.#autopilot.end('superseded')
    this.#roomVelocity.fromArray(input.head?.step ?? [0, 0]).divideScalar(seconds)
    if (this.#mode.is === 'flying') this.#fly(input, heading, this.#mode.speed, seconds)
    if (this.#mode.is === 'walking') this.#goOnFoot(input, heading, speeds, seconds)
  }

  walk(points: readonly Vec3[], options: RouteWalkOptions & { speed: number }): Promise<RouteWalkResult> {
    return this.#autopilot.walk(points, options)
  }

  dispose(): void {
    this.#autopilot.end('superseded')
  }

  #fly({ right, forward, up, run }: PlayerInput, heading: Direction, speed: number, seconds: number): void {
    const { position } = this.#character
    const piloted = this.#autopilot.steer(position, seconds, false)
    if (piloted) {
      this.#offset.set(piloted[0], 0, piloted[1]).multiplyScalar(seconds)
    } else {
      const sideways = { x: Math.cos(heading.yaw) * right, y: up, z: -Math.sin(heading.yaw) * right }
      this.#offset.setFromSphericalCoords(forward, Math.PI / 2 - heading.pitch, heading.yaw + Math.PI).add(sideways)
      this.#offset.multiplyScalar(speed * (run ? 3 : 1) * seconds)
    }
    this.#offset.x += this.#roomVelocity.x * seconds
    this.#offset.z += this.#roomVelocity.y * seconds
    this.#character.place(this.#offset.add(position))
  }

  #turnToVelocity(seconds: number): void {
    if (this.#velocity.lengthSq() <= 0.01) return
    const turn =
      MathUtils.euclideanModulo(Math.atan2(this.#velocity.x, this.#velocity.y) - this.#facing + Math.PI, 2 * Math.PI) -
      Math.PI
    this.#facing += turn * Math.min(1, RESPONSE.turn * seconds)
  }

  /** Takes one step of at most `longest` seconds. */
  #walkStep(longest: number): { seconds: number; metres: number } {
    const piloted = this.#autopilot.steer(this.#character.position, longest, this.#walker.held)
    if (piloted) {
      this.#velocity.fromArray(piloted)
    } else {
      this.#velocity.lerp(
        this.#wantedVelocity,
        1 - Math.exp(-(this.#character.grounded ? RESPONSE.ground : RESPONSE.air) * longest),
      )
      if (this.#velocity.lengthSq() < 1e-4) this.#velocity.set(0, 0)
    }
    const x = this.#velocity.x + this.#roomVelocity.x
    const z = this.#velocity.y + this.#roomVelocity.y
    const speed = Math.hypot(x, z)
    const seconds = Math.min(longest, LONGEST_STEP.metres / speed)
    this.#walker.step(x, z, seconds)
    this.#turnToVelocity(seconds)
    // The autopilot stops on the spot: it has no momentum to carry past its goal.
    if (piloted) this.#velocity.set(0, 0)
    return { seconds, metres: speed * seconds }
  }

  #goOnFoot({ right, forward, run, jump }: PlayerInput, { yaw }: Direction, speeds: Speeds, seconds: number): void {
    this.#wantedVelocity.set(right, -forward).clampLength(0, 1).rotateAround(ORIGIN, -yaw)
    this.#wantedVelocity.multiplyScalar(run ? speeds.runSpeed : speeds.walkSpeed)
    if (jump && speeds.jumpHeight > 0) this.#walker.jump(speeds.jumpHeight)
    let secondsLeft = seconds
    let metres = 0
    while (secondsLeft > 1e-6 && metres < MOST_METRES_A_FRAME) {
      const longest = this.#character.grounded && !jump ? LONGEST_STEP.secondsOnGround : LONGEST_STEP.secondsInAir
      // A frame that is a little over a step long is still one step.
      const stepsLeft = Math.max(1, Math.ceil(secondsLeft / longest - 0.25))
      const step = this.#walkStep(secondsLeft / stepsLeft)
      secondsLeft -= step.seconds
      metres += step.metres
    }
    const refuge = this.#walker.takeRefugeAfterFall()
    if (!refuge) return
    this.#falls++
    this.#autopilot.end('blocked')
    this.#rescue(refuge === 'nowhere' ? this.#ground.nearestSolidZone(this.#character.position.toArray()) : refuge)
  }
}
