import { distance, type Vec3, wrapAngle } from '../format/space.ts'
import { type IsWatched, RouteFollower } from './route-follower.ts'
import {
  type Agent,
  type AgentObject,
  type AgentOptions,
  checkPlace,
  checkSpeed,
  type GoToResult,
  type RouteOptions,
} from './types.ts'

/** How quickly its object turns to the way that it walks. */
const TURN_RESPONSE = 10
/** Metres a second, below which it keeps its direction. */
const LEAST_TURNING_SPEED = 0.2

const positionOf = ({ position: { x, y, z } }: AgentObject): Vec3 => [x, y, z]

export interface AgentOwner {
  isWatched: IsWatched
  /** Called before a trip begins. */
  onGoTo(): void
  onDispose(agent: MovingAgent): void
}

/** Keeps an app's object where its follower is. */
export class MovingAgent implements Agent {
  readonly follower: RouteFollower
  readonly radius: number | undefined
  readonly velocity: Vec3 = [0, 0, 0]
  readonly #object: AgentObject
  readonly #turns: boolean
  readonly #owner: AgentOwner
  #speed = 0
  /** Where it last put its object. */
  #shown: Vec3
  #isDisposed = false

  constructor(object: AgentObject, { speed = 1.4, radius, turn = true }: AgentOptions, owner: AgentOwner) {
    if (!object?.position) throw new Error('addAgent needs an object with a `position`.')
    if (radius !== undefined && !(radius > 0)) throw new Error(`addAgent needs a radius above 0, and got ${radius}.`)
    this.#shown = positionOf(object)
    checkPlace(this.#shown, 'addAgent')
    this.follower = new RouteFollower(this.#shown, owner.isWatched)
    this.speed = speed
    this.radius = radius
    this.#object = object
    this.#turns = turn
    this.#owner = owner
  }

  get speed(): number {
    return this.#speed
  }

  set speed(speed: number) {
    checkSpeed(speed ?? Number.NaN, 'An agent')
    this.#speed = speed
  }

  get isOnGround(): boolean {
    return this.follower.isOnGround
  }

  readonly goTo = async (to: Vec3, options: RouteOptions = {}): Promise<GoToResult> => {
    checkPlace(to, 'goTo')
    if (this.#isDisposed) return 'superseded'
    this.#owner.onGoTo()
    return this.follower.goTo(to, options)
  }

  readonly stop = (): void => this.follower.end('superseded')

  readonly place = (): Vec3 => (this.#wasMoved() ? positionOf(this.#object) : this.follower.place())

  readonly dispose = (): void => {
    this.#isDisposed = true
    this.stop()
    this.#owner.onDispose(this)
  }

  /** Goes to where the app has put its object. Returns whether that is somewhere else. */
  followObject(): boolean {
    if (!this.#wasMoved()) return false
    this.#shown = positionOf(this.#object)
    this.follower.restartFrom(this.#shown)
    return true
  }

  /** Puts its object at a place. */
  show(position: Vec3, seconds: number): void {
    const metres = distance(position, this.#shown)
    // A longer move is a path, or a landing from the graph.
    const perSecond = seconds > 0 && metres <= 2 * this.#speed * seconds ? 1 / seconds : 0
    for (let axis = 0; axis < 3; axis++) this.velocity[axis] = (position[axis] - this.#shown[axis]) * perSecond
    if (metres === 0) return
    this.#shown = position
    const { position: target, rotation } = this.#object
    target.x = position[0]
    target.y = position[1]
    target.z = position[2]
    if (!rotation || !this.#turns || metres * perSecond < LEAST_TURNING_SPEED) return
    const turn = wrapAngle(Math.atan2(this.velocity[0], this.velocity[2]) - rotation.y)
    rotation.y = wrapAngle(rotation.y + turn * Math.min(1, TURN_RESPONSE * seconds))
  }

  #wasMoved(): boolean {
    const { x, y, z } = this.#object.position
    return x !== this.#shown[0] || y !== this.#shown[1] || z !== this.#shown[2]
  }
}
