import type { Material, Node } from '@gltf-transform/core'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import type { Painter } from '../blockout/paint.ts'
import { authoredLevelsOf, levelledKindsIn } from '../detail/authored-levels.ts'
import type { BoundedPlacement, ClusterWriter } from '../detail/clusters.ts'
import type { Reducible } from '../detail/levels.ts'
import { groupBy } from '../group-by.ts'
import { type Geometry, joined, layoutOf, vertexCount, withAttribute } from '../mesh/geometry.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { boundsOfInstances, hasTriangles, type MeshInstance, placed } from '../zone/mesh-instance.ts'
import { batchesOf } from './batches.ts'
import type { ObjectIdOf } from './empties.ts'
import type { Reused } from './reused.ts'
import { isSeeThrough, sortedGroupsOf } from './see-through.ts'

const geometryOf = ({ geometry }: MeshInstance): Geometry => geometry

/** The thickness of a volume scales with its node, so that scale cannot be applied to the vertices. */
const hasVolume = (material: Material | null): boolean => Boolean(material?.getExtension('KHR_materials_volume'))

export const needsOwnNode = (material: Material | null): boolean => hasVolume(material) || isSeeThrough(material)

/** A renderer does not turn the sign of a mirrored instance's tangents, so that one is merged. */
const canBeInstanced = ({ geometry, matrix }: MeshInstance): boolean =>
  isUnsheared(matrix) && !(geometry.attributes.TANGENT && matrix.determinant() < 0)

/** Draws those of `instances` that have authored levels, and returns the ones that it has drawn. */
export async function writeLevelled(
  writer: ClusterWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  objectIdOf: ObjectIdOf,
  paint: Painter,
): Promise<Set<MeshInstance>> {
  const written: MeshInstance[][] = []
  for (const objects of levelledKindsIn(instances)) {
    const authored = authoredLevelsOf(objects[0], paint)
    if (authored.levels.length < 2) continue
    const placements = objects.map(({ finest }) => ({
      matrix: finest[0].matrix,
      bounds: boundsOfInstances(finest),
      objectId: objectIdOf(finest[0]),
    }))
    await writer.addAuthored(parent, authored, placements)
    written.push(objects.flatMap(({ finest }) => finest))
  }
  return new Set(written.flat())
}

/** Draws static meshes in as few calls as their materials allow. With `objectIdOf`, each can be traced to its objects. */
export async function writeDraws(
  writer: ClusterWriter,
  parent: Node,
  instances: readonly MeshInstance[],
  reused: Reused['geometries'],
  objectIdOf?: ObjectIdOf,
): Promise<void> {
  const visible = instances.filter((instance) => hasTriangles(instance) && instance.matrix.getMaxScaleOnAxis() > 0)
  const groups = groupsOf(visible)
  const isAlone = new Set(
    groups.flatMap((group) => (group.length === 1 && needsOwnNode(group[0].material) ? group : [])),
  )
  const isInstanced = (each: MeshInstance): boolean =>
    each.instanceGroup !== undefined || ((isAlone.has(each) || reused.has(each.geometry)) && canBeInstanced(each))
  const placementOf = (each: MeshInstance): BoundedPlacement => {
    const { matrix, instanceGroup, bounds } = each
    return { matrix, instanceGroup, bounds, objectId: objectIdOf?.(each) }
  }

  const merged: Reducible[] = []
  for (const [material, withMaterial] of groupBy(groups, ([first]) => first.material)) {
    const draws = withMaterial.flatMap((group) => [...groupBy(group.filter(isInstanced), geometryOf).values()])
    for (const [geometry, withGeometry] of groupBy(draws, ([first]) => first.geometry)) {
      const placements = withGeometry.map((draw) => draw.map(placementOf))
      await writer.addInstanced(parent, { geometry, material, sharedGeometry: reused.get(geometry) }, placements)
    }
    for (const group of withMaterial) {
      const toMerge = [...groupBy(group, geometryOf).values()].flat().filter((each) => !isInstanced(each))
      for (const geometry of mergedBatchesOf(toMerge, objectIdOf)) merged.push({ geometry, material })
    }
  }
  await writer.addMerged(parent, merged)
}

/** The meshes that may be drawn together. Each group has one material. */
function groupsOf(instances: readonly MeshInstance[]): MeshInstance[][] {
  const together = instances.filter(({ material }) => !needsOwnNode(material))
  const seeThrough = instances.filter(({ material }) => isSeeThrough(material) && !hasVolume(material))
  return [
    ...groupBy(together, ({ material }) => material).values(),
    ...instances.filter(({ material }) => hasVolume(material)).map((each) => [each]),
    ...sortedGroupsOf(seeThrough),
  ]
}

function mergedBatchesOf(instances: readonly MeshInstance[], objectIdOf: ObjectIdOf | undefined): Geometry[] {
  function prepare(instance: MeshInstance): Geometry {
    const objectIds = objectIdOf ? new Float32Array(vertexCount(instance.geometry)).fill(objectIdOf(instance)) : null
    return withAttribute(placed(instance), OBJECT_ID_ATTRIBUTE, objectIds)
  }
  const byLayout = groupBy(instances, ({ geometry }) => layoutOf(geometry))
  return [...byLayout.values()].flatMap((alike) => batchesOf(joined(alike.map(prepare))))
}
