import { type Object3D, Vector3 } from 'three'
import type { RideProperties } from './properties.ts'
import { createRoute } from './route.ts'

/** Leaves when the player has boarded. While it is empty, it makes for the stop that is nearest to them. */
export interface Vehicle {
  name: string
  object: Object3D
  isCarrying(): boolean
  /** The feet are on its floor, or within a stride of it. */
  isAt(feet: Vector3): boolean
  /** The stop at which it waits with its gates open, or null. */
  stop(): number | null
  /** Puts it at the stop that is nearest to a place, at once. */
  reset(feet: Vector3): void
  update(feet: Vector3, seconds: number): void
}

type State =
  | { is: 'waiting'; secondsAboard: number }
  /** Its passenger has yet to step off. */
  | { is: 'arrived' }
  | { is: 'carrying'; to: number }
  | { is: 'empty'; hasWarned: boolean }

const BOARDING_SECONDS = 1.2
/** A passenger has boarded once their whole body is over the floor, as it is at a railing. A closing gate nudges them in. */
const BOARDING_DEPTH = 0.3
const STRIDE = 1
/** An empty vehicle goes this many times as fast for a player within so many metres of its goal. */
const HURRY = { times: 4, within: 45 }
/** A passenger who jumps is still aboard this high above the floor. */
const JUMP_ROOM = 6
/** It comes no lower than this above the feet of someone beneath it. */
const HEADROOM = 2.6

const moveTowards = (from: number, to: number, step: number): number =>
  to > from ? Math.min(to, from + step) : Math.max(to, from - step)

export function createVehicle(object: Object3D, tell: (text: string) => void): Vehicle {
  const {
    ride: name,
    route: waypoints,
    seconds: duration,
    floor,
    departures,
    arrivals,
  } = object.userData as RideProperties
  const route = createRoute(waypoints)
  const isRound = route.stops.length === 1
  const local = new Vector3()
  /** From 0 to 1 along the route. */
  let progress = 0
  let state: State = { is: 'waiting', secondsAboard: 0 }

  const stopHere = (): number => (isRound ? 0 : progress)

  function moveTo(next: number): void {
    progress = next
    route.place(object, progress)
  }

  /** How far the feet are above the floor, or NaN if they are not over or under it, `inset` metres from its edge. */
  function heightOver(feet: Vector3, inset: number): number {
    object.worldToLocal(local.copy(feet))
    return Math.abs(local.x) < floor[0] - inset && Math.abs(local.z) < floor[1] - inset ? local.y : Number.NaN
  }

  function isAboard(feet: Vector3, inset: number): boolean {
    const height = heightOver(feet, inset)
    return height > -0.5 && height < JUMP_ROOM
  }

  /** The end of the route at which the player is best served. */
  function endFor(feet: Vector3): number {
    if (isRound) return Math.round(progress)
    return feet.distanceTo(route.stops[0]) <= feet.distanceTo(route.stops[1]) ? 0 : 1
  }

  function wait(secondsAboard: number, feet: Vector3): State {
    if (endFor(feet) !== progress) return { is: 'empty', hasWarned: false }
    if (!isAboard(feet, BOARDING_DEPTH)) return { is: 'waiting', secondsAboard: 0 }
    if (secondsAboard < BOARDING_SECONDS) return { is: 'waiting', secondsAboard }
    tell(departures[stopHere()])
    if (isRound) moveTo(0)
    return { is: 'carrying', to: 1 - progress }
  }

  function carry(to: number, feet: Vector3, seconds: number): State {
    if (!isAboard(feet, -0.3)) return { is: 'empty', hasWarned: false }
    moveTo(moveTowards(progress, to, seconds / duration))
    if (progress !== to) return state
    tell(arrivals[stopHere()])
    return { is: 'arrived' }
  }

  function fetchPlayer(hasWarned: boolean, feet: Vector3, seconds: number): State {
    const to = endFor(feet)
    const from = progress
    const isAwaited = feet.distanceTo(route.stops[isRound ? 0 : to]) < HURRY.within
    const wasOverhead = heightOver(feet, -0.5) < -0.5
    const altitude = object.position.y
    moveTo(moveTowards(from, to, ((isAwaited ? HURRY.times : 1) * seconds) / duration))
    if (wasOverhead && object.position.y < altitude && heightOver(feet, -0.5) > -HEADROOM) {
      moveTo(from)
      if (!hasWarned) tell(`Stand clear, so that the ${name.toLowerCase()} can come down.`)
      return { is: 'empty', hasWarned: true }
    }
    return progress === to ? { is: 'waiting', secondsAboard: 0 } : state
  }

  function nextState(feet: Vector3, seconds: number): State {
    switch (state.is) {
      case 'waiting':
        return wait(state.secondsAboard + seconds, feet)
      case 'arrived':
        return isAboard(feet, 0) ? state : { is: 'waiting', secondsAboard: 0 }
      case 'carrying':
        return carry(state.to, feet, seconds)
      case 'empty':
        return fetchPlayer(state.hasWarned, feet, seconds)
    }
  }

  return {
    name,
    object,
    isCarrying: () => state.is === 'carrying',
    isAt: (feet) => isAboard(feet, -STRIDE),
    stop: () => (state.is === 'waiting' || state.is === 'arrived' ? stopHere() : null),
    reset(feet) {
      moveTo(endFor(feet))
      state = { is: 'waiting', secondsAboard: 0 }
    },
    update(feet, seconds) {
      state = nextState(feet, seconds)
    },
  }
}
