import type { Vec3 } from '../../format/space.ts'
import type { GroundState } from '../../streaming/travel/ground-readiness.ts'
import type { Destination } from '../../streaming/travel/travel-controller.ts'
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
import { createPlaceKeeper } from './place-keeper.ts'

type Parts = Pick<WorldParts, 'plugins' | 'observers' | 'readiness' | 'store' | 'travel' | 'physics'>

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
  const { plugins, observers, readiness, store, travel, physics } = parts
  const { spawn = false, collidersOnly = false } = options
  if (spawn && collidersOnly) throw new Error('An observer with `collidersOnly` cannot `spawn`. Give it a position.')
  if (collidersOnly && !physics) throw new Error('An observer with `collidersOnly` needs a world with physics.')
  const freezer = createFreezer()
  // An app's body is taken to need as much room as the built-in character.
  const shape = characterShape({})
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
  const stateAt = (at: Vec3): GroundState =>
    collidersOnly ? readiness.underCollidersOnlyObserver(at) : readiness.underObserver(at)

  function groundBelow(feet: Vec3): number | null {
    return physics?.groundBelow(raised(feet, GROUND_RANGE.above), GROUND_RANGE.above + GROUND_RANGE.below) ?? null
  }

  /** A zone that will not load is a hole, and other zones' ground around it can still be used. */
  const isOverHole = (at: Vec3): boolean => physics !== null && stateAt(at) === 'failed' && groundBelow(at) === null

  function isWaiting(): boolean {
    const at = observers.placeOf(body)
    if (!at || (!collidersOnly && !store.getState().ready)) return true
    if (keeper?.isHolding || (isPrimary() && travel.isTravelling)) return true
    return stateAt(at) === 'loading' || isOverHole(at)
  }

  function put(found: LiveTarget, feet: Vec3): void {
    moveTo(found, raised(feet, options.originHeight ?? 0), store.getState().origin)
    if (isHoldable(found)) freezer.stop(found)
  }

  function place({ position, yaw, direction }: Destination): void {
    const found = live()
    const to = raised(position, options.originHeight ?? 0)
    if (found && isHoldable(found) && (options.hold || options.catchFalls)) freezer.stop(found)
    if (options.onTravel) options.onTravel(to, direction?.yaw ?? yaw ?? null)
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
    if (!readiness.hasFallenOut(at, collidersOnly ? [] : undefined)) {
      noteSafeGround(at)
    } else if (isPrimary()) {
      // If that fails, it falls on, and is caught again.
      travel.travel(safe ?? readiness.nearestSolidZone(at), { quiet: true }).catch(() => {})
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
    return stateAt(ahead) === 'loading' && !readiness.entersTrigger(at, ahead)
  }

  function update(seconds: number): void {
    const found = live()
    if (!found) return
    const at = body.position()
    keeper?.update(options.catchFalls && isPrimary() ? at : null, seconds)
    const isAway = !at || (isPrimary() && travel.isTravelling)
    if (!isAway && lastFirm && (options.hold || isAsked) && isOverHole(at)) put(found, lastFirm)
    else if (!isAway && stateAt(at) === 'solid') lastFirm = at
    if (!isAway && options.catchFalls) catchFall(found, at)
    isFrozen = options.hold === true && (isWaiting() || (at !== null && isGroundMissingAhead(found, at, seconds)))
    if (!isHoldable(found)) return
    if (isFrozen) freezer.freeze(found)
    else freezer.unfreeze(found)
  }

  const body: Body = {
    spawns: spawn,
    isCollidersOnly: collidersOnly,
    position() {
      const found = live()
      return found && isPlaced ? feetOf(positionOf(found, store.getState().origin)) : null
    },
    place,
    flatAlong: () => AXES[options.ignoreAxis ?? ''] ?? null,
    isHeld: () => isFrozen,
    error: () => keeper?.error ?? null,
  }
  const removals = [observers.add(body), plugins.add({ update })]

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
