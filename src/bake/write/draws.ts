import type { Material, Node } from '@gltf-transform/core'
import { MARKER_ATTRIBUTE } from '../../format/vertex.ts'
import type { Painter } from '../blockout/paint.ts'
import { authoredLevelsOf, levelledKindsIn } from '../detail/authored-levels.ts'
import type { ClusterWriter } from '../detail/clusters.ts'
import type { Reducible } from '../detail/levels.ts'
import { groupBy } from '../group-by.ts'
import { type Geometry, joined, layoutOf, vertexCount, withAttribute } from '../mesh/geometry.ts'
import { splitIntoBatches } from '../mesh/partition.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { boundsOfInstances, hasTriangles, type MeshInstance, placed } from '../zone/mesh-instance.ts'
import type { MarkerOf } from './markers.ts'
import type { Reused } from './pieces.ts'

/** Merged geometry is cut at this size: 16-bit indices, a small upload, and something to cull or to draw coarsely. */
const MERGED_TRIANGLES = 12_000
/** Up to this many see-through meshes stay apart, so that the renderer can sort them. */
const MOST_SORTED = 12

const isSeeThrough = (material: Material | null): boolean => material?.getAlphaMode() === 'BLEND'

/** A renderer does not turn the sign of a mirrored instance's tangents, so that one is merged. */
const canBeInstanced = ({ geometry, matrix }: MeshInstance): boolean =>
  isUnsheared(matrix) && !(geometry.attributes.TANGENT && matrix.determinant() < 0)

/** Draws those of `instances` that have authored levels, and returns the ones that it has drawn. */
export async function writeLevelled(
  writer: ClusterWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  markerOf: MarkerOf,
  paint: Painter,
): Promise<Set<MeshInstance>> {
  const written: MeshInstance[][] = []
  for (const objects of levelledKindsIn(instances)) {
    const authored = authoredLevelsOf(objects[0], paint)
    if (authored.levels.length < 2) continue
    const placements = objects.map(({ finest }) => ({
      matrix: finest[0].matrix,
      bounds: boundsOfInstances(finest),
      marker: markerOf(finest[0]),
    }))
    await writer.addAuthored(parent, authored, placements)
    written.push(objects.flatMap(({ finest }) => finest))
  }
  return new Set(written.flat())
}

/** Draws static meshes in as few calls as their materials allow. With `markerOf`, each can be traced to its objects. */
export async function writeDraws(
  writer: ClusterWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  reused: Reused['geometries'],
  markerOf?: MarkerOf,
): Promise<void> {
  const canSort = instances.filter(({ material }) => isSeeThrough(material)).length <= MOST_SORTED
  const visible = instances.filter((instance) => hasTriangles(instance) && instance.matrix.getMaxScaleOnAxis() > 0)
  const merged: Reducible[] = []

  for (const [material, withMaterial] of groupBy(visible, (instance) => instance.material)) {
    // The thickness of a volume scales with its node, so that scale cannot be applied to the vertices.
    const hasVolume = Boolean(material?.getExtension('KHR_materials_volume'))
    const needsOwnNode = hasVolume || (canSort && isSeeThrough(material))
    const toMerge: MeshInstance[] = []
    for (const [geometry, uses] of groupBy(withMaterial, (instance) => instance.geometry)) {
      const toInstance: MeshInstance[] = []
      for (const instance of uses) {
        if (instance.scatter || ((needsOwnNode || reused.has(geometry)) && canBeInstanced(instance)))
          toInstance.push(instance)
        else toMerge.push(instance)
      }
      if (toInstance.length === 0) continue
      const placements = toInstance.map((each) => ({
        matrix: each.matrix,
        scatter: each.scatter,
        bounds: each.bounds,
        marker: markerOf?.(each),
      }))
      const draws = needsOwnNode ? placements.map((placement) => [placement]) : [placements]
      await writer.addInstanced(parent, { geometry, material, piece: reused.get(geometry) }, draws)
    }
    for (const geometry of mergedBatchesOf(toMerge, markerOf)) merged.push({ geometry, material })
  }
  await writer.addMerged(parent, merged)
}

function mergedBatchesOf(instances: readonly MeshInstance[], markerOf: MarkerOf | undefined): Geometry[] {
  function prepare(instance: MeshInstance): Geometry {
    const markers = markerOf ? new Float32Array(vertexCount(instance.geometry)).fill(markerOf(instance)) : null
    return withAttribute(placed(instance), MARKER_ATTRIBUTE, markers)
  }
  const byLayout = groupBy(instances, ({ geometry }) => layoutOf(geometry))
  return [...byLayout.values()].flatMap((alike) => splitIntoBatches(joined(alike.map(prepare)), MERGED_TRIANGLES))
}
