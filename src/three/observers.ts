import { type Camera, Vector3 } from 'three'
import type { Vec3 } from '../format/space.ts'
import { createObserver, type Observer } from '../streaming/occupancy.ts'
import type { Destination, Traveller } from '../streaming/travel-controller.ts'
import type { Orbit } from './camera-viewpoint.ts'

export type WalkResult = 'arrived' | 'blocked'

export interface PlayerStatus {
  grounded: boolean
  held: boolean
  /** Rescues by the fall catcher. */
  falls: number
  /** It was put down above the ground, and is still on its way there. */
  landing: boolean
}

/** What stands behind an observer: the player, an object of the app's, or the camera. */
export interface Body extends Traveller {
  player?: {
    status(): PlayerStatus
    walkTo(to: Vec3, speed?: number): Promise<WalkResult>
    /** Null in flight, where the camera is the player. */
    orbit(): Orbit | null
  }
}

/** The bodies that a world streams around. With none, it streams around the camera. */
export interface Observers {
  /** The player, or else the body that was added first, or else the camera. */
  readonly primaryBody: Body
  /** The primary body's observer; null until it has a position. */
  readonly primaryObserver: Observer | null
  readonly isCameraOnly: boolean
  /** Returns the removal. */
  add(body: Body): () => void
  /** Where each body is now, the primary one first. */
  observe(): Observer[]
}

/** `onChange` hears of each body that comes or goes, and whether that has made a new player the primary one. */
export function createObservers(camera: () => Camera, onChange: (hasNewPlayer: boolean) => void): Observers {
  const observerOf = new WeakMap<Body, Observer>()
  const bodies = new Set<Body>()
  const cameraPosition = new Vector3()

  /** After a travel, a body must not keep the zones and the heading that it had before. */
  function forgettingOnTravel(original: Body): Body {
    const body: Body = {
      ...original,
      place(destination: Destination) {
        original.place(destination)
        const position = original.position() ?? destination.position
        observerOf.set(body, createObserver(position, destination.zone ? [destination.zone] : []))
      },
    }
    return body
  }

  const cameraBody = forgettingOnTravel({
    position: () => camera().getWorldPosition(cameraPosition).toArray(),
    place: ({ position }) => camera().position.fromArray(position),
  })
  let primaryBody = cameraBody

  function choosePrimary(): void {
    const before = primaryBody
    primaryBody = [...bodies].find(({ player }) => player) ?? [...bodies][0] ?? cameraBody
    onChange(primaryBody !== before && primaryBody.player !== undefined)
  }

  function observe(body: Body): Observer[] {
    const position = body.position()
    if (!position) return []
    const observer = observerOf.get(body) ?? createObserver(position)
    observer.position = position
    observerOf.set(body, observer)
    return [observer]
  }

  return {
    get primaryBody() {
      return primaryBody
    },
    get primaryObserver() {
      return observerOf.get(primaryBody) ?? null
    },
    get isCameraOnly() {
      return primaryBody === cameraBody
    },
    add(original) {
      const body = forgettingOnTravel(original)
      bodies.add(body)
      choosePrimary()
      return () => {
        bodies.delete(body)
        choosePrimary()
      }
    },
    observe: () => [...new Set([primaryBody, ...bodies])].flatMap(observe),
  }
}
