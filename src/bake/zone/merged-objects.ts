import type { Node } from '@gltf-transform/core'
import { tagsOf } from './annotate.ts'
import { instancingOf } from './instances.ts'
import { hasTriangles } from './mesh-instance.ts'
import type { Placeable } from './placeables.ts'
import { meshInstancesOf, type SourceNode } from './source-node.ts'

/** Up to this many meshes of a zone get a draw each for their custom properties. */
const MOST_OWN_DRAWS = 16

/** Such an object could not be drawn merged, or could not be taken out of a merged draw again. */
function needsOwnDraw(source: SourceNode): boolean {
  const { node, matrix, unmergeable } = source
  if (unmergeable || source.annotation.isHidden || tagsOf(node).keep || instancingOf(node)) return true
  return matrix.determinant() === 0 || !meshInstancesOf(source).every(hasTriangles)
}

/** Those of a placeable's nodes that are kept only for custom properties, as is all below them. */
function keptForProperties({ kept }: Placeable): SourceNode[] {
  const apart = new Set<Node | null>()
  for (const source of kept) if (needsOwnDraw(source) || apart.has(source.node.getParentNode())) apart.add(source.node)
  // The loop also visits the ancestors that it adds.
  for (const node of apart) if (node) apart.add(node.getParentNode())
  return kept.filter(({ node }) => !apart.has(node))
}

/** In a zone with many objects that are kept only for their properties, has those drawn merged. Returns their nodes. */
export function mergeObjects(placeables: readonly Placeable[]): Set<Node> {
  const sources = placeables.flatMap(keptForProperties)
  const instances = sources.flatMap(meshInstancesOf).filter(({ drawn }) => drawn === 'kept')
  if (instances.length <= MOST_OWN_DRAWS) return new Set()
  for (const instance of instances) instance.drawn = 'static'
  return new Set(sources.map(({ node }) => node))
}
