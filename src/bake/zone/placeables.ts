import type { Node } from '@gltf-transform/core'
import { type Box, union, widthOf } from '../../format/space.ts'
import type { Inventory } from './inventory.ts'
import { boundsOfInstances, type MeshInstance } from './mesh-instance.ts'
import { boundsOfNode, meshInstancesOf, type SourceNode } from './source-node.ts'

/** What is assigned to a cell as a unit: a static object, one copy of it, or an object that an app can drive. */
export interface Placeable {
  /** The nodes that are copied as they are, parents first. Empty if it is static. */
  kept: SourceNode[]
  /** The node that a static object leaves behind as an empty, so that its name and place can still be found. */
  empty: SourceNode | null
  /** One list for each copy of a mesh. Where they are solid as hulls, each list makes one hull. */
  copies: MeshInstance[][]
  bounds: Box
  /** The authored chunk that it belongs to, or the generated one that it was given. */
  chunk: string
}

export interface SolidObject {
  name: string
  bounds: Box
}

export const meshInstancesOfAll = (placeables: readonly Placeable[]): MeshInstance[] =>
  placeables.flatMap((placeable) => placeable.copies.flat())

export const isAuthored = (chunk: string): boolean => chunk.startsWith('authored:')

export function solidObjectsOf(placeables: readonly Placeable[]): SolidObject[] {
  return placeables.flatMap(({ kept, empty, copies, bounds }) => {
    const name = (empty ?? kept[0])?.node.getName()
    return name && copies.flat().some((instance) => instance.solid) ? [{ name, bounds }] : []
  })
}

/**
 * Sorts a file's nodes into placeables. An unmergeable node is kept, with all below it. So is one with custom
 * properties or `keep`, unless it is wider than `cellSize` or holds a chunk of its own.
 */
export function placeablesOf({ nodes, roots }: Inventory, cellSize: number): Placeable[] {
  const placeables = new Set<Placeable>()
  const sourcesOf = (list: Node[]): SourceNode[] => list.flatMap((node) => nodes.get(node) ?? [])
  const subtreeOf = (source: SourceNode): SourceNode[] => [
    source,
    ...sourcesOf(source.node.listChildren()).flatMap(subtreeOf),
  ]

  function isKept(source: SourceNode): boolean {
    const { chunk, keep } = source.annotation
    if (chunk?.side === 'bl') return false
    if (source.unmergeable) return true
    if (!keep) return false
    const subtree = subtreeOf(source)
    const isOneChunk = subtree.every(({ annotation }) => annotation.chunk?.name === chunk?.name)
    return isOneChunk && widthOf(boundsOfNodes(subtree)) <= cellSize
  }

  function visit(source: SourceNode): void {
    const chunk = source.annotation.chunk?.name ?? ''
    if (isKept(source)) {
      placeables.add(keep(subtreeOf(source), chunk))
      return
    }
    for (const placeable of staticPlaceablesOf(source, chunk)) placeables.add(placeable)
    sourcesOf(source.node.listChildren()).forEach(visit)
  }

  sourcesOf(roots).forEach(visit)
  joinSkinsWithJoints(placeables, nodes.keys())
  return [...placeables]
}

/** The bounds of the nodes' meshes; or, if they have none, of their positions. */
function boundsOfNodes(sources: SourceNode[]): Box {
  const withMesh = sources.filter((source) => source.copies.length > 0)
  return union((withMesh.length > 0 ? withMesh : sources).map(boundsOfNode))
}

/** Makes one placeable of the nodes, and marks their meshes as drawn by them. */
function keep(kept: SourceNode[], chunk: string): Placeable {
  for (const instance of kept.flatMap(meshInstancesOf)) {
    if (instance.drawn === 'static') instance.drawn = 'kept'
  }
  return { kept, empty: null, copies: kept.flatMap((source) => source.copies), bounds: boundsOfNodes(kept), chunk }
}

/** Nothing can show a static object again, so it is left out, unless a tag has made it solid. */
function hiddenCopiesOf(source: SourceNode): MeshInstance[][] {
  for (const instance of meshInstancesOf(source)) instance.drawn = null
  return source.annotation.collision ? source.copies.filter(([{ solid }]) => solid) : []
}

/** One for each copy of the node's mesh, or one for an empty. The first has `empty` set. */
function staticPlaceablesOf(source: SourceNode, chunk: string): Placeable[] {
  const empty = source.annotation.chunk?.side === 'bl' ? null : source
  const copies = source.annotation.isHidden ? hiddenCopiesOf(source) : source.copies
  if (copies.length === 0) return [{ kept: [], empty, copies: [], bounds: boundsOfNode(source), chunk }]
  return copies.map((instances, i) => ({
    kept: [],
    empty: i === 0 ? empty : null,
    copies: [instances],
    bounds: boundsOfInstances(instances),
    chunk,
  }))
}

/** A skinned mesh and its joints may be siblings in the file, but must end up in the same cell. */
function joinSkinsWithJoints(placeables: Set<Placeable>, nodes: Iterable<Node>): void {
  const owners = new Map<Node, Placeable>()
  function recordOwner(placeable: Placeable): void {
    for (const { node } of placeable.kept) owners.set(node, placeable)
  }
  placeables.forEach(recordOwner)
  for (const node of nodes) {
    for (const joint of node.getSkin()?.listJoints() ?? []) {
      const ofMesh = owners.get(node)
      const ofJoint = owners.get(joint)
      if (!ofMesh || !ofJoint || ofMesh === ofJoint) continue
      const both = keep([...ofMesh.kept, ...ofJoint.kept], ofMesh.chunk)
      placeables.delete(ofMesh)
      placeables.delete(ofJoint)
      placeables.add(both)
      recordOwner(both)
    }
  }
}
