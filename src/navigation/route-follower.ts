import { distance, type Vec3 } from '../format/space.ts'
import type { Navmesh, Sector } from './navmesh.ts'
import { planRoute, type Route } from './route.ts'
import { Track } from './track.ts'
import type { GoToResult, RouteOptions } from './types.ts'
import type { Work } from './work.ts'

/** One call of `goTo`. */
interface Trip {
  to: Vec3
  options: RouteOptions
  resolve(result: GoToResult): void
  reject(error: unknown): void
}

/** A route that is being followed. That goes on until the route of a later trip has been planned. */
interface RouteProgress {
  route: Route
  /** The waypoints at the two ends of `track`. */
  first: number
  end: number
  track: Track
}

/** Whether a sector is near an observer. */
export type IsWatched = (sector: Sector) => boolean

/** A trip is given up after this many plans in a row whose ways were closed when they were refined. */
const MOST_FAILED_PLANS = 3

/** An agent's trips and routes. It follows a track on the ground where it could be seen, and the graph elsewhere. */
export class RouteFollower {
  position: Vec3
  /** Where its last trip arrived. */
  arrivedAt: Vec3 | null = null
  readonly #isWatched: IsWatched
  #trip: Trip | null = null
  #progress: RouteProgress | null = null
  #needsPlan = false
  #failedPlans = 0
  /** Metres that it could have walked while it was waiting for a track. It makes them up, if nobody is looking. */
  #metresOwed = 0
  /** Stands for the work that is under way. That is dropped if this changes. */
  #job: object | null = null

  constructor(position: Vec3, isWatched: IsWatched) {
    this.position = position
    this.#isWatched = isWatched
  }

  get goal(): Vec3 | null {
    return this.#trip?.to ?? null
  }

  get track(): Track | null {
    return this.#progress?.track ?? null
  }

  get isOnGround(): boolean {
    return !this.track || this.track.isOnGround || this.track.metres === 0
  }

  /** Its track ends at its goal. */
  get isOnLastTrack(): boolean {
    return this.#progress?.end === (this.#progress?.route.waypoints.length ?? 0) - 1
  }

  get needsWork(): boolean {
    return !this.#job && (this.#needsPlan || this.#mustLeaveGraph())
  }

  /** A place on the ground. */
  place(): Vec3 {
    if (!this.#progress || this.isOnGround) return [...this.position]
    const { route, first, end, track } = this.#progress
    return [...route.waypoints[track.share < 0.5 ? first : end].position]
  }

  /** What is left of its route. Past its track, that goes straight from one waypoint to the next. */
  pointsLeft(): Vec3[] {
    if (!this.#trip || !this.#progress) return []
    const { route, end, track } = this.#progress
    const later = route.waypoints.slice(end + 1).map(({ position }) => position)
    return [this.position, ...track.pointsLeft(), ...later].map((point) => [...point])
  }

  goTo(to: Vec3, options: RouteOptions): Promise<GoToResult> {
    this.#trip?.resolve('superseded')
    this.#failedPlans = 0
    this.#needsPlan = true
    this.arrivedAt = null
    return new Promise((resolve, reject) => {
      this.#trip = { to: [...to], options, resolve, reject }
    })
  }

  /** If it is on the graph, it is still to be put on the ground. */
  end(result: GoToResult): void {
    if (result === 'arrived') this.arrivedAt = this.goal
    this.#trip?.resolve(result)
    this.#trip = null
    this.#needsPlan = false
    this.#metresOwed = 0
    this.#job = null
    if (this.isOnGround) this.#progress = null
  }

  fail(error: unknown): void {
    this.#trip?.reject(error)
    this.restartFrom(this.place())
    this.end('unreachable')
  }

  /** Forgets its route, and plans again. */
  restartFrom(position: Vec3): void {
    this.position = position
    this.#progress = null
    this.#job = null
    this.#needsPlan = this.#trip !== null
  }

  onChange(changed: readonly Sector[]): void {
    const progress = this.#progress
    if (this.#trip && (this.#job || progress?.route.isAffectedBy(changed, progress.first))) this.#needsPlan = true
  }

  /** Goes on along its track, with nothing in its way. */
  advance(metres: number, isSeen: boolean): void {
    if (!this.#trip) return
    this.#metresOwed += metres
    while (this.#progress && !this.#job && !this.#mustLeaveGraph()) {
      const { track } = this.#progress
      const step = Math.min(this.#metresOwed, track.length - track.metres)
      track.metres += step
      this.#metresOwed -= step
      this.position = track.position()
      if (!track.hasEnded || !this.takeNextTrack()) break
    }
    if (isSeen) this.#metresOwed = 0
  }

  /** Call when a crowd no longer steers it. It may be beside its track. */
  rejoinTrack(): void {
    if (this.#progress) this.#progress.track = this.#progress.track.restFrom(this.position)
  }

  /** Call at the end of its track. Returns whether it has another. */
  takeNextTrack(): boolean {
    const progress = this.#progress
    if (!progress || this.#needsPlan || this.#job) return false
    const { waypoints } = progress.route
    const first = waypoints[progress.end + 1]?.path ? progress.end + 1 : progress.end
    if (first !== progress.end) this.position = waypoints[first].position
    if (first === waypoints.length - 1) {
      this.#progress = null
      this.end('arrived')
      return false
    }
    this.#progress = { ...progress, ...stepOnGraph(progress.route, first) }
    return true
  }

  /** Does what `needsWork` says that it needs. */
  *work(navmesh: Navmesh): Work {
    const job = {}
    this.#job = job
    try {
      const landed = yield* this.#onGround()
      if (this.#job !== job) return
      this.#progress = this.#trip && landed.progress
      this.position = landed.position
      if (!this.#trip || (!this.#needsPlan && landed.progress)) return
      const trip = this.#trip
      this.#needsPlan = false
      const progress = yield* this.#plan(navmesh, trip)
      if (this.#job === job) this.#begin(trip, progress)
    } finally {
      if (this.#job === job) this.#job = null
    }
  }

  #mustLeaveGraph(): boolean {
    if (!this.#progress || this.#progress.track.isOnGround) return false
    return !this.#trip || this.#isWatched(this.#progress.route.waypoints[this.#progress.end].sector)
  }

  /** Puts the way itself in place of a straight line that stands for it, and finds the same share of that. */
  *#onGround(): Work<{ position: Vec3; progress: RouteProgress | null }> {
    const progress = this.#progress
    if (!progress || progress.track.isOnGround) return { position: this.position, progress }
    const { route, first, end, track: line } = progress
    const leg = yield* route.legFrom(first, line.metres === 0 ? undefined : end)
    if (!leg) return { position: route.waypoints[first].position, progress: null }
    const track = new Track(leg.points)
    if (line.metres > 0) track.metres = track.length * line.share
    return { position: track.position(), progress: { ...progress, end: leg.end, track } }
  }

  *#plan(navmesh: Navmesh, trip: Trip): Work<RouteProgress | 'closed' | null> {
    const route = yield* planRoute(navmesh, this.position, trip.to, trip.options)
    if (!route) return null
    if (!this.#isWatched(route.waypoints[0].sector)) return { route, ...stepOnGraph(route, 0) }
    const leg = yield* route.legFrom(0)
    return leg ? { route, first: 0, end: leg.end, track: new Track(leg.points) } : 'closed'
  }

  #begin(trip: Trip, planned: RouteProgress | 'closed' | null): void {
    this.#progress = planned === 'closed' ? null : planned
    if (planned === 'closed' && ++this.#failedPlans < MOST_FAILED_PLANS) this.#needsPlan = true
    else if (!this.#progress && trip === this.#trip && !this.#needsPlan) this.end('unreachable')
  }
}

/** The straight line from a waypoint to the next. */
function stepOnGraph({ waypoints }: Route, first: number): Pick<RouteProgress, 'first' | 'end' | 'track'> {
  const [from, to] = [waypoints[first], waypoints[first + 1]]
  const length = Math.max(to.metres - from.metres, distance(from.position, to.position))
  return { first, end: first + 1, track: new Track([from.position, to.position], length) }
}
