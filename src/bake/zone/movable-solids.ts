import type { Node } from '@gltf-transform/core'
import type { MovableSolid } from '../../format/navmesh.ts'
import type { Placeable } from './placeables.ts'
import { positionOf, type SourceNode } from './source-node.ts'

/** A named addressable object, with the object ids of its colliders and of the unnamed ones below it. */
export type MovableSolidRecord = Omit<MovableSolid, 'zone' | 'file'> & { objectIds: number[] }

export function movableSolidsOf(
  placeables: readonly Placeable[],
  objectIdOf: (node: Node) => number | undefined,
): MovableSolidRecord[] {
  const records = new Map<SourceNode, MovableSolidRecord>()
  for (const { kept } of placeables) {
    const sources = new Map<Node | null, SourceNode>(kept.map((source) => [source.node, source]))
    for (const source of kept) {
      const objectId = objectIdOf(source.node)
      if (objectId === undefined || !source.copies[0]?.some(({ solid }) => solid)) continue
      const named: SourceNode[] = []
      for (let above: SourceNode | undefined = source; above; above = sources.get(above.node.getParentNode())) {
        if (above.node.getName()) named.push(above)
      }
      const [owner] = named
      if (!owner) continue
      const record = records.get(owner) ?? {
        names: named.map(({ node }) => node.getName()),
        position: positionOf(owner.matrix),
        isHidden: owner.annotation.isHidden || undefined,
        objectIds: [],
      }
      record.objectIds.push(objectId)
      records.set(owner, record)
    }
  }
  return [...records.values()]
}
