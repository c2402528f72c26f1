import type { Collider } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { type Engine, toRapier } from './engine.ts'

/** From farther than this many metres, a body would have to come within one frame to meet the character unwatched. */
const LEAST_REACH = 6
/** A query that goes farther is asked anew each time. */
const MOST_REACH = 32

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
  #engineVersion = 0
  #version = 0

  constructor(engine: Engine, own: Collider) {
    this.#engine = engine
    this.#own = own
  }

  /** Call once a frame, after all has moved. */
  update(centre: Vector3): void {
    const engine = this.#engine
    const before = this.colliders
    const found: Collider[] = []
    this.#centre.copy(centre)
    this.#reach = this.#wantedReach
    this.#wantedReach = LEAST_REACH
    const halfSize = new Vector3().setScalar(this.#reach)
    engine.world.collidersWithAabbIntersectingAabb(toRapier(engine, centre), halfSize, (other) => {
      if (other !== this.#own) found.push(other)
      return true
    })
    const isSame =
      found.length === before.length && found.every((other, i) => other === before[i] || before.includes(other))
    if (!isSame || engine.version !== this.#engineVersion || this.#mayHaveMoved(found)) this.#version++
    this.#engineVersion = engine.version
    this.colliders = found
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

  #mayHaveMoved(near: readonly Collider[]): boolean {
    const { zoneOfBody, movers } = this.#engine
    if (near.some((other) => !zoneOfBody.has(other.parent()?.handle ?? -1) && !other.isSensor())) return true
    for (const { motion, bounds } of movers.values()) {
      if (motion && bounds.distanceToPoint(this.#centre) <= this.#reach) return true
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
