// A renderer sorts draws, and not the triangles in one. So see-through meshes that are merged lose their order.
import type { Material } from '@gltf-transform/core'
import { centreOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { partition } from '../mesh/partition.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'

/** The most draws that a chunk's see-through meshes get. Past that, neighbours share one. */
const MOST_DRAWS = { whereOrderShows: 1000, ofOneColour: 16 }

export const isSeeThrough = (material: Material | null): boolean => material?.getAlphaMode() === 'BLEND'

/** Layers of one colour and one alpha blend to the same in any order. */
function areOfOneColour(instances: readonly MeshInstance[]): boolean {
  const { material } = instances[0]
  if (material?.getBaseColorTexture() || material?.getEmissiveTexture()) return false
  return instances.every((each) => each.material === material && !each.geometry.attributes.COLOR_0)
}

function neighboursAmong(instances: readonly MeshInstance[], most: number): MeshInstance[][] {
  const centres = instances.flatMap(({ bounds }) => centreOf(bounds))
  return partition(centres, (group) => group.length <= most).map((group) => Array.from(group, (i) => instances[i]))
}

/** Groups see-through meshes into those that may be drawn together. Within the limits, each is alone. */
export function sortedGroupsOf(instances: readonly MeshInstance[]): MeshInstance[][] {
  if (instances.length === 0) return []
  const mostDraws = areOfOneColour(instances) ? MOST_DRAWS.ofOneColour : MOST_DRAWS.whereOrderShows
  const byMaterial = [...groupBy(instances, ({ material }) => material).values()]
  let groups = instances.map((instance) => [instance])
  for (let size = 2; groups.length > Math.max(mostDraws, byMaterial.length); size *= 2) {
    groups = byMaterial.flatMap((alike) => neighboursAmong(alike, size))
  }
  return groups
}
