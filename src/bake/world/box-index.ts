import { type Box, centreOf, distanceXZ, union } from '../../format/space.ts'
import { partition } from '../mesh/partition.ts'

/** Groups of at most `size` values, which are compact on the map, or with `byHeight` in space. */
export function clustersOf<Value>(
  members: readonly Value[],
  boxOf: (value: Value) => Box,
  size: number,
  byHeight = false,
): { bounds: Box; members: Value[] }[] {
  const centres = members.flatMap((value) => (byHeight ? centreOf(boxOf(value)) : centreOf(boxOf(value)).with(1, 0)))
  return partition(centres, (group) => group.length <= size).map((group) => {
    const some = [...group].map((i) => members[i])
    return { bounds: union(some.map(boxOf)), members: some }
  })
}

/** Returns a search for the values within `distance` of an area on the map. */
export function indexBoxes<Value>(
  members: readonly Value[],
  boxOf: (value: Value) => Box,
): (area: Box, distance: number) => Value[] {
  const boxed = members.map((value) => ({ value, box: boxOf(value) }))
  const clusters = clustersOf(boxed, ({ box }) => box, Math.max(16, Math.sqrt(members.length)))
  return (area, distance) =>
    clusters
      .filter(({ bounds }) => distanceXZ(area, bounds) <= distance)
      .flatMap((cluster) => cluster.members.filter(({ box }) => distanceXZ(area, box) <= distance))
      .map(({ value }) => value)
}
