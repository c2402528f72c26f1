import type { Node } from '@gltf-transform/core'
import { type Box, union, widthOf } from '../../format/space.ts'
import { boundsOfThing, type Inventory, partsOf, type Thing } from './inventory.ts'
import type { Part } from './parts.ts'

/** What goes to a cell as one: a static object, one instance of it, or an object that an app can drive. */
export interface Item {
  /** The nodes that are copied as they are, parents first. Empty for a static item. */
  kept: Thing[]
  /** The node that a static item leaves behind as an empty, so that its name and place can still be found. */
  marker: Thing | null
  /** Parts by object: each list makes one hull, if its parts are hulls. */
  objects: Part[][]
  bounds: Box
  /** The authored chunk that it belongs to, or the generated one that it was given. */
  chunk: string
}

export const partsOfItems = (items: readonly Item[]): Part[] => items.flatMap((item) => item.objects.flat())

export const isAuthored = (chunk: string): boolean => chunk.startsWith('authored:')

/**
 * Sorts things into items. Special things stay whole with all below them, and so do those with custom properties or
 * `keep`, unless they are wider than `cell` or hold a chunk of their own.
 */
export function itemsOf({ things, roots }: Inventory, cell: number): Item[] {
  const items = new Set<Item>()
  const owners = new Map<Node, Item>()
  const thingsAt = (nodes: Node[]): Thing[] => nodes.flatMap((node) => things.get(node) ?? [])
  const subtree = (thing: Thing): Thing[] => [thing, ...thingsAt(thing.node.listChildren()).flatMap(subtree)]

  function boundsOfAll(family: Thing[]): Box {
    const withParts = family.filter((thing) => thing.instances.length > 0)
    return union((withParts.length > 0 ? withParts : family).map(boundsOfThing))
  }

  function keep(family: Thing[], chunk: string): void {
    for (const part of family.flatMap(partsOf)) if (part.drawn === 'static') part.drawn = 'kept'
    const item = {
      kept: family,
      marker: null,
      objects: family.flatMap((each) => each.instances),
      bounds: boundsOfAll(family),
      chunk,
    }
    items.add(item)
    for (const { node } of family) owners.set(node, item)
  }

  function visit(thing: Thing): void {
    const { note } = thing
    const chunk = note.chunk?.name ?? ''
    if (note.chunk?.side !== 'bl' && (thing.special || note.keep)) {
      const family = subtree(thing)
      const oneChunk = family.every((each) => each.note.chunk?.name === note.chunk?.name)
      if (thing.special || (oneChunk && widthOf(boundsOfAll(family)) <= cell)) {
        keep(family, chunk)
        return
      }
    }
    const marker = note.chunk?.side === 'bl' ? null : thing
    for (const [i, parts] of (thing.instances.length > 0 ? thing.instances : [[]]).entries()) {
      const bounds = parts.length > 0 ? union(parts.map((part) => part.bounds)) : boundsOfThing(thing)
      items.add({ kept: [], marker: i === 0 ? marker : null, objects: [parts], bounds, chunk })
    }
    thingsAt(thing.node.listChildren()).forEach(visit)
  }
  thingsAt(roots).forEach(visit)

  // A skinned mesh and its joints may be siblings in the file, but must end up in the same cell.
  for (const { node } of things.values()) {
    for (const joint of node.getSkin()?.listJoints() ?? []) {
      const [mine, other] = [owners.get(node), owners.get(joint)]
      if (!mine || !other || mine === other) continue
      items.delete(mine)
      items.delete(other)
      keep([...mine.kept, ...other.kept], mine.chunk)
    }
  }
  return [...items]
}
