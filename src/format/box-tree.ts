import { type Box, centreOf, distanceXZ, longestAxisOf, union } from './space.ts'

/** Finds items by where their boxes lie, without visiting those that are far away. */
export interface BoxTree<Item> {
  /** The items within `distance` of an area, in the order in which they were given. By default, those that touch it. */
  near(area: Box, distance?: number): Item[]
  /** The item nearest to an area. */
  nearest(area: Box): Item | undefined
}

type Leaf<Item> = { box: Box; item: Item; index: number }
type TreeNode<Item> = Leaf<Item> | { box: Box; halves: TreeNode<Item>[] }

function buildTree<Item>(leaves: TreeNode<Item>[]): TreeNode<Item> {
  if (leaves.length === 1) return leaves[0]
  const box = union(leaves.map((leaf) => leaf.box))
  const axis = longestAxisOf(box)
  const sorted = [...leaves].sort((a, b) => centreOf(a.box)[axis] - centreOf(b.box)[axis])
  const middle = sorted.length >> 1
  return { box, halves: [buildTree(sorted.slice(0, middle)), buildTree(sorted.slice(middle))] }
}

/** By default, distances are those on the map. */
export function createBoxTree<Item>(
  items: readonly Item[],
  boxOf: (item: Item) => Box,
  distanceOf = distanceXZ,
): BoxTree<Item> {
  const roots = items.length > 0 ? [buildTree(items.map((item, index) => ({ box: boxOf(item), item, index })))] : []
  return {
    near(area, distance = 0) {
      const found: Leaf<Item>[] = []
      const open = [...roots]
      for (let node = open.pop(); node; node = open.pop()) {
        if (distanceOf(area, node.box) > distance) continue
        if ('item' in node) found.push(node)
        else open.push(...node.halves)
      }
      return found.sort((a, b) => a.index - b.index).map(({ item }) => item)
    },
    nearest(area) {
      let best: { item?: Item; distance: number } = { distance: Infinity }
      const open = [...roots]
      for (let node = open.pop(); node; node = open.pop()) {
        const distance = distanceOf(area, node.box)
        if (distance >= best.distance) continue
        if ('item' in node) best = { item: node.item, distance }
        // The nearer half is searched first, so that the farther can usually be skipped.
        else open.push(...[...node.halves].sort((a, b) => distanceOf(area, b.box) - distanceOf(area, a.box)))
      }
      return best.item
    },
  }
}
