import { type Node, Scene } from '@gltf-transform/core'
import { imply } from './implied.ts'
import { type IndexedDocument, nodesWith } from './indexed.ts'

export const LOD_EXTENSION = 'MSFT_lod'
/** It is no custom property of the artist's, and would keep the object from being merged. */
const COVERAGE_KEY = 'MSFT_screencoverage'

/** Puts the coarser levels of each node with `MSFT_lod` beside it, as if they were named `_LOD1` and so on. */
export function addLevels(indexed: IndexedDocument): void {
  const { document, json, nodes } = indexed
  const listed = new Set<Node>()

  /** A copy, since several nodes may name the same level. */
  function copyOf(node: Node): Node {
    const copy = document.createNode(node.getName()).setMesh(node.getMesh()).setMatrix(node.getMatrix())
    for (const child of node.listChildren()) copy.addChild(copyOf(child))
    return copy
  }

  for (const [index, [node, { ids = [] }]] of nodesWith<{ ids?: number[] }>(indexed, LOD_EXTENSION).entries()) {
    const { [COVERAGE_KEY]: _coverage, ...extras } = node.getExtras()
    const object = `${LOD_EXTENSION} ${index}`
    const parents = [node.getParentNode() ?? [], node.listParents().filter((each) => each instanceof Scene)].flat()
    imply(node.setExtras(extras), { level: { object, level: 0 } })
    for (const [i, id] of ids.filter((each) => nodes[each] && nodes[each] !== node).entries()) {
      listed.add(nodes[id])
      const { matrix, translation, rotation, scale } = json.nodes?.[id] ?? {}
      const copy = copyOf(nodes[id])
      // Exporters leave the transform off a level that stands where the finest does.
      if (!(matrix ?? translation ?? rotation ?? scale)) copy.setMatrix(node.getMatrix())
      imply(copy, { level: { object, level: i + 1 } })
      for (const parent of parents) parent.addChild(copy)
    }
  }
  // Some exporters put the levels into the scene as well.
  for (const node of listed) imply(node, { rules: ['noimp'] })
}
