import { type BufferGeometry, Mesh } from 'three'
import { prepareToWatch } from './watch.ts'

/** Where a mesh gets its geometry from, until it is given one. */
export interface GeometrySource {
  get(): BufferGeometry
  onReplaced(): void
}

/** The mesh of a merged object. It has no geometry until one is asked for. */
export class LazyMesh extends Mesh {
  declare geometrySource: GeometrySource | undefined
  /** The bake's placeholder, or else the app's own geometry. */
  declare givenGeometry: BufferGeometry
}

Object.defineProperty(LazyMesh.prototype, 'geometry', {
  get(this: LazyMesh) {
    return this.geometrySource?.get() ?? this.givenGeometry
  },
  set(this: LazyMesh, geometry: BufferGeometry) {
    this.geometrySource?.onReplaced()
    this.geometrySource = undefined
    this.givenGeometry = geometry
  },
})
prepareToWatch(LazyMesh.prototype)
