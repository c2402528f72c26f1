import { type Camera, MathUtils } from 'three'
import type { Marker, PlayerInput, Plugin, PluginContext, Vec3, ZoneId } from '../../world/api/index.ts'
import { prefersReducedMotion } from '../dom.ts'
import { hasSameView, travelBelow, walkableGroundBelow } from './stand-below.ts'
import { angleBetween, Turn } from './turn.ts'

/** Metres. A longer route is not walked. */
const LONGEST_WALK = 25
/** Within this many metres of the goal, the visitor looks the camera's way, and no longer along the route. */
const LAST_STRETCH = 5
/** A player whose camera is the app's cannot be turned, so the last turn is given up after so many seconds. */
const LONGEST_TURN = 5
/** Radians: the steepest that a player looks. */
const STEEPEST = 1.55
/** A visitor who has moved this many metres has left a camera's picture. */
const LEFT_PICTURE = 0.5

const distance = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])
const lengthOf = (route: Vec3[]): number => route.slice(1).reduce((sum, to, i) => sum + distance(route[i], to), 0)

type VisitState =
  | { is: 'planning' | 'travelling' | 'ended' }
  | { is: 'walking'; goal: Vec3; from: Vec3; heading: number }
  | { is: 'turning'; secondsLeft: number }
  /** Nobody can stand where the camera is, so the picture is from there while the visitor stands at `feet`. */
  | { is: 'viewing'; feet: Vec3 }

/** Takes the visitor to one camera. Steering by hand, or any other walk or travel, ends it. */
export class PlaceVisit implements Plugin {
  /** Resolves once the visitor is there, or the visit has ended. It rejects if their travel fails. */
  readonly done: Promise<void>
  readonly #context: PluginContext
  readonly #place: Marker<ZoneId>
  readonly #lifetime = new AbortController()
  readonly #turns = { yaw: new Turn(), pitch: new Turn() }
  /** What it has added to this frame's input. */
  readonly #added = { turn: 0, tilt: 0 }
  #state: VisitState = { is: 'planning' }

  constructor(context: PluginContext, place: Marker<ZoneId>) {
    this.#context = context
    this.#place = place
    this.#untilEnded(context.world.addPlugin(this))
    this.#untilEnded(context.world.on('spawn', ({ path }) => this.#onSpawn(path)))
    this.done = this.#run().catch((error: unknown) => {
      this.end()
      throw error
    })
  }

  end(): void {
    this.#state = { is: 'ended' }
    this.#lifetime.abort()
  }

  /** Stops turning the visitor, who has pressed on the picture. */
  interrupt(): void {
    if (this.#state.is === 'walking' || this.#state.is === 'turning') this.end()
  }

  readInput(input: PlayerInput, seconds: number): void {
    const state = this.#state
    const pose = this.#context.world.pose()
    Object.assign(this.#added, { turn: 0, tilt: 0 })
    if (!pose || (state.is !== 'walking' && state.is !== 'turning')) return
    let { yaw, pitch } = this.#place
    if (state.is === 'walking' && distance(pose.position, state.goal) > LAST_STRETCH) {
      const [x, z] = [pose.position[0] - state.from[0], pose.position[2] - state.from[2]]
      if (Math.hypot(x, z) > 0.2) Object.assign(state, { heading: Math.atan2(-x, -z), from: pose.position })
      yaw = state.heading
      pitch = MathUtils.clamp(pitch, -0.25, 0)
    }
    const left = { yaw: angleBetween(pose.yaw, yaw), pitch: MathUtils.clamp(pitch, -STEEPEST, STEEPEST) - pose.pitch }
    this.#added.turn = this.#turns.yaw.step(left.yaw, seconds)
    this.#added.tilt = this.#turns.pitch.step(left.pitch, seconds)
    input.turn += this.#added.turn
    input.tilt += this.#added.tilt
    if (state.is !== 'turning') return
    state.secondsLeft -= seconds
    if (state.secondsLeft <= 0 || Math.hypot(left.yaw, left.pitch) < 1e-6) this.end()
  }

  update(): void {
    const { world } = this.#context
    const state = this.#state
    const { right, forward, up, jump, zoom, turn, tilt } = world.input
    const isMoving = Boolean(right || forward || up || jump)
    if (state.is === 'viewing') {
      if (isMoving || zoom || distance(world.position() ?? state.feet, state.feet) > LEFT_PICTURE) this.end()
      return
    }
    // Locked input is all zero, which is no steering.
    const isLooking = (turn !== 0 && turn !== this.#added.turn) || (tilt !== 0 && tilt !== this.#added.tilt)
    if (isMoving || isLooking) this.interrupt()
  }

  isSettled(): boolean {
    return this.#state.is === 'viewing' || this.#state.is === 'ended'
  }

  #untilEnded(cancel: () => void): void {
    this.#lifetime.signal.addEventListener('abort', cancel)
  }

  get #hasEnded(): boolean {
    return this.#lifetime.signal.aborted
  }

  #onSpawn(path: string | null): void {
    // A route may lead through an exit, and the rest of the way is then a travel.
    if (this.#state.is === 'walking' && path !== null) this.#state = { is: 'travelling' }
    else if (this.#state.is !== 'travelling' && this.#state.is !== 'planning') this.end()
  }

  async #run(): Promise<void> {
    const { world } = this.#context
    // With no navmesh to be had, the place is still reached by a travel.
    const ground = await walkableGroundBelow(world, this.#place.position).catch(() => null)
    const route = ground && (await this.#shortRouteTo(ground).catch(() => null))
    if (this.#hasEnded) return
    if (route && !prefersReducedMotion() && !(await this.#walk(route))) return
    this.#state = { is: 'travelling' }
    const isCut = route !== null && prefersReducedMotion()
    const result = await travelBelow(this.#context, this.#place, ground, !isCut)
    const feet = world.position()
    if (this.#hasEnded || result === 'superseded' || !feet || hasSameView(feet, this.#place.position)) return this.end()
    this.#state = { is: 'viewing', feet }
    this.#untilEnded(world.takeCamera(this.#lookFromPlace))
  }

  async #shortRouteTo(goal: Vec3): Promise<Vec3[] | null> {
    const { world, physics } = this.#context
    const from = world.position()
    if (!physics || !from || world.isTravelling() || distance(from, goal) > LONGEST_WALK) return null
    const route = await (await world.navigation()).findRoute(from, goal)
    return route && lengthOf(route) <= LONGEST_WALK ? route : null
  }

  /** Returns whether a travel must take the visitor the rest of the way. */
  async #walk(route: Vec3[]): Promise<boolean> {
    const { world } = this.#context
    const [from, goal] = [route[0], route[route.length - 1]]
    const walking: VisitState = { is: 'walking', goal, from, heading: world.pose()?.yaw ?? 0 }
    this.#state = walking
    // It rejects in a world whose first observer is no player.
    const result = await world.walkAlong(route, { signal: this.#lifetime.signal }).catch(() => 'blocked')
    if (this.#state !== walking) return !this.#hasEnded
    if (result === 'superseded') this.end()
    else if (result === 'blocked' || !hasSameView(world.position() ?? goal, this.#place.position)) return true
    else this.#state = { is: 'turning', secondsLeft: LONGEST_TURN }
    return false
  }

  /** The visitor can still look around. */
  readonly #lookFromPlace = (camera: Camera): void => {
    const { yaw, pitch } = this.#context.world.pose() ?? this.#place
    camera.position.fromArray(this.#place.position)
    camera.rotation.set(pitch, yaw, 0, 'YXZ')
  }
}
