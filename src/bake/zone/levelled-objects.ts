import type { Node } from '@gltf-transform/core'
import { groupBy } from '../group-by.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { instancingOf } from './instances.ts'
import { hasTriangles, type LevelledObject, type MeshInstance } from './mesh-instance.ts'
import { meshInstancesOf, type SourceNode } from './source-node.ts'

/** Null for an object whose levels cannot be swapped as one mesh for another. Levels are then made from its finest. */
function levelledObjectOf(sources: readonly SourceNode[]): LevelledObject | null {
  if (sources.some(({ unmergeable, node }) => unmergeable || instancingOf(node))) return null
  const isDrawn = (instance: MeshInstance): boolean =>
    instance.drawn === 'static' && !instance.isHidden && hasTriangles(instance)
  const byRank = [...groupBy(sources, ({ annotation }) => annotation.level?.rank ?? 0)].sort(([a], [b]) => a - b)
  const [finest, ...others] = byRank.map(([, some]) => some.flatMap(meshInstancesOf).filter(isDrawn))
  const coarser = others.filter((level) => level.length > 0)
  if (finest.length === 0 || coarser.length === 0 || !isUnsheared(finest[0].matrix)) return null
  const inverse = finest[0].matrix.clone().invert()
  const relative = (instance: MeshInstance): MeshInstance => ({
    ...instance,
    matrix: inverse.clone().multiply(instance.matrix),
  })
  return { finest, levels: [finest, ...coarser].map((level) => level.map(relative)) }
}

/** Takes the nodes of coarser levels out of `nodes`, and leaves their meshes with the finest level's. */
export function takeCoarserLevels(nodes: Map<Node, SourceNode>): LevelledObject[] {
  const inLevels = [...nodes.values()].filter(({ annotation }) => annotation.level)
  const objects = [...groupBy(inLevels, ({ annotation }) => annotation.level?.finest).values()].flatMap(
    (sources) => levelledObjectOf(sources) ?? [],
  )
  for (const object of objects) for (const instance of object.finest) instance.levelled = object
  for (const { node, annotation } of inLevels) if (annotation.level?.rank) nodes.delete(node)
  return objects
}
