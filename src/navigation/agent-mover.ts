import { keyOf, sectorOfTile, tileAt } from '../format/navmesh.ts'
import { distance, grow, pointBox, type Vec3 } from '../format/space.ts'
import type { MovingAgent } from './agent.ts'
import { Crowd } from './crowd.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import type { Work } from './work.ts'

/** Metres from an observer: to which tiles are kept, within which an agent joins its crowd, and past which it leaves. */
const NEAR = { tiles: 96, join: 40, leave: 48 }
/** An observer's tiles are chosen again when it has moved this many metres. */
const TILES_LAG = 16
const PLANS_AT_ONCE = 4
const PRIORITY = { near: 1, far: 2 }
/** Joining takes a search for the ground. */
const JOINS_A_FRAME = 16

/** Moves agents over one navmesh, and keeps the tiles around the observers. */
export class AgentMover {
  readonly #navmesh: Navmesh
  /** By the keys of their places. */
  #watched = new Map<string, Sector>()
  #watchedFrom: readonly Vec3[] = []
  #isLoading = false
  /** By the observers' order. */
  readonly #crowds: (Crowd | undefined)[] = []
  readonly #crowdOf = new Map<MovingAgent, Crowd>()
  /** Where each agent that has no ground under it was when that was found. */
  readonly #offGround = new WeakMap<MovingAgent, Vec3>()
  readonly #working = new Set<MovingAgent>()
  /** Those that needed work in the last frame. */
  #waiting: Record<'near' | 'far', MovingAgent[]> = { near: [], far: [] }
  #joinsLeft = 0

  constructor(navmesh: Navmesh) {
    this.#navmesh = navmesh
  }

  get isLoading(): boolean {
    return this.#isLoading
  }

  /** The sectors near the observers. Their tiles are loaded. It is the same map until they change. */
  get watched(): ReadonlyMap<string, Sector> {
    return this.#watched
  }

  update(agents: ReadonlySet<MovingAgent>, observers: readonly Vec3[], seconds: number): void {
    this.#followObservers(observers)
    this.#joinsLeft = JOINS_A_FRAME
    this.#waiting = { near: [], far: [] }
    for (const agent of agents) {
      const { follower } = agent
      if (agent.followObject()) this.leaveCrowd(agent)
      const metres = this.#sortIntoCrowd(agent, observers)
      if (!this.#crowdOf.has(agent)) {
        follower.advance(agent.speed * seconds, metres < NEAR.tiles)
        agent.show(follower.position, seconds)
      }
      if (follower.needsWork && !this.#working.has(agent))
        this.#waiting[metres < NEAR.tiles ? 'near' : 'far'].push(agent)
    }
    for (const [i, observer] of observers.entries()) this.#crowds[i]?.update(seconds, observer)
    for (let i = 0; i < PLANS_AT_ONCE; i++) this.#startWork()
  }

  leaveCrowd(agent: MovingAgent): void {
    this.#crowdOf.get(agent)?.remove(agent)
    this.#crowdOf.delete(agent)
  }

  /** Takes the next agent as soon as one is done, so a frame's spare time is not left unused. */
  #startWork(): void {
    const waiting = this.#waiting
    if (this.#working.size >= PLANS_AT_ONCE) return
    const priority = waiting.near.length > 0 ? PRIORITY.near : PRIORITY.far
    const agent = waiting.near.shift() ?? waiting.far.shift()
    if (!agent) return
    const { runner } = this.#navmesh
    this.#working.add(agent)
    runner
      .run(agent.follower.work(this.#navmesh), priority)
      .catch((error: unknown) => runner.isDisposed || agent.follower.fail(error))
      .finally(() => {
        this.#working.delete(agent)
        if (!runner.isDisposed) this.#startWork()
      })
  }

  /** Returns the metres to the nearest observer. */
  #sortIntoCrowd(agent: MovingAgent, observers: readonly Vec3[]): number {
    const { position, track } = agent.follower
    const isOnGround = track?.isOnGround ?? true
    const crowd = this.#crowdOf.get(agent)
    const own = crowd && observers[this.#crowds.indexOf(crowd)]
    if (own && isOnGround && distance(position, own) < NEAR.leave) return distance(position, own)
    if (crowd) this.leaveCrowd(agent)
    let least = Infinity
    for (let i = 0; i < observers.length; i++) {
      least = Math.min(least, distance(position, observers[i]))
      if (least >= NEAR.join) continue
      if (isOnGround) this.#join(agent, i)
      break
    }
    return least
  }

  #join(agent: MovingAgent, observer: number): void {
    const { position } = agent.follower
    if (this.#joinsLeft === 0 || this.#offGround.get(agent) === position) return
    const { index } = this.#navmesh
    const surface = this.#watched.get(keyOf(sectorOfTile(tileAt(position, index.tileSize))))?.tiles?.surface
    if (!surface) return
    let crowd = this.#crowds[observer]
    if (!crowd || (crowd.surface !== surface && crowd.agents.length === 0)) crowd = new Crowd(surface, index.agent)
    this.#crowds[observer] = crowd
    this.#joinsLeft--
    if (crowd.surface === surface && crowd.add(agent)) this.#crowdOf.set(agent, crowd)
    else this.#offGround.set(agent, position)
  }

  #followObservers(observers: readonly Vec3[]): void {
    const last = this.#watchedFrom
    const haveMoved = observers.length !== last.length || observers.some((at, i) => distance(at, last[i]) > TILES_LAG)
    if (this.#isLoading || !haveMoved) return
    this.#isLoading = true
    this.#watchedFrom = observers.map((observer) => [...observer])
    this.#navmesh.runner
      .run(this.#watch(this.#watchedFrom), PRIORITY.near)
      // Whoever reads the files reports the failure. It is tried again when an observer has moved on.
      .catch(() => {})
      .finally(() => {
        this.#isLoading = false
      })
  }

  *#watch(observers: readonly Vec3[]): Work {
    const watched = new Map<string, Sector>()
    for (const observer of observers) {
      for (const sector of yield* this.#navmesh.sectorsIn(grow(pointBox(observer), NEAR.tiles))) {
        watched.set(keyOf(sector.place), sector)
      }
    }
    if (watched.size === this.#watched.size && [...watched.keys()].every((key) => this.#watched.has(key))) return
    yield* this.#navmesh.hold([...watched.values()])
    this.#navmesh.release([...this.#watched.values()])
    this.#watched = watched
  }
}
