import type { Node, Scene } from '@gltf-transform/core'
import type { Json } from '../../format/json.ts'
import { addBakedExtras } from '../baked-extras.ts'
import { setTransform } from '../mesh/transform.ts'
import { tagsOf } from '../zone/annotate.ts'
import type { Inventory } from '../zone/inventory.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import type { Placeable } from '../zone/placeables.ts'
import { meshInstancesOf, type SourceNode } from '../zone/source-node.ts'
import type { KeptWriter } from './kept.ts'
import type { ModelWriter } from './model-writer.ts'

/** The object id of a static mesh, or -1 if that has no name. */
export type ObjectIdOf = (instance: MeshInstance) => number

/** An object that places a prefab stands for that prefab's unnamed meshes. */
const drawsNothing = (source: SourceNode): boolean =>
  tagsOf(source.node).link?.kind !== 'prefab' && !meshInstancesOf(source).some(({ drawn }) => drawn)

/**
 * Leaves an empty for each named static object, unless it is already there as the ancestor of a kept one. So call it
 * after the kept objects are in. An object that is drawn here and has no such empty gets an unnamed one when it is
 * first asked for, so that a search by name still finds it only once.
 */
export function writeEmpties(
  writer: ModelWriter,
  scene: Scene,
  placeables: readonly Placeable[],
  { nodes }: Inventory,
  kept: KeptWriter,
): ObjectIdOf {
  const parent = writer.group(scene, '', { markers: true, firstMarker: kept.objectIdCount })
  const objectIds = new Map<Node, number>()
  const emptyIds: number[] = []
  for (const { empty } of placeables) {
    if (!empty || kept.has(empty.node) || !empty.node.getName()) continue
    setTransform(writer.group(parent, empty.node.getName()), empty.matrix).setExtras(empty.node.getExtras())
    if (drawsNothing(empty)) emptyIds.push(kept.objectIdCount + objectIds.size)
    objectIds.set(empty.node, kept.objectIdCount + objectIds.size)
  }
  if (emptyIds.length > 0) addBakedExtras(parent, { emptyIds })

  return (instance) => {
    const ofMergedObject = kept.objectIdOfMesh(instance)
    if (ofMergedObject !== undefined) return ofMergedObject
    const object = exportedObjectOf(instance.node)
    if (!object?.getName()) return -1
    if (!objectIds.has(object)) {
      const { seamwalk: _tags, ...properties } = object.getExtras() as Record<string, Json>
      const { matrix } = nodes.get(object) as SourceNode
      setTransform(writer.group(parent, '', { cutFrom: { name: object.getName(), properties } }), matrix)
      objectIds.set(object, kept.objectIdCount + objectIds.size)
    }
    return objectIds.get(object) as number
  }
}

/**
 * A named node is its own object. In a prefab, an unnamed one belongs to the object that placed it: so do the meshes
 * that `mergeStatics` joined, since a run can name only one object for each instance of them.
 */
function exportedObjectOf(node: Node): Node | null {
  if (node.getName()) return node
  let ancestor = node.getParentNode()
  while (ancestor && tagsOf(ancestor).link?.kind !== 'prefab') ancestor = ancestor.getParentNode()
  return ancestor
}
