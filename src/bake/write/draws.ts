import type { Material, Node } from '@gltf-transform/core'
import { groupBy } from '../group-by.ts'
import { type Geometry, joined, layoutOf, triangleCount, vertexCount } from '../mesh/geometry.ts'
import { splitIntoBatches } from '../mesh/partition.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { hasTriangles, type MeshInstance, placed } from '../zone/mesh-instance.ts'
import type { MarkerOf } from './markers.ts'
import type { ModelWriter } from './model-writer.ts'
import { withMarker } from './object-runs.ts'
import type { Reused } from './pieces.ts'

/** Merged geometry is cut at about this size: 16-bit indices, an upload that fits in a frame, and something to cull. */
const MERGED_VERTICES = 60_000
/** Up to this many see-through meshes stay apart, so that the renderer can sort them. */
const MOST_SORTED = 12

const isSeeThrough = (material: Material | null): boolean => material?.getAlphaMode() === 'BLEND'

/** Draws static meshes in as few calls as their materials allow. With `markerOf`, each draw gets `objectRuns`. */
export function writeDraws(
  writer: ModelWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  reused: Reused['geometries'],
  markerOf?: MarkerOf,
): void {
  const canSort = instances.filter(({ material }) => isSeeThrough(material)).length <= MOST_SORTED
  const visible = instances.filter((instance) => hasTriangles(instance) && instance.matrix.getMaxScaleOnAxis() > 0)

  for (const [sourceMaterial, withMaterial] of groupBy(visible, (instance) => instance.material)) {
    const material = sourceMaterial && writer.copy(sourceMaterial)
    // The thickness of a volume scales with its node, so that scale cannot be applied to the vertices.
    const hasVolume = Boolean(sourceMaterial?.getExtension('KHR_materials_volume'))
    const needsOwnNode = hasVolume || (canSort && isSeeThrough(sourceMaterial))
    const toMerge: MeshInstance[] = []
    for (const [geometry, uses] of groupBy(withMaterial, (instance) => instance.geometry)) {
      const toInstance: MeshInstance[] = []
      for (const instance of uses) {
        if ((needsOwnNode || reused.has(geometry)) && isUnsheared(instance.matrix)) toInstance.push(instance)
        else toMerge.push(instance)
      }
      if (toInstance.length === 0) continue
      const mesh = writer.mesh(geometry, material, reused.get(geometry))
      const placements = toInstance.map((instance) => ({ matrix: instance.matrix, marker: markerOf?.(instance) }))
      const draws = needsOwnNode ? placements.map((placement) => [placement]) : [placements]
      for (const draw of draws) writer.addInstances(parent, mesh, draw)
    }
    addMerged(writer, parent, toMerge, material, markerOf)
  }
}

function addMerged(
  writer: ModelWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  material: Material | null,
  markerOf: MarkerOf | undefined,
): void {
  const prepare = (instance: MeshInstance): Geometry =>
    markerOf ? withMarker(placed(instance), markerOf(instance)) : placed(instance)
  for (const withLayout of groupBy(instances, ({ geometry }) => layoutOf(geometry)).values()) {
    const merged = joined(withLayout.map(prepare))
    const mostTriangles = Math.max(1, Math.floor((triangleCount(merged) * MERGED_VERTICES) / vertexCount(merged)))
    for (const batch of splitIntoBatches(merged, mostTriangles)) writer.addPlaced(parent, batch, material)
  }
}
