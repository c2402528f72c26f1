import { type Camera, Vector3 } from 'three'
import { type Vec3, wrapAngle } from '../../format/space.ts'
import type { Destination, Traveller } from '../../streaming/travel/destination.ts'
import { flatAxisOf, onPlane } from '../../streaming/zones/flat-observer.ts'
import { createObserver, type Observer } from '../../streaming/zones/occupancy.ts'
import type { PlayerController, Pose } from '../api/player.ts'
import { directionOf, turnCamera } from './camera-viewpoint.ts'

/** What stands behind an observer: the player, an object of the app's, or the camera. */
export interface Body extends Traveller {
  /** It needs only colliders, and is never the primary one. */
  isCollidersOnly?: boolean
  /** In a 2D world, the unit vector along which its position means nothing. */
  flatAlong?(): Vec3 | null
  /** Set on a body that Seamwalk keeps still while its ground is not there. */
  isHeld?(): boolean
  /** Set while it is held for a reason that no load will fix. */
  error?(): Error | null
  player?: Pick<PlayerController, 'pose' | 'status' | 'walk'>
}

export interface ObserversOptions {
  camera(): Camera
  /** The world's start, once that is known. */
  start(): Vec3 | undefined
  /** Hears of each body that comes or goes, and whether the primary one is now one that has still to be started. */
  onChange(needsStart: boolean): void
  /** Hears where the primary body is, in each frame, and before it is put somewhere else. */
  onPrimaryAt(position: Vec3): void
}

/** The bodies that a world streams around. With none, it streams around the camera. */
export class Observers {
  readonly #options: ObserversOptions
  readonly #observerOf = new WeakMap<Body, Observer>()
  readonly #bodies = new Set<Body>()
  readonly #vector = new Vector3()
  readonly #cameraBody: Body
  #primaryBody: Body

  constructor(options: ObserversOptions) {
    this.#options = options
    const { camera } = options
    this.#cameraBody = this.#forgettingOnTravel({
      position: () => camera().getWorldPosition(this.#vector).toArray(),
      place: (destination) => this.#placeCamera(destination),
      flatAlong: () => this.#cameraDirection(),
    })
    this.#primaryBody = this.#cameraBody
  }

  /** The player, or else a body that spawns, or else the one that was added first, or else the camera. */
  get primaryBody(): Body {
    return this.#primaryBody
  }

  /** The primary body's observer; null until it has a position. */
  get primaryObserver(): Observer | null {
    return this.#observerOf.get(this.#primaryBody) ?? null
  }

  get isCameraOnly(): boolean {
    return this.#primaryBody === this.#cameraBody
  }

  /** Returns the removal. */
  add(original: Body): () => void {
    const body = this.#forgettingOnTravel(original)
    this.#bodies.add(body)
    this.#choosePrimary()
    return () => {
      this.#bodies.delete(body)
      this.#choosePrimary()
    }
  }

  /** Where a body counts as being: for a flat one, in the plane of the world. */
  placeOf({ position, flatAlong }: Body): Vec3 | null {
    const at = position()
    const direction = flatAlong?.()
    const plane = direction && this.#options.start()
    return at && direction && plane ? onPlane(at, direction, plane) : at
  }

  /** Of the primary body. Any but the player looks the way that the camera does. */
  readonly pose = (): Pose | null => {
    if (this.#primaryBody.player) {
      const pose = this.#primaryBody.player.pose()
      return pose && { ...pose, yaw: wrapAngle(pose.yaw) }
    }
    const position = this.#primaryBody.position()
    return position && { position, ...directionOf(this.#options.camera()) }
  }

  /** Where each body is now, the primary one first. */
  observe(): { observers: Observer[]; collidersOnly: Observer[] } {
    const primary = this.placeOf(this.#primaryBody)
    if (primary) this.#options.onPrimaryAt(primary)
    const observers = primary ? [this.#updateObserver(this.#primaryBody, primary)] : []
    const collidersOnly: Observer[] = []
    for (const body of this.#bodies) {
      const position = body === this.#primaryBody ? null : this.placeOf(body)
      const list = body.isCollidersOnly ? collidersOnly : observers
      if (position) list.push(this.#updateObserver(body, position))
    }
    return { observers, collidersOnly }
  }

  #cameraDirection(): Vec3 | null {
    const { camera } = this.#options
    return 'isOrthographicCamera' in camera() ? camera().getWorldDirection(this.#vector).toArray() : null
  }

  /** An orthographic camera comes to look at the place, from as far off as it was. */
  #placeCamera({ position: to, direction: wanted }: Destination): void {
    const { camera } = this.#options
    if (wanted) turnCamera(camera(), wanted)
    const direction = this.#cameraDirection()
    const { position, parent } = camera()
    const from = camera().getWorldPosition(this.#vector).toArray()
    position.fromArray(direction ? onPlane(to, direction, from) : to)
    parent?.worldToLocal(position)
  }

  /** After a travel, a body must not keep the zones and the heading that it had before. */
  #forgettingOnTravel(original: Body): Body {
    const body: Body = {
      ...original,
      place: (destination: Destination) => {
        this.#options.onPrimaryAt(destination.position)
        original.place(destination)
        const position = this.placeOf(original) ?? destination.position
        this.#observerOf.set(body, createObserver(position, destination.zone ? [destination.zone] : []))
      },
    }
    return body
  }

  #choosePrimary(): void {
    const before = this.#primaryBody
    const candidates = [...this.#bodies].filter(({ isCollidersOnly }) => !isCollidersOnly)
    this.#primaryBody =
      candidates.find(({ player }) => player) ??
      candidates.find(({ spawns }) => spawns) ??
      candidates[0] ??
      this.#cameraBody
    this.#options.onChange(this.#primaryBody !== before && this.#primaryBody.spawns === true)
  }

  #updateObserver(body: Body, position: Vec3): Observer {
    const observer = this.#observerOf.get(body) ?? createObserver(position)
    const direction = body.flatAlong?.()
    observer.position = position
    observer.flatAxis = direction ? flatAxisOf(direction) : undefined
    this.#observerOf.set(body, observer)
    return observer
  }
}
