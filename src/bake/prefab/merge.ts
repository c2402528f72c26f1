import { type Document, type Node, PropertyType, type TypedArray } from '@gltf-transform/core'
import { Matrix4 } from 'three'
import { geometryOf, joined, layoutOf, transformed } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'
import { createAccessor } from '../write/primitive.ts'
import { annotate, tagsOf } from '../zone/annotate.ts'
import { isSpecial, rootsOf } from '../zone/inventory.ts'
import { instancingOf } from '../zone/parts.ts'

/**
 * Joins a prefab's plain meshes by material. A zone draws and downloads each mesh of a prefab apart, so that other zones
 * can share it: a house of forty parts would otherwise be forty files. The objects stay, as empties.
 */
export function mergeStatics(document: Document): void {
  const root = document.getRoot()
  const scene = root.getDefaultScene() ?? root.listScenes()[0]
  const driven = new Set([
    ...root.listAnimations().flatMap((clip) => clip.listChannels().map((channel) => channel.getTargetNode())),
    ...root.listSkins().flatMap((skin) => skin.listJoints()),
  ])
  const whole = new Set<Node | null>()
  const plain = [...annotate(rootsOf(document), new Set()).nodes].filter(([node, { keep, role, chunk, collision }]) => {
    if (keep || driven.has(node) || isSpecial(node) || whole.has(node.getParentNode())) whole.add(node)
    const mesh = node.getMesh()
    if (!mesh || whole.has(node) || role || chunk || tagsOf(node).link || instancingOf(node)) return false
    const isRepeated = mesh.listParents().filter(({ propertyType }) => propertyType === PropertyType.NODE).length > 1
    const needsNode = mesh.listPrimitives().some((each) => each.getMaterial()?.getExtension('KHR_materials_volume'))
    return !isRepeated && !needsNode && !collision?.startsWith('conv')
  })
  const parts = plain.flatMap(([node, { collision = '' }]) =>
    (node.getMesh()?.listPrimitives() ?? []).map((primitive) => ({
      collision,
      material: primitive.getMaterial(),
      geometry: transformed(geometryOf(primitive), new Matrix4().fromArray(node.getWorldMatrix())),
    })),
  )
  const groups = [...groupBy(parts, (part) => part.material).values()].flatMap((alike) => [
    ...groupBy(alike, ({ collision, geometry }) => `${collision} ${layoutOf(geometry)}`).values(),
  ])
  if (!scene || groups.length === parts.length) return
  for (const group of groups) {
    const { attributes, indices } = joined(group.map(({ geometry }) => geometry))
    const primitive = document.createPrimitive().setMaterial(group[0].material)
    primitive.setIndices(createAccessor(document, indices as TypedArray, 1))
    for (const [name, { values, size }] of Object.entries(attributes))
      primitive.setAttribute(name, createAccessor(document, values as TypedArray, size))
    const mesh = document.createMesh().addPrimitive(primitive)
    scene.addChild(document.createNode().setMesh(mesh).setExtras({ seamwalk: group[0].collision }))
  }
  for (const [node] of plain) node.getMesh()?.dispose()
}
