import type { Vec3 } from '../../format/space.ts'
import type { GroundState } from '../../streaming/travel/ground-readiness.ts'
import type { Destination } from '../../streaming/travel/travel-controller.ts'
import { shapeOf } from '../physics/character-shape.ts'
import type { FeatureContext } from '../feature.ts'
import {
  isHoldable,
  type LiveTarget,
  liveTargetOf,
  moveTo,
  type ObserverTarget,
  positionOf,
} from './observer-target.ts'
import type { Body } from './observers.ts'
import { createPlaceKeeper } from './place-keeper.ts'
import { createFreezer } from '../physics/rigid-body.ts'

/** `spawn` and `collidersOnly` are read when the observer is added, and the others whenever they are needed. */
export interface ObserverOptions {
  /** Moves the observer at the end of a travel. By default its position is set. `yaw` is null at a bare place. */
  onTravel?(position: Vec3, yaw: number | null): void
  /** Freezes its dynamic body while the ground is not ready, and then lets it go on at the speed that it had. */
  hold?: boolean
  /** Puts it at the world's start, as the player is put there. */
  spawn?: boolean
  /** Puts it back on safe ground if it falls out of the world, or if a new export shuts it in. */
  catchFalls?: boolean
  /** Metres above the ground at which its origin is put down. Default 0. */
  originHeight?: number
  /** Loads the colliders around it and nothing else: no detail, no events, no components. */
  collidersOnly?: boolean
  /** For a 2D world: it is in every zone that it would reach by moving along this axis. */
  ignoreAxis?: 'x' | 'y' | 'z'
}

export interface ObserverStatus {
  /** True while the ground at the observer is not ready. A controller should then stand still, gravity and all. */
  isHeld(): boolean
}

/** An observer that an app has added. */
export interface AppObserver extends ObserverStatus {
  dispose(): void
}

type Parts = Pick<FeatureContext, 'world' | 'observers' | 'ground' | 'store' | 'travel' | 'physics'>

const AXES: Record<string, Vec3> = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] }
/** A body is stopped if it would be over missing ground within two frames, and a frame counts as at least this long. */
const SHORTEST_FRAME = 1 / 30
/** Ground is looked for from this far above an observer's feet to this far below them. */
const GROUND_RANGE = { above: 1, below: 3 }
/** Ground is safe where there is more of it this far to every side. It is looked at again after a move of as much. */
const SAFE_RADIUS = 0.7

/** `target` is asked in each frame, and may give null while there is nothing yet. */
export function addAppObserver(
  parts: Parts,
  target: () => ObserverTarget | null,
  options: ObserverOptions,
): AppObserver {
  const { world, observers, ground, store, travel, physics } = parts
  const { spawn = false, collidersOnly = false } = options
  if (spawn && collidersOnly) throw new Error('An observer with `collidersOnly` cannot `spawn`. Give it a position.')
  if (collidersOnly && !physics) throw new Error('An observer with `collidersOnly` needs a world with physics.')
  const freezer = createFreezer()
  // An app's body is taken to need as much room as the built-in character.
  const shape = shapeOf({})
  const keeper = physics && createPlaceKeeper(parts, physics, () => shape)
  let isPlaced = !spawn
  let isFrozen = false
  /** The app asks whether it is held, so it means to stay on the ground. */
  let isAsked = false
  /** Where it last was with all its ground there, and where it last stood well away from any edge. */
  let lastFirm: Vec3 | null = null
  let safe: Vec3 | null = null
  let hasWrongTarget = false
  liveTargetOf(target())

  /** A ref that turns out wrong later is reported once, and not in every frame. */
  function live(): LiveTarget | null {
    try {
      return liveTargetOf(target())
    } catch (error) {
      if (!hasWrongTarget) reportError(error)
      hasWrongTarget = true
      return null
    }
  }

  const raised = ([x, y, z]: Vec3, by: number): Vec3 => [x, y + by, z]
  const feetOf = (position: Vec3): Vec3 => raised(position, -(options.originHeight ?? 0))
  const isPrimary = (): boolean => observers.primaryBody.position === body.position
  const stateAt = (at: Vec3): GroundState => (collidersOnly ? ground.underBareObserver(at) : ground.underObserver(at))

  function groundBelow(feet: Vec3): number | null {
    return physics?.groundBelow(raised(feet, GROUND_RANGE.above), GROUND_RANGE.above + GROUND_RANGE.below) ?? null
  }

  /** A zone that will not load is a hole, and other zones' ground around it can still be used. */
  const isOverHole = (at: Vec3): boolean => physics !== null && stateAt(at) === 'lost' && groundBelow(at) === null

  function isWaiting(): boolean {
    const at = observers.placeOf(body)
    if (!at || (!collidersOnly && !store.getState().ready)) return true
    if (keeper?.isHolding || (isPrimary() && travel.isTravelling)) return true
    return stateAt(at) === 'coming' || isOverHole(at)
  }

  function put(found: LiveTarget, feet: Vec3): void {
    moveTo(found, raised(feet, options.originHeight ?? 0), store.getState().origin)
    if (isHoldable(found)) freezer.stop(found)
  }

  function place({ position, yaw }: Destination): void {
    const found = live()
    const to = raised(position, options.originHeight ?? 0)
    if (found && isHoldable(found) && (options.hold || options.catchFalls)) freezer.stop(found)
    if (options.onTravel) options.onTravel(to, yaw ?? null)
    else if (found) moveTo(found, to, store.getState().origin)
    isPlaced = true
    lastFirm = null
    safe = position
  }

  function noteSafeGround([x, y, z]: Vec3): void {
    if (safe && Math.hypot(x - safe[0], z - safe[2]) < SAFE_RADIUS) return
    const height = groundBelow([x, y, z])
    // A side-on level has no depth to speak of.
    const alongX = options.ignoreAxis === 'x' ? 0 : SAFE_RADIUS
    const alongZ = options.ignoreAxis === 'z' ? 0 : SAFE_RADIUS
    const around = [-1, 1].flatMap((sign): Vec3[] => [
      [x + sign * alongX, y, z],
      [x, y, z + sign * alongZ],
    ])
    if (height !== null && around.every((each) => groundBelow(each) !== null)) safe = [x, height, z]
  }

  function catchFall(found: LiveTarget, at: Vec3): void {
    if (!ground.hasFallenOut(at, collidersOnly ? [] : undefined)) {
      noteSafeGround(at)
    } else if (isPrimary()) {
      // If that fails, it falls on, and is caught again.
      travel.travel(safe ?? ground.nearestSolidZone(at), { quiet: true }).catch(() => {})
    } else if (safe) {
      put(found, safe)
    }
  }

  /** A zone attaches only once someone is in its trigger, so the way into one is never barred. */
  function isGroundMissingAhead(found: LiveTarget, at: Vec3, seconds: number): boolean {
    if (!isHoldable(found)) return false
    const { x, z } = freezer.velocityOf(found)
    const time = 2 * Math.max(seconds, SHORTEST_FRAME)
    const ahead: Vec3 = [at[0] + x * time, at[1], at[2] + z * time]
    return stateAt(ahead) === 'coming' && !ground.entersTrigger(at, ahead)
  }

  function update(seconds: number): void {
    const found = live()
    if (!found) return
    const at = body.position()
    keeper?.update(options.catchFalls && isPrimary() ? at : null, seconds)
    const isAway = !at || (isPrimary() && travel.isTravelling)
    if (!isAway && lastFirm && (options.hold || isAsked) && isOverHole(at)) put(found, lastFirm)
    else if (!isAway && stateAt(at) === 'firm') lastFirm = at
    if (!isAway && options.catchFalls) catchFall(found, at)
    isFrozen = options.hold === true && (isWaiting() || (at !== null && isGroundMissingAhead(found, at, seconds)))
    if (!isHoldable(found)) return
    if (isFrozen) freezer.freeze(found)
    else freezer.unfreeze(found)
  }

  const body: Body = {
    spawns: spawn,
    isBare: collidersOnly,
    position() {
      const found = live()
      return found && isPlaced ? feetOf(positionOf(found, store.getState().origin)) : null
    },
    place,
    flatAlong: () => AXES[options.ignoreAxis ?? ''] ?? null,
    isHeld: () => isFrozen,
    error: () => keeper?.error ?? null,
  }
  const removals = [observers.add(body), world.addPlugin({ update })]

  return {
    isHeld() {
      isAsked = true
      return isFrozen || isWaiting()
    },
    dispose() {
      for (const remove of removals) remove()
      const found = isFrozen && physics?.isAlive() ? live() : null
      if (found && isHoldable(found)) freezer.unfreeze(found)
    },
  }
}
