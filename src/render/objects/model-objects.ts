import {
  Box3,
  Color,
  type ColorRepresentation,
  type InstancedMesh,
  type Intersection,
  Matrix4,
  type Mesh,
  type Object3D,
} from 'three'
import { createDisposeScope, type DisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { LateBackend } from '../late-backend.ts'
import type { Model } from '../model/model.ts'
import { raycastIfVisible } from '../scene/raycast.ts'
import { MergedDraws, type MoveListener, objectIdIn } from './merged-draws.ts'
import { isShownIn, MergedObjects } from './merged-objects.ts'
import { whyNotAddressable, whyNotStatic } from './override-limits.ts'
import { boundsOfParts } from './parts.ts'
import { TintedMaterials } from './tinted-materials.ts'

/** What an app lays over an exported object. */
export interface ObjectOverride {
  visible?: boolean
  /** Takes the place of its materials' base colour. Their textures still show. */
  tint?: ColorRepresentation
  /** For an object that an app can address. By default it is solid while it is visible. */
  solid?: boolean
}

export interface ModelObjectsOptions {
  model: Model
  backend: LateBackend
  scope: DisposeScope
  /** Counts bytes under the memory ceiling until `scope` ends. That may change any cluster's level. */
  reserveNow(bytes: number, scope: DisposeScope): void
  onMoved: MoveListener
}

/** An object is in place within this many metres, or radians. */
const AT_REST = 0.2
const SMALLEST_STEP_BYTES = 16_384

interface Applied {
  override: ObjectOverride
  tint: Color | null
  /** What `visible` was before the override set it. */
  wasVisible?: boolean
}

/** Makes a hit on a merged mesh look like one on the merged object that it stands for. */
function redirect(hit: Intersection, object: Object3D): void {
  const matrix = new Matrix4()
  if (hit.instanceId !== undefined) (hit.object as InstancedMesh).getMatrixAt(hit.instanceId, matrix)
  // The inverse transpose of the way from the mesh's coordinates to the object's.
  matrix.premultiply(hit.object.matrixWorld).invert().multiply(object.matrixWorld).transpose()
  hit.face?.normal.transformDirection(matrix)
  hit.normal?.transformDirection(matrix)
  hit.object = object
  hit.instanceId = undefined
}

/** The exported objects of a model with its own materials, however each of them is drawn. */
export class ModelObjects {
  /** The addressable objects whose colliders follow them, by id, each with its world matrix as it was exported. */
  readonly movable = new Map<number, { object: Object3D; restMatrix: Matrix4 }>()
  readonly #options: ModelObjectsOptions
  readonly #idOf = new Map<Object3D, number>()
  readonly #draws: MergedDraws
  readonly #tinted: TintedMaterials
  readonly #merged: MergedObjects
  readonly #applied = new Map<Object3D, Applied>()
  /** The id that each hit on one of these was traced to is in its `index`. */
  readonly #traced = new WeakSet<Object3D>()
  readonly #changedIds = new Set<number>()
  #reserved = { bytes: 0, scope: createDisposeScope() }

  static *create(options: ModelObjectsOptions): Task<ModelObjects> {
    const objects = new ModelObjects(options)
    yield* objects.#list()
    return objects
  }

  private constructor(options: ModelObjectsOptions) {
    const { model, backend, scope, onMoved } = options
    this.#options = options
    this.#draws = new MergedDraws(model, onMoved)
    this.#tinted = new TintedMaterials(backend, scope)
    this.#merged = new MergedObjects({
      ...{ model, scope, draws: this.#draws, tinted: this.#tinted, idOf: this.#idOf },
      onChanged: (object, isAsBaked) => this.#noteChange(object, isAsBaked),
      onOwnDraw: (mesh) => this.#applyTint(mesh),
    })
    for (const mesh of model.mergedMeshes) this.#trace(mesh)
    scope.add(() => {
      this.#draws.dispose()
      this.#releaseMemory()
    })
  }

  /** Meshes that need the programs which merged objects will need once they are separate. */
  get variants(): readonly Mesh[] {
    return this.#merged.variants
  }

  /** The object that a ray has hit, or the empty that stands for it. */
  objectOf(hit: Intersection): Object3D | null {
    return this.#traced.has(hit.object) ? (this.#options.model.objectsById[hit.index ?? -1] ?? null) : hit.object
  }

  isSolid(object: Object3D): boolean {
    return this.#nearest(object, ({ override }) => override.solid) ?? isShownIn(this.#options.model.root, object)
  }

  isInPlace(object: Object3D): boolean {
    let isAtRest = true
    object.updateWorldMatrix(true, true)
    object.traverse((below) => {
      const rest = this.#merged.has(below)
        ? this.#merged.restMatrixOf(below)
        : this.movable.get(this.#idOf.get(below) ?? -1)?.restMatrix
      isAtRest &&= rest?.elements.every((value, i) => Math.abs(value - below.matrixWorld.elements[i]) < AT_REST) ?? true
    })
    return isAtRest && this.isSolid(object)
  }

  /** The ids of the merged objects among `movable` that have changed since the last call. */
  takeChangedIds(): number[] {
    const ids = [...this.#changedIds]
    if (ids.length > 0) this.#changedIds.clear()
    return ids
  }

  /** Whether `takeChangedIds` will tell of an object's next change. Any other object has to be looked at. */
  tellsOfChanges(object: Object3D): boolean {
    return this.#merged.isDrawnMerged(object)
  }

  /** The bounds of the static object that an empty stands for, at its present level. Null for any other object. */
  boundsOfStatic(empty: Object3D): Box3 | null {
    const id = this.#staticIdOf(empty)
    return id === undefined ? null : boundsOfParts(this.#draws.partsOf(id))
  }

  /** Unlike three's `setFromObject`, it gives no merged object a geometry of its own. */
  boundsOf(object: Object3D): Box3 | null {
    const bounds = this.boundsOfStatic(object) ?? new Box3()
    object.updateWorldMatrix(true, true)
    object.traverse((below) => {
      const id = this.#idOf.get(below)
      if (id !== undefined && this.#merged.has(below)) {
        const motion = this.#merged.restMatrixOf(below).clone().invert().premultiply(below.matrixWorld)
        bounds.union(boundsOfParts(this.#draws.partsOf(id)).applyMatrix4(motion))
      } else if ('isMesh' in below) {
        bounds.expandByObject(below)
      }
    })
    return bounds.isEmpty() ? null : bounds
  }

  /** Why an override could not take effect, and what to do about it. Null if it can. */
  whyNot(object: Object3D, override: ObjectOverride): string | null {
    const id = this.#staticIdOf(object)
    if (id === undefined) return whyNotAddressable(object, override, (each) => this.#idOf.has(each))
    return whyNotStatic(this.#options.model, id, override, () => this.#draws.materialsOf(id))
  }

  /** Takes the place of the object's last override. An empty one takes that away. */
  setOverride(object: Object3D, override: ObjectOverride): void {
    const before = this.#applied.get(object)
    const isSameTint = before !== undefined && before.override.tint === override.tint
    const tint = isSameTint ? before.tint : override.tint === undefined ? null : new Color(override.tint)
    const applied: Applied = { override, tint }
    if (Object.keys(override).length > 0) this.#applied.set(object, applied)
    else this.#applied.delete(object)
    const id = this.#staticIdOf(object)
    if (id === undefined) this.#overrideAddressable(object, applied, before)
    else this.#draws.edit(id, { isHidden: override.visible === false, tint })
  }

  /** Shows what has changed. Call after levels have been swapped, and before the model is drawn. */
  update(): void {
    const haveObjectsChanged = this.#merged.update()
    if (!this.#draws.update() && !haveObjectsChanged) return
    // Making room may take this model's own finer levels, whose edits then go to coarser ones.
    while (this.#reserveMore()) this.#draws.update()
    if (!this.#draws.hasEdits) this.#releaseMemory()
  }

  *#list(): Task {
    const { objectsById, firstStaticId } = this.#options.model
    for (const [id, object] of objectsById.entries()) {
      this.#idOf.set(object, id)
      if (id % 1024 === 1023) yield
    }
    yield* this.#merged.watch()
    for (const [id, object] of objectsById.slice(0, firstStaticId).entries()) {
      if (!this.#merged.has(object)) this.movable.set(id, { object, restMatrix: object.matrixWorld.clone() })
      if (id % 1024 === 1023) yield
    }
  }

  /** react-three-fiber tells one hovered thing from the next by `object`, `index` and `instanceId`. */
  #trace(mesh: Mesh): void {
    const { model } = this.#options
    this.#traced.add(mesh)
    mesh.raycast = (raycaster, hits) => {
      const first = hits.length
      raycastIfVisible.call(mesh, raycaster, hits)
      for (const hit of hits.slice(first)) {
        hit.index = objectIdIn(model, mesh, hit.instanceId ?? hit.face?.a ?? 0)
        const object = model.objectsById[hit.index]
        if (this.#merged.has(object)) redirect(hit, object)
      }
    }
  }

  #staticIdOf(object: Object3D): number | undefined {
    const id = this.#idOf.get(object)
    return id !== undefined && id >= this.#options.model.firstStaticId ? id : undefined
  }

  /** A value of the override on an object, or else of the nearest above it that has one. */
  #nearest<Value>(object: Object3D, pick: (applied: Applied) => Value | null | undefined): Value | null {
    for (let above: Object3D | null = object; above && this.#applied.size > 0; above = above.parent) {
      const applied = this.#applied.get(above)
      const value = applied && pick(applied)
      if (value !== undefined && value !== null) return value
    }
    return null
  }

  #overrideAddressable(object: Object3D, applied: Applied, before: Applied | undefined): void {
    const { visible, solid } = applied.override
    if (visible !== undefined) applied.wasVisible = before?.wasVisible ?? object.visible
    if (visible !== before?.override.visible) object.visible = visible ?? before?.wasVisible ?? true
    if (solid !== before?.override.solid) object.traverse((below) => this.#noteChange(below, false))
    if (applied.tint === (before?.tint ?? null)) return
    object.traverse((below) => {
      if ('material' in below) this.#applyTint(below as Mesh)
    })
  }

  #applyTint(mesh: Mesh): void {
    const tint = this.#nearest(mesh, (applied) => applied.tint)
    const isMerged = this.#merged.isDrawnMerged(mesh)
    const id = this.#idOf.get(mesh)
    if (id !== undefined && this.#merged.has(mesh)) this.#draws.edit(id, { tint: isMerged ? tint : null })
    this.#tinted.set(mesh, isMerged ? null : tint)
  }

  /** A merged object's collider stays merged too, until the object first differs from what was baked. */
  #noteChange(object: Object3D, isAsBaked: boolean): void {
    const id = this.#idOf.get(object)
    if (id === undefined || !this.#merged.has(object) || (isAsBaked && !this.movable.has(id))) return
    if (!this.movable.has(id)) this.movable.set(id, { object, restMatrix: this.#merged.restMatrixOf(object) })
    this.#changedIds.add(id)
  }

  /**
   * Counts the most bytes that the changes have taken, until all are undone. Giving some back sooner would bring back the
   * finer levels that made room for them, and those would need them again. Returns whether the count has risen.
   */
  #reserveMore(): boolean {
    const bytes = this.#draws.addedBytes + this.#merged.separateBytes
    const reserved = this.#reserved
    if (bytes <= reserved.bytes) return false
    // In steps, since a level that is given up takes its edits with it, and less is then needed.
    const missing = bytes - reserved.bytes
    const step = missing > SMALLEST_STEP_BYTES ? Math.ceil(missing / 4) : missing
    this.#options.reserveNow(step, reserved.scope)
    reserved.bytes += step
    return true
  }

  #releaseMemory(): void {
    disposeNow(this.#reserved.scope)
    this.#reserved = { bytes: 0, scope: createDisposeScope() }
  }
}
