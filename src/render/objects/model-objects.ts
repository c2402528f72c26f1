import {
  type Box3,
  type ColorRepresentation,
  type InstancedMesh,
  type Intersection,
  Matrix4,
  type Mesh,
  type Object3D,
} from 'three'
import { markerAt } from '../../format/extras.ts'
import { createDisposeScope, type DisposeScope, disposeNow } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { Backend } from '../backend.ts'
import type { Model } from '../model/model.ts'
import { raycastIfVisible } from '../scene/raycast.ts'
import { createDormantObjects, isShownIn } from './dormant-objects.ts'
import { boundsOfParts, createMergedDraws, runsOf } from './merged-draws.ts'
import { drawTinted, tintObject } from './tint.ts'

/** What an app lays over an exported object. */
export interface ObjectOverride {
  visible?: boolean
  /** Takes the place of its materials' base colour. Their textures still show. */
  tint?: ColorRepresentation
  /** For an object that an app can address. By default it is solid while it is visible. */
  solid?: boolean
}

/** The exported objects of a model with its own materials, however each of them is drawn. */
export interface ModelObjects {
  /** The kept objects that are drawn by themselves, by marker, each with its world matrix as it was exported. */
  readonly movable: ReadonlyMap<number, { object: Object3D; restMatrix: Matrix4 }>
  /** Meshes that need the programs which objects will need once they are drawn by themselves. */
  readonly spares: readonly Mesh[]
  /** The object or the marker that a ray has hit. */
  objectOf(hit: Intersection): Object3D | null
  isSolid(object: Object3D): boolean
  /** The bounds of the merged object that a marker stands for, at its present level. Null for any other object. */
  boundsOfMerged(marker: Object3D): Box3 | null
  /** Takes the place of the last ones. */
  setOverrides(overrides: ReadonlyMap<Object3D, ObjectOverride>): void
  /** Call in each frame in which the model is drawn, after levels have been swapped. */
  update(): void
}

const isSameOverride = (a: ObjectOverride, b: ObjectOverride | undefined): boolean =>
  b !== undefined && a.visible === b.visible && a.tint === b.tint && a.solid === b.solid

/** Makes a hit on a merged mesh look like one on the dormant object that it stands for. */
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

export function* createModelObjects(model: Model, backend: Backend, scope: DisposeScope): Task<ModelObjects> {
  const { markers, firstStaticMarker } = model
  const movable = new Map<number, { object: Object3D; restMatrix: Matrix4 }>()
  const markerOf = new Map<Object3D, number>()
  for (const [marker, object] of markers.entries()) {
    markerOf.set(object, marker)
    if (marker % 1024 === 1023) yield
  }
  const draws = createMergedDraws(model)
  const dormant = yield* createDormantObjects(model, draws, markerOf, (marker) =>
    movable.set(marker, { object: markers[marker], restMatrix: dormant.restMatrixOf(markers[marker]) }),
  )
  for (const [marker, object] of markers.slice(0, firstStaticMarker).entries()) {
    if (!dormant.has(object)) movable.set(marker, { object, restMatrix: object.matrixWorld.clone() })
  }
  const applied = new Map<Object3D, { override: ObjectOverride; scope: DisposeScope }>()
  /** The marker that each hit on a merged mesh was traced to is in its `index`. */
  const traced = new WeakSet<Object3D>()
  let tintedRevision = 0

  /** react-three-fiber tells one hovered thing from the next by `object`, `index` and `instanceId`. */
  function trace(mesh: Mesh, markerOfHit: (hit: Intersection) => number): void {
    traced.add(mesh)
    mesh.raycast = (raycaster, hits) => {
      const first = hits.length
      raycastIfVisible.call(mesh, raycaster, hits)
      for (const hit of hits.slice(first)) {
        hit.index = markerOfHit(hit)
        if (dormant.has(markers[hit.index])) redirect(hit, markers[hit.index])
      }
    }
  }

  function overrideStatic(marker: number, { visible = true, tint }: ObjectOverride, until: DisposeScope): void {
    if (visible && tint === undefined) return
    draws.setOmitted(marker, true)
    until.add(() => draws.setOmitted(marker, false))
    if (!visible || tint === undefined) return
    for (const part of draws.partsOf(marker)) trace(drawTinted(backend, part, tint, until), () => marker)
  }

  function overrideKept(object: Object3D, { visible, tint }: ObjectOverride, until: DisposeScope): void {
    dormant.wake(object)
    if (tint !== undefined) tintObject(backend, object, tint, until)
    if (visible === undefined) return
    const before = object.visible
    object.visible = visible
    until.add(() => {
      object.visible = before
    })
  }

  function apply(object: Object3D, override: ObjectOverride): void {
    const marker = markerOf.get(object) ?? -1
    const until = createDisposeScope()
    if (marker >= firstStaticMarker) overrideStatic(marker, override, until)
    else overrideKept(object, override, until)
    applied.set(object, { override, scope: until })
  }

  function setOverrides(overrides: ReadonlyMap<Object3D, ObjectOverride>): void {
    // Newest first, since the tint of a child lies over that of its parent.
    for (const [object, each] of [...applied].reverse()) {
      if (isSameOverride(each.override, overrides.get(object))) continue
      disposeNow(each.scope)
      applied.delete(object)
    }
    for (const [object, override] of overrides) if (!applied.has(object)) apply(object, override)
  }

  /** A tinted part shares the vertices of a level, which may have been freed. */
  function retintStatics(): void {
    for (const [object, each] of applied) {
      if (each.override.tint === undefined || (markerOf.get(object) ?? -1) < firstStaticMarker) continue
      disposeNow(each.scope)
      apply(object, each.override)
    }
    tintedRevision = draws.revision
  }

  function isSolid(object: Object3D): boolean {
    for (let above: Object3D | null = object; above && applied.size > 0; above = above.parent) {
      const solid = applied.get(above)?.override.solid
      if (solid !== undefined) return solid
    }
    return isShownIn(model.root, object)
  }

  for (const mesh of model.mergedMeshes) {
    trace(mesh, (hit) => markerAt(runsOf(model, mesh), hit.instanceId ?? hit.face?.a ?? 0))
  }
  scope.add(() => {
    setOverrides(new Map())
    dormant.dispose()
    draws.dispose()
  })
  return {
    movable,
    spares: dormant.samples,
    objectOf: (hit) => (traced.has(hit.object) ? (markers[hit.index ?? -1] ?? null) : hit.object),
    isSolid,
    boundsOfMerged(object) {
      const marker = markerOf.get(object) ?? -1
      return marker >= firstStaticMarker ? boundsOfParts(draws.partsOf(marker)) : null
    },
    setOverrides,
    update() {
      dormant.update()
      draws.update()
      if (tintedRevision === draws.revision) return
      retintStatics()
      draws.update()
    },
  }
}
