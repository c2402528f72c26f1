import { keyOf } from '../format/navmesh.ts'
import { centreOf, type Vec3 } from '../format/space.ts'
import { MovingAgent } from './agent.ts'
import { AgentMover } from './agent-mover.ts'
import { polygonsOf } from './drawn-polygons.ts'
import { nearestFreeGround } from './free-ground.ts'
import { Navmesh, type NavmeshSource, type Sector } from './navmesh.ts'
import { withGroundNear } from './places.ts'
import { planRoute } from './route.ts'
import {
  type Agent,
  type AgentObject,
  type AgentOptions,
  checkPlace,
  type NavmeshPolygon,
  type RouteOptions,
  type Routes,
} from './types.ts'
import { type Work, WorkRunner } from './work.ts'

/** The beginning of a route, for someone who moves by themselves. */
export interface FirstLeg {
  points: Vec3[]
  /** What follows: nothing, more of the route, or a path whose exit has this middle. */
  next: 'goal' | 'more' | { exit: Vec3 }
  /** Calls the listener when a door or a layer may have changed the route. Returns the cancel. */
  onStale(listener: () => void): () => void
}

/** One navmesh, from when it is asked for until another takes its place. */
interface Opened {
  runner: WorkRunner
  source: NavmeshSource | Error
  /** Null until it is first needed, and after it has failed. */
  loading: Promise<Navmesh> | null
  loaded: { navmesh: Navmesh; mover: AgentMover } | null
  hasFailed: boolean
}

/** Null means that all may have changed. */
type SectorListener = (changed: readonly Sector[] | null) => void

/** Routes and agents over a baked navmesh. It needs no page, no three and no physics. */
export class Navigator implements Routes {
  readonly #isSliced: boolean
  readonly #agents = new Set<MovingAgent>()
  readonly #listeners = new Set<SectorListener>()
  /** Null while there is no navmesh yet. */
  #opened: Opened | null = null
  #isClosed = false
  #changes = 0
  #listed: { watched: unknown; changes: number; polygons: NavmeshPolygon[] } | null = null
  /** Called before a route is planned, so that its owner can look at the doors first. */
  beforePlan: () => void = () => {}

  /** With `isSliced`, all work is done in slices of a millisecond after each `update`. */
  constructor({ isSliced = false } = {}) {
    this.#isSliced = isSliced
  }

  /** It is fetching a file, or planning. */
  get isWorking(): boolean {
    return this.isLoading || this.#opened?.runner.isIdle === false
  }

  /** It has work that only more updates can finish. */
  get isBusy(): boolean {
    return this.isWorking || [...this.#agents].some(({ follower }) => follower.goal)
  }

  /** The tiles around the observers are on their way. */
  get isLoading(): boolean {
    const opened = this.#opened
    return opened?.loaded ? opened.loaded.mover.isLoading : Boolean(opened?.loading)
  }

  /** The sectors around the observers. It is the same map until they change. */
  get watched(): AgentMover['watched'] | undefined {
    return this.#opened?.loaded?.mover.watched
  }

  /** Those of the sectors around the observers. It is the same list until they change. */
  polygons(): readonly NavmeshPolygon[] {
    this.updateSwitches()
    const { watched } = this
    if (!this.#listed || this.#listed.watched !== watched || this.#listed.changes !== this.#changes) {
      const polygons = [...(watched?.values() ?? [])].flatMap(({ tiles }) => (tiles ? polygonsOf(tiles) : []))
      this.#listed = { watched, changes: this.#changes, polygons }
    }
    return this.#listed.polygons
  }

  /** What is left of the route of each agent that is under way. */
  agentRoutes(): Vec3[][] {
    return [...this.#agents].map(({ follower }) => follower.pointsLeft()).filter((points) => points.length > 0)
  }

  /**
   * Takes a navmesh in place of the last, and has all that is under way plan again. With null, calls wait for one.
   * With an error, they reject.
   */
  open(source: NavmeshSource | Error | null): void {
    this.#opened?.runner.dispose()
    this.#isClosed = false
    this.#listed = null
    this.#opened = source && {
      ...{ runner: new WorkRunner(this.#isSliced), source },
      ...{ loading: null, loaded: null, hasFailed: false },
    }
    for (const { follower } of this.#agents) follower.restartFrom(follower.place())
    this.#tell(null)
  }

  /** Ends all trips, and frees the navmesh. Until it is opened again, it finds no route. */
  close(): void {
    for (const agent of this.#agents) agent.stop()
    this.open(null)
    this.#isClosed = true
  }

  /** Asks the source again which objects are in place. */
  updateSwitches(): void {
    const changed = this.#opened?.loaded?.navmesh.updateSwitches() ?? []
    if (changed.length === 0) return
    for (const { follower } of this.#agents) follower.onChange(changed)
    this.#tell(changed)
  }

  /** Moves the agents. Those near an observer follow the ground and avoid each other, and it. */
  update(seconds: number, observers: readonly Vec3[] = [], isInHeadset = false): void {
    const opened = this.#opened
    if (!opened) return
    opened.runner.frame(seconds, isInHeadset)
    if (opened.loaded) return void opened.loaded.mover.update(this.#agents, observers, seconds)
    const followers = [...this.#agents].map(({ follower }) => follower).filter(({ goal }) => goal)
    if (opened.loading || (followers.length === 0 && (opened.hasFailed || observers.length === 0))) return
    this.#load(opened).catch((error: unknown) => {
      if (opened === this.#opened) for (const { follower } of this.#agents) follower.fail(error)
    })
  }

  readonly findRoute = async (from: Vec3, to: Vec3, options?: RouteOptions): Promise<Vec3[] | null> => {
    for (const place of [from, to]) checkPlace(place, 'findRoute')
    return this.ask(function* (navmesh) {
      const route = yield* planRoute(navmesh, from, to, options)
      return route && (yield* route.points())
    })
  }

  findFirstLeg(from: Vec3, to: Vec3, options?: RouteOptions): Promise<FirstLeg | null> {
    const listen = (listener: SectorListener): (() => void) => this.#listen(listener)
    return this.ask(function* (navmesh): Work<FirstLeg | null> {
      const route = yield* planRoute(navmesh, from, to, options)
      const leg = route && (yield* route.legFrom(0))
      if (!route || !leg) return null
      const next = route.waypoints.at(leg.end + 1)
      return {
        points: leg.points,
        next: next?.path ? { exit: centreOf(next.path.exit) } : next ? 'more' : 'goal',
        onStale: (listener) => listen((changed) => (!changed || route.isAffectedBy(changed, 0)) && listener()),
      }
    })
  }

  readonly nearestGround = async (place: Vec3): Promise<Vec3 | null> => {
    checkPlace(place, 'nearestGround')
    return this.ask((navmesh) =>
      // biome-ignore lint/correctness/useYield: it has nothing to wait for
      withGroundNear(navmesh, place, function* ([nearest]) {
        return nearest?.position ?? null
      }),
    )
  }

  readonly nearestFreeGround: Routes['nearestFreeGround'] = async (place, { minArea } = {}) => {
    checkPlace(place, 'nearestFreeGround')
    if (minArea !== undefined && !(minArea >= 0))
      throw new Error(`nearestFreeGround needs a minArea of 0 or more, and got ${minArea}.`)
    return this.ask((navmesh) => nearestFreeGround(navmesh, place, minArea))
  }

  readonly addAgent = (object: AgentObject, options: AgentOptions = {}): Agent => {
    const agent = new MovingAgent(object, options, {
      isWatched: ({ place }) => this.watched?.has(keyOf(place)) ?? false,
      onGoTo: () => this.beforePlan(),
      onDispose: () => {
        this.#agents.delete(agent)
        this.#opened?.loaded?.mover.leaveCrowd(agent)
      },
    })
    this.#agents.add(agent)
    return agent
  }

  /** Runs a query. It is run again if the navmesh is replaced meanwhile, or if a door may be why it found nothing. */
  async ask<Result>(query: (navmesh: Navmesh) => Work<Result | null>): Promise<Result | null> {
    while (!this.#isClosed) {
      const opened = this.#opened
      if (!opened) {
        await this.#nextChange()
        continue
      }
      try {
        const navmesh = await this.#load(opened)
        this.beforePlan()
        const changes = this.#changes
        const result = await opened.runner.run(query(navmesh))
        if (result !== null || changes === this.#changes) return result
      } catch (error) {
        if (opened === this.#opened) throw error
      }
    }
    return null
  }

  #load(opened: Opened): Promise<Navmesh> {
    async function load({ source, runner }: Opened): Promise<Navmesh> {
      if (source instanceof Error) throw source
      const navmesh = await Navmesh.open(source, runner)
      opened.loaded = { navmesh, mover: new AgentMover(navmesh) }
      return navmesh
    }
    opened.loading ??= load(opened).catch((error: unknown) => {
      opened.loading = null
      opened.hasFailed = true
      throw error
    })
    return opened.loading
  }

  #listen(listener: SectorListener): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.#listen(() => {
        cancel()
        resolve()
      })
    })
  }

  #tell(changed: readonly Sector[] | null): void {
    this.#changes++
    for (const listener of [...this.#listeners]) listener(changed)
  }
}
