import { MeshoptSimplifier } from 'meshoptimizer'
import { groupBy } from '../group-by.ts'
import { type Geometry, triangleCount, weldedPositions, withIndices } from '../mesh/geometry.ts'
import type { HeavilyInstancedMesh, MeshInstance } from './mesh-instance.ts'

const LEAST = { copies: 8, triangles: 500_000 }
/** `error` is a share of its size. */
const ROUGH = { triangles: 200, error: 1 / 50 }

export function roughShapeOf(geometry: Geometry): Geometry {
  if (triangleCount(geometry) <= ROUGH.triangles) return geometry
  const welded = weldedPositions(geometry)
  const wanted = Math.min(welded.indices.length, ROUGH.triangles * 3)
  const [indices] = MeshoptSimplifier.simplify(
    welded.indices,
    welded.attributes.POSITION.values,
    3,
    wanted,
    ROUGH.error,
  )
  return indices.length > 0 ? withIndices(welded, indices) : welded
}

export function markHeavilyInstanced(instances: readonly MeshInstance[]): void {
  for (const [geometry, uses] of groupBy(instances, (instance) => instance.geometry)) {
    const triangles = triangleCount(geometry)
    if (triangles <= ROUGH.triangles || uses.length < LEAST.copies || uses.length * triangles < LEAST.triangles)
      continue
    const heavilyInstanced: HeavilyInstancedMesh = {
      copies: uses.length,
      rough: roughShapeOf(geometry),
      painted: new Map(),
    }
    for (const instance of uses) instance.heavilyInstanced = heavilyInstanced
  }
}

/** For a step that needs only shapes, and those only roughly. */
export const roughly = (instance: MeshInstance): MeshInstance =>
  instance.heavilyInstanced ? { ...instance, geometry: instance.heavilyInstanced.rough } : instance
