import type { Collider } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { type Engine, toRapier } from './engine.ts'

/** From farther than this many metres, a body would have to come within a moment to meet the character unwatched. */
const LEAST_REACH = 6
/** A query that goes farther is asked anew each time. */
const MOST_REACH = 32
/** While only zones' colliders are near, and nothing moves, Rapier is asked for newcomers this often. */
const QUIET_SECONDS = 0.06

const isSameSet = (a: readonly Collider[], b: readonly Collider[]): boolean =>
  a.length === b.length && a.every((each, i) => each === b[i] || b.includes(each))

/**
 * What is solid around a character. While that stays the same, so do the answers to its queries. Rapier tells nobody what
 * an app does to its own colliders, so with one of those near, every frame counts as a change.
 */
export class Surroundings {
  colliders: Collider[] = []
  readonly #engine: Engine
  readonly #own: Collider
  readonly #centre = new Vector3()
  #reach = 0
  /** What the queries since the last `update` would have needed. */
  #wantedReach = LEAST_REACH
  #secondsToNextLook = 0
  #engineVersion = 0
  #version = 0

  constructor(engine: Engine, own: Collider) {
    this.#engine = engine
    this.#own = own
  }

  /** Call once a frame, after all has moved. Returns whether `colliders` has been looked up again. */
  update(centre: Vector3, seconds: number): boolean {
    const { version } = this.#engine
    const hasChanged = version !== this.#engineVersion || this.#hasMoverMoved(centre)
    const isSameBox = centre.equals(this.#centre) && this.#wantedReach === this.#reach
    this.#engineVersion = version
    this.#centre.copy(centre)
    this.#reach = this.#wantedReach
    this.#wantedReach = LEAST_REACH
    this.#secondsToNextLook -= seconds
    if (!hasChanged && isSameBox && this.#secondsToNextLook > 0) return false
    const before = this.colliders
    this.colliders = this.#look()
    const isQuiet = !hasChanged && isSameSet(this.colliders, before) && !this.colliders.some(this.#isOfApp)
    if (!isQuiet) this.#version++
    this.#secondsToNextLook = isQuiet ? QUIET_SECONDS : 0
    return true
  }

  /** Says that the character itself has changed. */
  invalidate(): void {
    this.#version++
  }

  /** A number that stays the same for as long as all within `radius` of a point does. */
  versionAround(point: Vector3, radius: number): number {
    const reach = point.distanceTo(this.#centre) + radius
    if (reach <= MOST_REACH) this.#wantedReach = Math.max(this.#wantedReach, Math.ceil(reach))
    // It equals no other number, nor itself.
    return reach <= this.#reach ? this.#version : Number.NaN
  }

  #look(): Collider[] {
    const found: Collider[] = []
    const halfSize = new Vector3().setScalar(this.#reach)
    this.#engine.world.collidersWithAabbIntersectingAabb(toRapier(this.#engine, this.#centre), halfSize, (other) => {
      if (other !== this.#own) found.push(other)
      return true
    })
    return found
  }

  readonly #isOfApp = (collider: Collider): boolean =>
    !this.#engine.zoneOfBody.has(collider.parent()?.handle ?? -1) && !collider.isSensor()

  #hasMoverMoved(centre: Vector3): boolean {
    for (const { motion, bounds } of this.#engine.movers.values()) {
      if (motion && bounds.distanceToPoint(centre) <= this.#reach) return true
    }
    return false
  }
}

/** Keeps a query's last answer for as long as it is asked with the same numbers. */
export class LastAnswer<Answer> {
  #last: { key: readonly number[]; answer: Answer } | null = null

  get(key: readonly number[], ask: () => Answer): Answer {
    if (!this.#last?.key.every((value, i) => value === key[i])) this.#last = { key, answer: ask() }
    return this.#last.answer
  }
}
