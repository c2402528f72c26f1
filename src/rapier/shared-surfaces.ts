import { cornersByObject, cornersWhere } from '../format/extras.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import type { SolidZone } from '../world/physics/physics.ts'
import type { Surface } from './surface.ts'

type ZoneObjects = NonNullable<SolidZone['objects']>

interface Shared {
  surface: Surface
  shape: ColliderShape
  /** By object id. It is made when the first object leaves. */
  corners?: Map<number, number[]>
  /** The objects that are still to be taken out of it, or to be given their part of it. */
  waiting: Set<number>
  /** The objects that have been taken out of it, each with whether its body has its part yet. */
  gone: Map<number, boolean>
}

/** Either is a few milliseconds of Rapier's work. */
const MOST_A_FRAME = { bodies: 16, surfaces: 4 }

/** The triangles of one object, with only the vertices that they use. */
function shapeOf(shared: Shared, id: number): ColliderShape {
  const { shape } = shared
  shared.corners ??= cornersByObject(shape.indices, shape.objectRuns ?? [])
  const corners = shared.corners.get(id) ?? []
  const numbers = new Map([...new Set(corners)].map((vertex, i) => [vertex, i]))
  const vertices = new Float32Array(numbers.size * 3)
  for (const [vertex, i] of numbers) vertices.set(shape.vertices.subarray(vertex * 3, vertex * 3 + 3), i * 3)
  const indices = Uint32Array.from(corners, (vertex) => numbers.get(vertex) as number)
  return { ...shape, vertices, indices, objectRuns: null }
}

/**
 * The surfaces that hold a zone's merged objects. An object that the app moves or hides is taken out of them, and gets a
 * body of its own once it is solid. When many change at once, that takes some frames.
 */
export class SharedSurfaces {
  readonly #objects: ZoneObjects
  readonly #addToBody: (id: number, shape: ColliderShape) => void
  readonly #surfaces = new Set<Surface>()
  readonly #byObject = new Map<number, Shared[]>()
  readonly #stale = new Set<Shared>()
  /** In this frame. */
  #bodiesLeft = 0

  constructor(objects: ZoneObjects, addToBody: (id: number, shape: ColliderShape) => void) {
    this.#objects = objects
    this.#addToBody = addToBody
  }

  get isSettled(): boolean {
    return this.#stale.size === 0
  }

  has(surface: Surface): boolean {
    return this.#surfaces.has(surface)
  }

  add(surface: Surface, shape: ColliderShape, ids: Iterable<number>): void {
    const shared: Shared = { surface, shape, waiting: new Set(), gone: new Map() }
    this.#surfaces.add(surface)
    for (const id of ids) this.#byObject.set(id, [...(this.#byObject.get(id) ?? []), shared])
  }

  /** Call for each change of an object that is no longer as it was baked. */
  onChanged(id: number): void {
    for (const shared of this.#byObject.get(id) ?? []) {
      if (shared.gone.get(id)) continue
      shared.waiting.add(id)
      this.#stale.add(shared)
    }
  }

  /** Call before a frame's steps, so that a new body has had one before anyone stands on it. */
  update(): void {
    this.#bodiesLeft = MOST_A_FRAME.bodies
    let surfacesLeft = MOST_A_FRAME.surfaces
    for (const shared of this.#stale) {
      if (surfacesLeft === 0 || this.#bodiesLeft === 0) break
      if (this.#takeOut(shared)) surfacesLeft--
    }
  }

  /** Returns whether it had to be rebuilt. */
  #takeOut(shared: Shared): boolean {
    const { surface, shape, waiting, gone } = shared
    const goneBefore = gone.size
    for (const id of waiting) {
      if (this.#bodiesLeft === 0) break
      waiting.delete(id)
      gone.set(id, this.#giveBodyIfSolid(shared, id))
    }
    if (waiting.size === 0) this.#stale.delete(shared)
    if (gone.size === goneBefore) return false
    const rest = cornersWhere(shape.indices, shape.objectRuns ?? [], (id) => !gone.has(id))
    surface.reshape({ ...shape, indices: Uint32Array.from(rest) })
    return true
  }

  #giveBodyIfSolid(shared: Shared, id: number): boolean {
    const movable = this.#objects.movable.get(id)
    if (!movable || !this.#objects.isSolid(movable.object)) return false
    this.#addToBody(id, shapeOf(shared, id))
    this.#bodiesLeft--
    return true
  }
}
