import { Box3, BufferGeometry, Float32BufferAttribute, InstancedMesh, Matrix4, type Mesh, Vector3 } from 'three'
import { cornersWhere, markerAt, markersIn } from '../../format/extras.ts'
import { objectRunsByVertex, withCorners } from '../model/build-geometries.ts'
import type { Model } from '../model/model.ts'
import { disposeOfIndex } from '../scene/objects.ts'

/** What one merged or instanced mesh draws of an object. With neither list, it is all of the mesh. */
export interface Part {
  mesh: Mesh
  /** The mesh's present level, with nothing left out. */
  geometry: BufferGeometry
  corners?: number[]
  instances?: Matrix4[]
}

/** Finds single objects in the draws of a model, and leaves them out. */
export interface MergedDraws {
  /** Rises whenever a mesh changes level, which outdates its parts. */
  readonly revision: number
  partsOf(marker: number): Part[]
  setOmitted(marker: number, isOmitted: boolean): void
  /** Call after levels have been swapped, and before the frame is drawn. */
  update(): void
  dispose(): void
}

interface Draw {
  mesh: Mesh
  geometry: BufferGeometry
  /** Stands in for `geometry` while some of that is left out. */
  reduced: BufferGeometry | null
  /** Those that the bake gave it. Other zones may share the array, so it is never written to. */
  matrices: ArrayLike<number> | null
  markers: Set<number> | null
  isStale: boolean
}

export const runsOf = ({ objectRuns }: Model, mesh: Mesh): ArrayLike<number> =>
  objectRuns.get(mesh) ?? objectRunsByVertex.get(mesh.geometry) ?? []

/** One geometry of the triangles of some parts, in the coordinates of an object whose world matrix is `frame`. */
export function extractGeometry(parts: readonly Part[], frame: Matrix4): BufferGeometry {
  const geometry = new BufferGeometry()
  const vertices = parts.map(({ corners }) => [...new Set(corners)])
  for (const [name, { itemSize }] of Object.entries(parts[0].geometry.attributes)) {
    const values: number[] = []
    for (const [i, part] of parts.entries()) {
      const source = part.geometry.attributes[name]
      for (const vertex of vertices[i]) for (let c = 0; c < itemSize; c++) values.push(source.getComponent(vertex, c))
    }
    geometry.setAttribute(name, new Float32BufferAttribute(values, itemSize))
  }
  let first = 0
  const corners = parts.flatMap((part, i) => {
    const numbers = new Map(vertices[i].map((vertex, k) => [vertex, first + k]))
    first += numbers.size
    return (part.corners ?? []).map((vertex) => numbers.get(vertex) as number)
  })
  // The bake reversed a mirrored object's triangles, which the renderer is about to do again.
  geometry.setIndex(frame.determinant() < 0 ? corners.reverse() : corners)
  // All the merged meshes of a model stand at the same origin.
  return geometry.applyMatrix4(frame.clone().invert().multiply(parts[0].mesh.matrixWorld))
}

/** In world coordinates. */
export function boundsOfParts(parts: readonly Part[]): Box3 {
  const bounds = new Box3()
  const point = new Vector3()
  for (const { mesh, geometry, corners = geometry.index?.array ?? [], instances = [new Matrix4()] } of parts) {
    for (const matrix of instances.map((instance) => instance.clone().premultiply(mesh.matrixWorld))) {
      for (const vertex of corners)
        bounds.expandByPoint(point.fromBufferAttribute(geometry.attributes.position, vertex).applyMatrix4(matrix))
    }
  }
  return bounds
}

export function createMergedDraws(model: Model): MergedDraws {
  const omitted = new Set<number>()
  let draws: Draw[] | null = null
  let revision = 0

  function followLevel(draw: Draw): void {
    const { geometry } = draw.mesh
    if (geometry === draw.geometry || geometry === draw.reduced) return
    draw.geometry = geometry
    draw.markers = null
    draw.isStale ||= omitted.size > 0
    revision++
  }

  function has(draw: Draw, marker: number): boolean {
    draw.markers ??= markersIn(runsOf(model, draw.mesh))
    return draw.markers.has(marker)
  }

  /** Nothing is listed until an app first changes an object. */
  function drawsWith(marker: number): Draw[] {
    draws ??= model.mergedMeshes.map((mesh) => {
      const matrices = mesh instanceof InstancedMesh ? mesh.instanceMatrix.array : null
      return { mesh, geometry: mesh.geometry, reduced: null, matrices, markers: null, isStale: false }
    })
    draws.forEach(followLevel)
    return draws.filter((draw) => has(draw, marker))
  }

  function partOf({ mesh, geometry, matrices }: Draw, marker: number): Part {
    const runs = runsOf(model, mesh)
    if (!model.objectRuns.has(mesh)) {
      return { mesh, geometry, corners: cornersWhere(geometry.index?.array ?? [], runs, (each) => each === marker) }
    }
    if (!matrices) return { mesh, geometry }
    const instances: Matrix4[] = []
    for (let run = 0; run < runs.length; run += 2) {
      if (runs[run + 1] !== marker) continue
      const end = runs[run + 2] ?? matrices.length / 16
      for (let i = runs[run]; i < end; i++) instances.push(new Matrix4().fromArray(matrices, i * 16))
    }
    return { mesh, geometry, instances }
  }

  function leaveOut(draw: Draw): void {
    const { mesh, geometry, matrices } = draw
    const runs = runsOf(model, mesh)
    if (mesh instanceof InstancedMesh && matrices) {
      const array = Float32Array.from(matrices)
      // An instance of no size draws nothing.
      for (let i = 0; i < mesh.count; i++) if (omitted.has(markerAt(runs, i))) array.fill(0, i * 16, i * 16 + 12)
      mesh.instanceMatrix.array = array
      mesh.instanceMatrix.needsUpdate = true
    } else if (model.objectRuns.has(mesh)) {
      mesh.visible = !omitted.has(runs[1])
    } else {
      const indices = geometry.index?.array ?? []
      const corners = cornersWhere(indices, runs, (marker) => !omitted.has(marker))
      if (draw.reduced) disposeOfIndex(draw.reduced)
      draw.reduced = corners.length < indices.length ? withCorners(geometry, corners) : null
      mesh.geometry = draw.reduced ?? geometry
    }
  }

  return {
    get revision() {
      return revision
    },
    partsOf: (marker) => drawsWith(marker).map((draw) => partOf(draw, marker)),
    setOmitted(marker, isOmitted) {
      if (omitted.has(marker) === isOmitted) return
      if (isOmitted) omitted.add(marker)
      else omitted.delete(marker)
      for (const draw of drawsWith(marker)) draw.isStale = true
    },
    update() {
      for (const draw of draws ?? []) {
        followLevel(draw)
        if (draw.isStale) leaveOut(draw)
        draw.isStale = false
      }
    },
    dispose() {
      for (const { reduced } of draws ?? []) if (reduced) disposeOfIndex(reduced)
    },
  }
}
