import type { FirstLeg, GoToResult, Navigator } from '../../navigation/index.ts'
import type { GoToOptions, PlayerInput, RouteWalkResult, Vec3, WorldApi } from '../../world/api/index.ts'

/** A walk is given up once it has been blocked so often in one place, or so often in all. */
const MOST_SETBACKS = { inOnePlace: 4, inAll: 24 }
/** Metres. */
const SAME_PLACE = 3
const SAME_STOREY = 1.2
/** A blocked player steps aside by this many metres, to each side in turn, and farther each time. */
const SIDESTEP = 0.5

const distance = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])

export const isAnyInput = ({ right, forward, up, jump, turn, tilt, zoom }: Readonly<PlayerInput>): boolean =>
  Boolean(right || forward || up || jump || turn || tilt || zoom)

/** One `goTo` of the player's. It walks a leg at a time, and plans again from wherever that has ended. */
export class PlayerTrip {
  readonly result: Promise<GoToResult>
  readonly #world: WorldApi
  readonly #navigator: Navigator
  readonly #to: Vec3
  readonly #options: GoToOptions
  readonly #abort = new AbortController()
  readonly #setbacks: Vec3[] = []
  /** Of the leg that is being walked. */
  #points: readonly Vec3[] = []
  #onFrame: (() => void) | null = null

  constructor(world: WorldApi, navigator: Navigator, to: Vec3, options: GoToOptions) {
    this.#world = world
    this.#navigator = navigator
    this.#to = [...to]
    this.#options = options
    const cancelled = new Promise<GoToResult>((resolve) =>
      this.#abort.signal.addEventListener('abort', () => resolve('superseded')),
    )
    options.signal?.addEventListener('abort', () => this.cancel(), { signal: this.#abort.signal })
    if (options.signal?.aborted) this.cancel()
    this.result = Promise.race([cancelled, this.#run()])
  }

  cancel(): void {
    this.#abort.abort()
  }

  /** What is left of the leg that is being walked. */
  pointsLeft(): Vec3[] {
    const here = this.#world.position()
    if (!here || this.#points.length < 2) return []
    const [, next] = segmentNearest(this.#points, here)
    return [here, ...this.#points.slice(this.#points.indexOf(next))].map((point) => [...point])
  }

  /** Call in each frame. */
  update(): void {
    this.#onFrame?.()
  }

  async #run(): Promise<GoToResult> {
    // It fails at once in a world with no player.
    await this.#world.walkAlong([])
    while (!this.#abort.signal.aborted) {
      const from = await this.#whenStanding()
      const leg = await this.#navigator.findFirstLeg(from, this.#to, this.#options)
      const now = this.#world.position() ?? from
      // It was still falling, or a travel has begun meanwhile.
      if (this.#world.isTravelling() || distance(now, from) > 1) continue
      if (!leg) return 'unreachable'
      const result = await this.#walk(leg)
      if (result === 'superseded') return result
      if (result === 'arrived' && leg.next === 'goal') return this.#enterExitAtGoal()
      if (result === 'blocked' && !(await this.#getPast(leg))) return 'unreachable'
    }
    return 'superseded'
  }

  async #whenStanding(): Promise<Vec3> {
    for (;;) {
      const position = this.#world.isTravelling() ? null : this.#world.position()
      if (position) return position
      await new Promise<void>((resume) => {
        this.#onFrame = resume
      })
    }
  }

  async #walk({ points, next, onStale }: FirstLeg): Promise<RouteWalkResult | 'stale'> {
    const { signal: cancelled } = this.#abort
    const walk = new AbortController()
    const stop = (): void => walk.abort()
    const stopListening = onStale(stop)
    cancelled.addEventListener('abort', stop)
    if (cancelled.aborted) stop()
    const route = typeof next === 'object' ? [...points, next.exit] : points
    this.#points = route
    const result = await this.#world.walkAlong(route, { ...this.#options, signal: walk.signal })
    this.#points = []
    stopListening()
    cancelled.removeEventListener('abort', stop)
    if (walk.signal.aborted) return cancelled.aborted ? 'superseded' : 'stale'
    if (result !== 'arrived' || this.#world.isTravelling()) return result
    const [end, now] = [points[points.length - 1], this.#world.position() as Vec3]
    // A walk knows no heights, so it may have ended below its goal. One that stands in an exit has not taken it.
    const hasFailed =
      typeof next === 'object' ? distance(now, end) < SAME_PLACE : Math.abs(now[1] - end[1]) > SAME_STOREY
    return hasFailed ? 'blocked' : 'arrived'
  }

  /** Steps aside from what the navmesh does not know of, such as a crate. Returns false if that has been tried enough. */
  async #getPast({ points }: FirstLeg): Promise<boolean> {
    const here = this.#world.position() as Vec3
    const tries = this.#setbacks.filter((earlier) => distance(earlier, here) < SAME_PLACE).length
    if (tries >= MOST_SETBACKS.inOnePlace || this.#setbacks.push(here) > MOST_SETBACKS.inAll) return false
    const [from, to] = segmentNearest(points, here)
    const length = Math.hypot(to[0] - from[0], to[2] - from[2])
    if (length === 0 || this.#world.isTravelling()) return true
    const metres = SIDESTEP * (1 + Math.floor(tries / 2)) * (tries % 2 === 0 ? 1 : -2)
    const [x, z] = [(to[2] - from[2]) / length, (from[0] - to[0]) / length]
    const aside = await this.#navigator.findFirstLeg(here, [here[0] + x * metres, here[1], here[2] + z * metres])
    const isShort = aside?.points.every((point) => distance(point, here) < SAME_PLACE)
    if (aside && isShort && (await this.#walk({ ...aside, next: 'goal' })) === 'superseded') this.cancel()
    return true
  }

  /** No route leads into an exit, but a goal that is in one is meant to be entered. */
  async #enterExitAtGoal(): Promise<GoToResult> {
    const exits = this.#world.zones.known().flatMap((zone) => zone.exits)
    if (!exits.some(({ volume }) => volume.touches(this.#to))) return 'arrived'
    const route = [this.#world.position() as Vec3, this.#to]
    const result = await this.#world.walkAlong(route, { ...this.#options, signal: this.#abort.signal })
    return result === 'superseded' ? result : 'arrived'
  }
}

/** The two points of a route between which a place lies. */
function segmentNearest(points: readonly Vec3[], place: Vec3): [Vec3, Vec3] {
  const segments = points.slice(1).map((to, i): [Vec3, Vec3] => [points[i], to])
  const detourOf = ([from, to]: [Vec3, Vec3]): number =>
    distance(from, place) + distance(place, to) - distance(from, to)
  return segments.reduce((best, each) => (detourOf(each) < detourOf(best) ? each : best))
}
