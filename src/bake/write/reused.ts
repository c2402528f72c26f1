import type { Geometry } from '../mesh/geometry.ts'
import type { SharedFile } from './store-model.ts'

/** The geometries that a zone stores once and places many times. */
export interface Reused {
  /** Each with its own file, if other zones share it. */
  geometries: ReadonlyMap<Geometry, SharedFile | undefined>
  /** For a shared geometry that is too large to be one collider: its parts, each in a file of its own. */
  colliderParts: ReadonlyMap<Geometry, ColliderPart[]>
}

export interface ColliderPart {
  geometry: Geometry
  sharedGeometry?: SharedFile
}
