import { type Camera, Vector3 } from 'three'
import { type Vec3, wrapAngle } from '../../format/space.ts'
import type { Destination, Traveller } from '../../streaming/travel/travel-controller.ts'
import { flatAxisOf, onPlane } from '../../streaming/zones/flat-observer.ts'
import { createObserver, type Observer } from '../../streaming/zones/occupancy.ts'
import type { PlayerController, Pose } from '../api/player.ts'
import { directionOf, turnCamera } from './camera-viewpoint.ts'

/** What stands behind an observer: the player, an object of the app's, or the camera. */
export interface Body extends Traveller {
  /** It wants nothing but colliders, and is never the primary one. */
  isCollidersOnly?: boolean
  /** In a 2D world, the unit vector along which its position means nothing. */
  flatAlong?(): Vec3 | null
  /** Set on a body that Seamwalk keeps still while its ground is not there. */
  isHeld?(): boolean
  /** Why it is held, if no load will end that. */
  error?(): Error | null
  player?: Pick<PlayerController, 'pose' | 'status' | 'walkTo'>
}

/** The bodies that a world streams around. With none, it streams around the camera. */
export interface Observers {
  /** The player, or else a body that spawns, or else the one that was added first, or else the camera. */
  readonly primaryBody: Body
  /** The primary body's observer; null until it has a position. */
  readonly primaryObserver: Observer | null
  readonly isCameraOnly: boolean
  /** Returns the removal. */
  add(body: Body): () => void
  /** Where a body counts as being: for a flat one, in the plane of the world. */
  placeOf(body: Body): Vec3 | null
  /** Of the primary body. Any but the player looks the way that the camera does. */
  pose(): Pose | null
  /** Where each body is now, the primary one first. */
  observe(): { observers: Observer[]; collidersOnly: Observer[] }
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

export function createObservers({ camera, start, onChange, onPrimaryAt }: ObserversOptions): Observers {
  const observerOf = new WeakMap<Body, Observer>()
  const bodies = new Set<Body>()
  const vector = new Vector3()

  function placeOf({ position, flatAlong }: Body): Vec3 | null {
    const at = position()
    const direction = flatAlong?.()
    const plane = direction && start()
    return at && direction && plane ? onPlane(at, direction, plane) : at
  }

  const cameraDirection = (): Vec3 | null =>
    'isOrthographicCamera' in camera() ? camera().getWorldDirection(vector).toArray() : null

  /** An orthographic camera comes to look at the place, from as far off as it was. */
  function placeCamera({ position: to, direction: wanted }: Destination): void {
    if (wanted) turnCamera(camera(), wanted)
    const direction = cameraDirection()
    const { position, parent } = camera()
    const from = camera().getWorldPosition(vector).toArray()
    position.fromArray(direction ? onPlane(to, direction, from) : to)
    parent?.worldToLocal(position)
  }

  /** After a travel, a body must not keep the zones and the heading that it had before. */
  function forgettingOnTravel(original: Body): Body {
    const body: Body = {
      ...original,
      place(destination: Destination) {
        onPrimaryAt(destination.position)
        original.place(destination)
        const position = placeOf(original) ?? destination.position
        observerOf.set(body, createObserver(position, destination.zone ? [destination.zone] : []))
      },
    }
    return body
  }

  const cameraBody = forgettingOnTravel({
    position: () => camera().getWorldPosition(vector).toArray(),
    place: placeCamera,
    flatAlong: cameraDirection,
  })
  let primaryBody = cameraBody

  function choosePrimary(): void {
    const before = primaryBody
    const candidates = [...bodies].filter(({ isCollidersOnly }) => !isCollidersOnly)
    primaryBody =
      candidates.find(({ player }) => player) ?? candidates.find(({ spawns }) => spawns) ?? candidates[0] ?? cameraBody
    onChange(primaryBody !== before && primaryBody.spawns === true)
  }

  function observe(body: Body, position: Vec3): Observer {
    const observer = observerOf.get(body) ?? createObserver(position)
    const direction = body.flatAlong?.()
    observer.position = position
    observer.flatAxis = direction ? flatAxisOf(direction) : undefined
    observerOf.set(body, observer)
    return observer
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
    placeOf,
    pose() {
      if (primaryBody.player) {
        const pose = primaryBody.player.pose()
        return pose && { ...pose, yaw: wrapAngle(pose.yaw) }
      }
      const position = primaryBody.position()
      return position && { position, ...directionOf(camera()) }
    },
    observe() {
      const primary = placeOf(primaryBody)
      if (primary) onPrimaryAt(primary)
      const observers = primary ? [observe(primaryBody, primary)] : []
      const collidersOnly: Observer[] = []
      for (const body of bodies) {
        const position = body === primaryBody ? null : placeOf(body)
        const list = body.isCollidersOnly ? collidersOnly : observers
        if (position) list.push(observe(body, position))
      }
      return { observers, collidersOnly }
    },
  }
}
