import type { Vec3 } from '../../format/space.ts'
import type { Destination } from '../../streaming/travel/destination.ts'
import type { GroundState } from '../../streaming/travel/ground-readiness.ts'
import type { AppObserver, ObserverOptions } from '../api/observer.ts'
import type { WorldParts } from '../parts.ts'
import { characterShape } from '../physics/character-shape.ts'
import { createFreezer } from '../physics/rigid-body.ts'
import {
  isHoldable,
  type LiveTarget,
  liveTargetOf,
  moveTo,
  type ObserverTarget,
  positionOf,
} from './observer-target.ts'
import type { Body } from './observers.ts'
import type { PlaceKeeping } from './place-keeping.ts'

type AppObserverParts = Pick<
  WorldParts,
  'plugins' | 'observers' | 'readiness' | 'store' | 'travel' | 'physics' | 'navigation'
>

const AXES: Record<string, Vec3> = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] }
/** A body is stopped if it would be over missing ground within two frames, and a frame counts as at least this long. */
const SHORTEST_FRAME = 1 / 30
/** Ground is looked for from this far above an observer's feet to this far below them. */
const GROUND_RANGE = { above: 1, below: 3 }
/** Ground is safe where there is more of it this far to every side. It is looked at again after a move of as much. */
const SAFE_RADIUS = 0.7

const raised = ([x, y, z]: Vec3, by: number): Vec3 => [x, y + by, z]

/** An object of the app's as an observer: it is held over missing ground, caught when it falls, and moved by travels. */
class AppBody implements AppObserver {
  readonly #parts: AppObserverParts
  readonly #target: () => ObserverTarget | null
  readonly #options: ObserverOptions
  readonly #collidersOnly: boolean
  readonly #freezer = createFreezer()
  readonly #keeper: PlaceKeeping | null
  #isPlaced: boolean
  #isFrozen = false
  /** The app has called `isHeld`, which shows that this observer walks, and must be kept out of holes. */
  #isAsked = false
  /** Where it last was with all the ground under it loaded. */
  #lastFirm: Vec3 | null = null
  /** Where it last stood well away from any edge. */
  #safe: Vec3 | null = null
  #hasWrongTarget = false
  readonly #body: Body
  readonly #removals: (() => void)[]

  constructor(parts: AppObserverParts, target: () => ObserverTarget | null, options: ObserverOptions) {
    this.#parts = parts
    this.#target = target
    this.#options = options
    const { plugins, observers, store, physics } = parts
    const spawn = options.spawn ?? false
    this.#collidersOnly = options.collidersOnly ?? false
    if (spawn && this.#collidersOnly)
      throw new Error('An observer with `collidersOnly` cannot `spawn`. Give it a position.')
    if (this.#collidersOnly && !physics) throw new Error('An observer with `collidersOnly` needs a world with physics.')
    // An app's body is taken to need as much room as the built-in character.
    const shape = characterShape({})
    this.#keeper = physics?.createPlaceKeeper(parts, () => shape) ?? null
    this.#isPlaced = !spawn
    liveTargetOf(target())
    this.#body = {
      spawns: spawn,
      isCollidersOnly: this.#collidersOnly,
      position: () => {
        const found = this.#live()
        return found && this.#isPlaced ? this.#feetOf(positionOf(found, store.getState().origin)) : null
      },
      place: (destination) => this.#place(destination),
      flatAlong: () => AXES[options.ignoreAxis ?? ''] ?? null,
      isHeld: () => this.#isFrozen,
      error: () => this.#keeper?.error ?? null,
    }
    this.#removals = [
      observers.add(this.#body),
      plugins.add({ update: (seconds) => this.#update(seconds), isSettled: () => !this.#keeper?.isSearching }),
    ]
  }

  readonly isHeld = (): boolean => {
    this.#isAsked = true
    return this.#isFrozen || this.#isWaiting()
  }

  readonly dispose = (): void => {
    for (const remove of this.#removals) remove()
    const found = this.#isFrozen && this.#parts.physics?.isAlive() ? this.#live() : null
    if (found && isHoldable(found)) this.#freezer.unfreeze(found)
  }

  /** A ref that turns out wrong later is reported once, and not in every frame. */
  #live(): LiveTarget | null {
    try {
      return liveTargetOf(this.#target())
    } catch (error) {
      if (!this.#hasWrongTarget) reportError(error)
      this.#hasWrongTarget = true
      return null
    }
  }

  #feetOf(position: Vec3): Vec3 {
    return raised(position, -(this.#options.originHeight ?? 0))
  }

  #isPrimary(): boolean {
    return this.#parts.observers.primaryBody.position === this.#body.position
  }

  #stateAt(at: Vec3): GroundState {
    const { readiness } = this.#parts
    return this.#collidersOnly ? readiness.underCollidersOnlyObserver(at) : readiness.underObserver(at)
  }

  #groundBelow(feet: Vec3): number | null {
    return (
      this.#parts.physics?.groundBelow(raised(feet, GROUND_RANGE.above), GROUND_RANGE.above + GROUND_RANGE.below) ??
      null
    )
  }

  /** A zone that will not load is a hole, and other zones' ground around it can still be used. */
  #isOverHole(at: Vec3): boolean {
    return this.#parts.physics !== null && this.#stateAt(at) === 'failed' && this.#groundBelow(at) === null
  }

  #isWaiting(): boolean {
    const { observers, store, travel } = this.#parts
    const at = observers.placeOf(this.#body)
    if (!at || (!this.#collidersOnly && !store.getState().ready)) return true
    if (this.#keeper?.isHolding || (this.#isPrimary() && travel.isTravelling)) return true
    return this.#stateAt(at) === 'loading' || this.#isOverHole(at)
  }

  #put(found: LiveTarget, feet: Vec3): void {
    moveTo(found, raised(feet, this.#options.originHeight ?? 0), this.#parts.store.getState().origin)
    if (isHoldable(found)) this.#freezer.stop(found)
  }

  #place({ position, yaw, direction }: Destination): void {
    const found = this.#live()
    const to = raised(position, this.#options.originHeight ?? 0)
    if (found && isHoldable(found) && (this.#options.hold || this.#options.catchFalls)) this.#freezer.stop(found)
    if (this.#options.onTravel) this.#options.onTravel(to, direction?.yaw ?? yaw ?? null)
    else if (found) moveTo(found, to, this.#parts.store.getState().origin)
    this.#isPlaced = true
    this.#lastFirm = null
    this.#safe = position
  }

  #noteSafeGround([x, y, z]: Vec3): void {
    if (this.#safe && Math.hypot(x - this.#safe[0], z - this.#safe[2]) < SAFE_RADIUS) return
    const height = this.#groundBelow([x, y, z])
    // A side-on level has no depth to speak of.
    const alongX = this.#options.ignoreAxis === 'x' ? 0 : SAFE_RADIUS
    const alongZ = this.#options.ignoreAxis === 'z' ? 0 : SAFE_RADIUS
    const around = [-1, 1].flatMap((sign): Vec3[] => [
      [x + sign * alongX, y, z],
      [x, y, z + sign * alongZ],
    ])
    if (height !== null && around.every((each) => this.#groundBelow(each) !== null)) this.#safe = [x, height, z]
  }

  #catchFall(found: LiveTarget, at: Vec3): void {
    const { readiness } = this.#parts
    if (!readiness.hasFallenOut(at, this.#collidersOnly ? [] : undefined)) {
      this.#noteSafeGround(at)
    } else if (this.#isPrimary()) {
      // If that fails, it falls on, and is caught again.
      this.#parts.travel.travel(this.#safe ?? readiness.nearestSolidZone(at), { quiet: true }).catch(() => {})
    } else if (this.#safe) {
      this.#put(found, this.#safe)
    }
  }

  /** A zone attaches only once someone is in its trigger, so the way into one is never barred. */
  #isGroundMissingAhead(found: LiveTarget, at: Vec3, seconds: number): boolean {
    if (!isHoldable(found)) return false
    const { x, z } = this.#freezer.velocityOf(found)
    const time = 2 * Math.max(seconds, SHORTEST_FRAME)
    const ahead: Vec3 = [at[0] + x * time, at[1], at[2] + z * time]
    return this.#stateAt(ahead) === 'loading' && !this.#parts.readiness.entersTrigger(at, ahead)
  }

  #update(seconds: number): void {
    const found = this.#live()
    if (!found) return
    const at = this.#body.position()
    this.#keeper?.update(this.#options.catchFalls && this.#isPrimary() ? at : null, seconds)
    const isAway = !at || (this.#isPrimary() && this.#parts.travel.isTravelling)
    if (!isAway && this.#lastFirm && (this.#options.hold || this.#isAsked) && this.#isOverHole(at))
      this.#put(found, this.#lastFirm)
    else if (!isAway && this.#stateAt(at) === 'solid') this.#lastFirm = at
    if (!isAway && this.#options.catchFalls) this.#catchFall(found, at)
    this.#isFrozen =
      this.#options.hold === true &&
      (this.#isWaiting() || (at !== null && this.#isGroundMissingAhead(found, at, seconds)))
    if (!isHoldable(found)) return
    if (this.#isFrozen) this.#freezer.freeze(found)
    else this.#freezer.unfreeze(found)
  }
}

/** `target` is asked in each frame, and may give null while there is nothing yet. */
export const addAppObserver = (
  parts: AppObserverParts,
  target: () => ObserverTarget | null,
  options: ObserverOptions,
): AppObserver => new AppBody(parts, target, options)
