import { type Box, distance, type Vec3 } from '../../format/space.ts'
import type { Steering } from './mode.ts'
import { moveTowards } from './moves.ts'
import { isOverScene, runsOverScene } from './scene-floors.ts'

/** Resolves with the points of a way over the map, or with null if there is none. */
export type FindBotRoute = (from: Vec3, to: Vec3) => Promise<Vec3[] | null>

interface RouteRequest {
  from: Vec3
  to: Vec3
  /** For which it has been waited. */
  seconds: number
  /** Undefined until it has come. */
  answer?: Vec3[] | null | 'failed'
}

/** Seconds between two requests: at least, for a goal that has hardly moved, and after a failure. */
const SECONDS_BETWEEN = { least: 0.2, usual: 2, afterFailure: 10 }
/** A bot waits so long for a route, and then goes straight. */
const MOST_SECONDS_WAITED = 2
/** A route is asked for from where the bot will be when it comes, but from no more than this many seconds ahead. */
const MOST_SECONDS_AHEAD = 0.5
/** A goal needs a new route once it has moved by this many metres, and by this share of its distance. */
const GOAL_DRIFT = { metres: 0.5, share: 0.2 }
/** From the end of a route, a bot goes straight to a goal that has moved, if that is within this many metres. */
const LAST_METRES = 2
/** The navmesh's heights may be out by this many metres. */
const HEIGHT_ERROR = 0.3
const SAME_PLACE = 1e-6

const distanceAcross = (a: Vec3, b: Vec3): number => Math.hypot(a[0] - b[0], a[2] - b[2])
const isSamePlace = (a: Vec3 | null, b: Vec3): boolean => a !== null && distance(a, b) < SAME_PLACE

function hasTurns(route: readonly Vec3[]): boolean {
  const length = route.slice(1).reduce((sum, point, i) => sum + distanceAcross(route[i], point), 0)
  return length > distanceAcross(route[0], route[route.length - 1]) + 0.01
}

/** Goes `metres` along some points. Returns where that ends, how many points were reached, and the metres left over. */
function goAlong(from: Vec3, points: readonly Vec3[], metres: number): { at: Vec3; reached: number; spare: number } {
  let [at, spare] = [from, metres]
  for (const [reached, point] of points.entries()) {
    if (distance(at, point) > spare) return { at: moveTowards(at, point, spare), reached, spare: 0 }
    spare -= distance(at, point)
    at = point
  }
  return { at, reached: points.length, spare }
}

/** Takes one bot where its mode steers it: along a route if there is one, and otherwise straight. */
export class BotWalker {
  readonly #findRoute: FindBotRoute
  readonly #solids: readonly Box[]
  /** Where its last step ended. If the bot is elsewhere, something else has moved it. */
  #position: Vec3 | null = null
  /** What is left of its route. */
  #points: Vec3[] = []
  /** The height of the ground at its route's end. Null if that route was cut short. */
  #groundHeight: number | null = null
  #hasNoRoute = false
  /** The goal of the last request. */
  #goal: Vec3 | null = null
  #request: RouteRequest | null = null
  #secondsSinceRequest = Infinity
  #secondsAhead = 0
  /** The goal off the ground that it has touched, for as long as it stays under it. */
  #touched: Vec3 | null = null

  /** `solids` are the bounds of what is solid in the mode's scene. */
  constructor(findRoute: FindBotRoute, solids: readonly Box[]) {
    this.#findRoute = findRoute
    this.#solids = solids
  }

  /** Returns where the bot is after `seconds`. */
  step(from: Vec3, { to, speed }: Steering, seconds: number): Vec3 {
    if (!isSamePlace(this.#position, from)) this.#forgetRoute()
    this.#secondsSinceRequest += seconds
    if (this.#request) this.#awaitAnswer(this.#request, from, to, seconds)
    if (this.#needsRoute(from, to)) this.#ask(from, to, speed)
    const metres = speed * seconds
    this.#position = this.#hasNoRoute ? moveTowards(from, to, metres) : this.#walk(from, to, metres)
    return this.#position
  }

  #forgetRoute(): void {
    this.#points = []
    this.#groundHeight = null
    this.#hasNoRoute = false
    this.#goal = null
    this.#request = null
  }

  #needsRoute(from: Vec3, to: Vec3): boolean {
    if (this.#request || this.#secondsSinceRequest < SECONDS_BETWEEN.least || isSamePlace(from, to)) return false
    if (!this.#goal) return true
    const drift = distance(this.#goal, to)
    if (drift > Math.max(GOAL_DRIFT.metres, GOAL_DRIFT.share * distance(from, to))) return true
    const isAtEnd = !this.#hasNoRoute && this.#points.length === 0
    if (isAtEnd) return drift > SAME_PLACE
    // A door may have opened or shut, or the bot may have come onto the navmesh.
    return this.#secondsSinceRequest >= SECONDS_BETWEEN.usual
  }

  /** Until the answer comes, the bot walks on to the place where the new route will begin. */
  #ask(position: Vec3, to: Vec3, speed: number): void {
    const { at: from, reached } = goAlong(position, this.#points, speed * this.#secondsAhead)
    if (reached < this.#points.length) {
      this.#points = [...this.#points.slice(0, reached), from]
      this.#groundHeight = null
    }
    this.#goal = [...to]
    this.#secondsSinceRequest = 0
    if (runsOverScene(this.#solids, position, to)) {
      this.#goStraight()
      return
    }
    const request: RouteRequest = { from, to: this.#goal, seconds: 0 }
    this.#request = request
    this.#findRoute([...from], [...to]).then(
      (route) => (request.answer = route),
      () => (request.answer = 'failed'),
    )
  }

  #goStraight(): void {
    this.#points = []
    this.#hasNoRoute = true
  }

  #awaitAnswer(request: RouteRequest, position: Vec3, to: Vec3, seconds: number): void {
    const { answer, from } = request
    request.seconds += seconds
    if (answer === undefined) {
      if (request.seconds > MOST_SECONDS_WAITED) this.#goStraight()
      return
    }
    this.#request = null
    this.#secondsAhead = Math.min(MOST_SECONDS_AHEAD, 2 * request.seconds)
    if (answer === 'failed') this.#secondsSinceRequest = -SECONDS_BETWEEN.afterFailure
    if (answer === 'failed' || !answer || this.#isOnScene(from, answer[0][1])) this.#goStraight()
    else if (this.#hasNoRoute && distance(position, from) > LAST_METRES) this.#goal = null
    else this.#takeRoute(answer, request, position, to)
  }

  #takeRoute(route: Vec3[], request: RouteRequest, position: Vec3, to: Vec3): void {
    const groundHeight = route[route.length - 1][1]
    // The way up onto the mode's scene is not known, so the last stretch leads straight there.
    let points = this.#isOnScene(request.to, groundHeight) ? route.with(-1, request.to) : route
    // A bot that is past the route's start does not turn back for points that it has no need of.
    if (this.#points.length === 0 && !hasTurns(route)) {
      points = points.filter((point) => distanceAcross(point, to) < distanceAcross(position, to) - SAME_PLACE)
    }
    this.#points = [...this.#points, ...points]
    this.#groundHeight = groundHeight
    this.#hasNoRoute = false
  }

  /** Whether a place is on the mode's scene, rather than on the map's ground or in the air. */
  #isOnScene(place: Vec3, groundHeight: number): boolean {
    return Math.abs(place[1] - groundHeight) > HEIGHT_ERROR && isOverScene(this.#solids, place)
  }

  #walk(from: Vec3, to: Vec3, metres: number): Vec3 {
    const { at, reached, spare } = goAlong(from, this.#points, metres)
    this.#points.splice(0, reached)
    const isRouteToGoal = !this.#request && isSamePlace(this.#goal, to)
    const mayFinish = spare > 0 && (isRouteToGoal || distanceAcross(at, to) <= LAST_METRES)
    if (!mayFinish || this.#groundHeight === null) return at
    const end = moveTowards(at, this.#lastTarget(from, to, this.#groundHeight), spare)
    if (isSamePlace(end, to)) this.#touched = end
    return end
  }

  /**
   * A mode may wait for a bot to be at its goal, so the bot ends there exactly. If that is off the ground, the bot first
   * comes to stand under it, then touches it once, and goes back down.
   */
  #lastTarget(from: Vec3, to: Vec3, groundHeight: number): Vec3 {
    if (Math.abs(to[1] - groundHeight) <= HEIGHT_ERROR || this.#isOnScene(to, groundHeight)) return to
    const isUnder = distanceAcross(from, to) < SAME_PLACE
    if (!isUnder) this.#touched = null
    return isUnder && !isSamePlace(this.#touched, to) ? to : [to[0], groundHeight, to[2]]
  }
}
