import type { Intersection, Mesh, Object3D } from 'three'
import { BAKED_KEY, type BakedNode } from '../format/extras.ts'
import type { Json } from '../format/json.ts'
import { objectRunsByVertex } from './load/build-geometries.ts'
import type { Model } from './load/build-model.ts'

/** An object as its artist exported it. */
export interface ExportedObject {
  zone: string
  name: string
  /** Its custom properties. */
  properties: Record<string, Json>
}

type Description = Omit<ExportedObject, 'zone'>

/** The name and the custom properties that an object was exported with, or null if it had no name. */
export function describeObject({ userData }: Object3D): Description | null {
  const { name, seamwalk: _tags, [BAKED_KEY]: _baked, ...properties } = userData
  return typeof name === 'string' && name ? { name, properties } : null
}

/** The marker of the run that holds `element`. See `BakedNode.objectRuns`. */
function markerIndexAt(runs: ArrayLike<number>, element: number): number {
  let marker = -1
  for (let i = 0; i < runs.length && runs[i] <= element; i += 2) marker = runs[i + 1]
  return marker
}

/** Which of a model's exported objects a ray has hit. */
export function describeHit({ root, markers, objectRuns }: Model, hit: Intersection): Description | null {
  const runs = objectRuns.get(hit.object) ?? objectRunsByVertex.get((hit.object as Mesh).geometry)
  if (runs) {
    const marker = markers[markerIndexAt(runs, hit.instanceId ?? hit.face?.a ?? 0)]
    if (!marker) return null
    return (marker.userData[BAKED_KEY] as BakedNode | undefined)?.cutFrom ?? describeObject(marker)
  }
  // An object with several materials is a named group of meshes.
  for (let object: Object3D | null = hit.object; object && object !== root; object = object.parent) {
    const description = describeObject(object)
    if (description) return description
  }
  return null
}
