import { type Box, centreOf, union } from '../../format/space.ts'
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
