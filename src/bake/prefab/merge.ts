import { type Document, type Node, PropertyType } from '@gltf-transform/core'
import { Matrix4 } from 'three'
import { imply } from '../extensions/implied.ts'
import { groupBy } from '../group-by.ts'
import { createMesh } from '../mesh/create-mesh.ts'
import { geometryOf, joined, layoutOf, transformed } from '../mesh/geometry.ts'
import { needsOwnNode } from '../write/draws.ts'
import { type Annotation, annotate, tagsOf } from '../zone/annotate.ts'
import { instancingOf } from '../zone/instances.ts'
import { animatedNodesOf, hasUnmergeableContent, jointsOf, rootsOf } from '../zone/source-node.ts'

/**
 * Joins a prefab's plain meshes by material. A zone draws and downloads each mesh of a prefab apart, so that other
 * zones can share it: a house of forty meshes would otherwise be forty files. The objects stay, as empties.
 */
export function mergeStatics(document: Document): void {
  const root = document.getRoot()
  const scene = root.getDefaultScene() ?? root.listScenes()[0]
  const mergeable = mergeableNodesOf(document)
  const primitives = [...mergeable].flatMap(([node, { collision = '' }]) =>
    (node.getMesh()?.listPrimitives() ?? []).map((primitive) => ({
      collision,
      material: primitive.getMaterial(),
      geometry: transformed(geometryOf(primitive), new Matrix4().fromArray(node.getWorldMatrix())),
    })),
  )
  const groups = [...groupBy(primitives, ({ material }) => material).values()].flatMap((withMaterial) => [
    ...groupBy(withMaterial, ({ collision, geometry }) => `${collision} ${layoutOf(geometry)}`).values(),
  ])
  if (!scene || groups.length === primitives.length) return
  for (const group of groups) {
    const { material, collision } = group[0]
    const mesh = createMesh(document, joined(group.map(({ geometry }) => geometry)), material)
    scene.addChild(document.createNode().setMesh(mesh).setExtras({ seamwalk: collision }))
  }
  for (const node of mergeable.keys()) {
    node.getMesh()?.dispose()
    imply(node, { wasJoined: true })
  }
}

function mergeableNodesOf(document: Document): Map<Node, Annotation> {
  const driven = new Set([...animatedNodesOf(document), ...jointsOf(document)])
  const kept = new Set<Node | null>()
  const mergeable = new Map<Node, Annotation>()
  for (const [node, annotation] of annotate(rootsOf(document), new Set()).nodes) {
    const isKept = annotation.keep || driven.has(node) || hasUnmergeableContent(node) || kept.has(node.getParentNode())
    if (isKept) kept.add(node)
    else if (hasPlainMesh(node, annotation)) mergeable.set(node, annotation)
  }
  return mergeable
}

/** Whether the node has a mesh that is used once, and that no tag or material needs to find on this very node. */
function hasPlainMesh(node: Node, { role, chunk, collision, level, isHidden }: Annotation): boolean {
  const mesh = node.getMesh()
  if (level || isHidden) return false
  if (!mesh || role || chunk || collision?.startsWith('conv') || tagsOf(node).link || instancingOf(node)) return false
  const isRepeated = mesh.listParents().filter(({ propertyType }) => propertyType === PropertyType.NODE).length > 1
  return !isRepeated && !mesh.listPrimitives().some((each) => needsOwnNode(each.getMaterial()))
}
