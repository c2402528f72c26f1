import { type Box, centreOf, distanceXZ, union } from '../../format/space.ts'
import { partition } from '../mesh/partition.ts'

/** Compact groups of at most `size` items. */
export function clustersOf<Item>(
  items: readonly Item[],
  boxOf: (item: Item) => Box,
  size: number,
): { bounds: Box; items: Item[] }[] {
  const centres = items.flatMap((item) => centreOf(boxOf(item)).with(1, 0))
  return partition(centres, (group) => group.length <= size).map((group) => {
    const some = [...group].map((i) => items[i])
    return { bounds: union(some.map(boxOf)), items: some }
  })
}

/** Returns a search for the items within `distance` of an area on the map. */
export function indexBoxes<Item>(
  items: readonly Item[],
  boxOf: (item: Item) => Box,
): (area: Box, distance: number) => Item[] {
  const boxed = items.map((item) => ({ item, box: boxOf(item) }))
  const clusters = clustersOf(boxed, ({ box }) => box, Math.max(16, Math.sqrt(items.length)))
  return (area, distance) =>
    clusters
      .filter(({ bounds }) => distanceXZ(area, bounds) <= distance)
      .flatMap((cluster) => cluster.items.filter(({ box }) => distanceXZ(area, box) <= distance))
      .map(({ item }) => item)
}
