import { Box3, type Camera, Matrix4, type Object3D, Vector3 } from 'three'
import type { LoadedZone, WorldApi } from '../../world/api/index.ts'
import { LineOfSight } from './line-of-sight.ts'
import { type NoteContent, noteOf } from './note.ts'

/** An object with a title, in a zone that is drawn. */
export interface Note extends NoteContent {
  readonly object: Object3D
  /** Its middle, in the object's own coordinates. */
  readonly middle: Vector3
  /** Half of its size on each axis. */
  readonly extent: Vector3
}

/** What is known of a note that is near and in the picture. */
interface Sighting {
  distance: number
  isClear: boolean
  /** Where the camera was at the last ray, and the clock then. */
  castFrom: Vector3 | null
  castAt: number
}

/** The nearest so many are shown, since more would hide the place. */
const MOST_SHOWN = 30
/** A frame looks through so many of a new zone's objects, and casts a ray for so many notes. */
const A_FRAME = { objects: 500, rays: 2 }
/** A note counts as so many objects, since it is measured. */
const NOTE_COST = 50
/** While the camera rests, one note is looked at this often, in case a door has moved. */
const QUIET_SECONDS = 0.25
/** Metres. A camera that has moved less sees the same, and one that has moved more in a frame has jumped. */
const MOVED = { least: 0.05, jump: 3 }

const [point, bounds, toScreen] = [new Vector3(), new Box3(), new Matrix4()]

const positionOf = ({ object, middle }: Note, target: Vector3): Vector3 =>
  target.copy(middle).applyMatrix4(object.matrixWorld)

/** Only exported objects count, since the empties of merged ones are in a hidden group. */
const isHidden = (object: Object3D | null): boolean =>
  object !== null && ((!object.visible && Boolean(object.userData.name)) || isHidden(object.parent))

function* notesIn(zone: LoadedZone): Generator<Note | null> {
  const open = [zone.object]
  for (let object = open.pop(); object; object = open.pop()) {
    for (const child of object.children) open.push(child)
    const content = noteOf(object.userData)
    if (!content) {
      yield null
      continue
    }
    const box = zone.boundsOf(object)
    const middle = box ? object.worldToLocal(box.getCenter(new Vector3())) : new Vector3()
    yield { ...content, object, middle, extent: box?.getSize(new Vector3()).multiplyScalar(0.5) ?? new Vector3() }
  }
}

/** Keeps the list of the notes that can be seen. It does a little in each frame, and next to nothing at rest. */
export class NoteFinder {
  /** The nearest first. It is the same list until it may have changed. */
  seen: readonly Note[] = []
  readonly #reach: number
  readonly #sight: LineOfSight
  readonly #zones = new Map<LoadedZone, Note[]>()
  readonly #searches = new Map<LoadedZone, Generator<Note | null>>()
  readonly #eye = new Vector3()
  readonly #toScreen = new Matrix4()
  #sightings = new Map<Note, Sighting>()
  #clock = 0
  #nextLook = 0
  #hasRaysDue = false

  constructor(world: WorldApi, reach: number) {
    this.#reach = reach
    this.#sight = new LineOfSight(world)
  }

  get isSettled(): boolean {
    return this.#searches.size === 0 && !this.#hasRaysDue
  }

  add(zone: LoadedZone): void {
    this.#zones.set(zone, [])
    this.#searches.set(zone, notesIn(zone))
  }

  remove(zone: LoadedZone): void {
    this.#zones.delete(zone)
    this.#searches.delete(zone)
    this.#nextLook = 0
  }

  /** Whether a note's zone is drawn, and it is near, in the picture or not. */
  isNear(note: Note): boolean {
    return this.#distanceTo(note) <= this.#reach && [...this.#zones.values()].some((notes) => notes.includes(note))
  }

  /** Where a note is in the picture: from -1 to 1 on each axis, if it is in it. */
  project(note: Note, target: Vector3): Vector3 {
    return positionOf(note, target).applyMatrix4(this.#toScreen)
  }

  update(camera: Camera, seconds: number): void {
    this.#clock += seconds
    this.#search()
    const hasMoved = this.#follow(camera)
    const isDue = this.#clock >= this.#nextLook
    if (!hasMoved && !isDue && !this.#hasRaysDue) return
    if (isDue) this.#nextLook = this.#clock + QUIET_SECONDS
    if (hasMoved || isDue) this.#findCandidates()
    this.#castRays(camera, isDue)
    const clear = [...this.#sightings].filter(([, { isClear }]) => isClear)
    clear.sort(([, a], [, b]) => a.distance - b.distance)
    if (clear.length > 0 || this.seen.length > 0) this.seen = clear.slice(0, MOST_SHOWN).map(([note]) => note)
  }

  #search(): void {
    let left = A_FRAME.objects
    for (const [zone, search] of this.#searches) {
      while (left > 0) {
        const { done, value: note } = search.next()
        if (done) {
          this.#searches.delete(zone)
          break
        }
        left -= note ? NOTE_COST : 1
        if (!note) continue
        this.#zones.get(zone)?.push(note)
        this.#nextLook = 0
      }
    }
  }

  /** Returns whether the picture has changed. */
  #follow(camera: Camera): boolean {
    camera.getWorldPosition(point)
    if (point.distanceTo(this.#eye) > MOVED.jump) this.#sightings.clear()
    this.#eye.copy(point)
    toScreen.copy(camera.matrixWorld).invert().premultiply(camera.projectionMatrix)
    if (toScreen.equals(this.#toScreen)) return false
    this.#toScreen.copy(toScreen)
    return true
  }

  /** To its nearest side, so that a large object is not too far while one stands at it. */
  #distanceTo(note: Note): number {
    positionOf(note, point)
    return bounds.set(point, point).expandByVector(note.extent).distanceToPoint(this.#eye)
  }

  #findCandidates(): void {
    const sightings = new Map<Note, Sighting>()
    for (const notes of this.#zones.values()) {
      for (const note of notes) {
        const distance = this.#distanceTo(note)
        if (distance > this.#reach) continue
        const { x, y, z } = this.project(note, point)
        if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1) || isHidden(note.object)) continue
        const sighting = this.#sightings.get(note) ?? { distance, isClear: false, castFrom: null, castAt: 0 }
        sighting.distance = distance
        sightings.set(note, sighting)
      }
    }
    this.#sightings = sightings
  }

  /** By how far the camera has moved since its last ray, as seen from the note. One that is shown must not linger. */
  #urgencyOf({ castFrom, distance, isClear }: Sighting): number {
    const moved = castFrom?.distanceTo(this.#eye) ?? MOVED.jump
    return moved < MOVED.least ? 0 : (moved * (isClear ? 4 : 1)) / (distance + 1)
  }

  #castRays(camera: Camera, takesOldest: boolean): void {
    const all = [...this.#sightings].map(([note, sighting]) => ({ note, sighting, urgency: this.#urgencyOf(sighting) }))
    all.sort((a, b) => b.urgency - a.urgency || a.sighting.castAt - b.sighting.castAt)
    const urgent = all.filter(({ urgency }) => urgency > 0).length
    this.#hasRaysDue = urgent > A_FRAME.rays
    const count = Math.max(Math.min(urgent, A_FRAME.rays), takesOldest ? 1 : 0)
    const roots = [...this.#zones.keys()].map(({ object }) => object)
    for (const { note, sighting } of all.slice(0, count)) {
      sighting.isClear = this.#sight.isClear(camera, this.#eye, positionOf(note, point), note.object, roots)
      sighting.castFrom = this.#eye.clone()
      sighting.castAt = this.#clock
    }
  }
}
