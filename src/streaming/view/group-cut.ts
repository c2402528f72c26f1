import type { Group, GroupChildren, RootGroup } from '../../format/manifest.ts'
import { type Box, boxDistance, pointBox } from '../../format/space.ts'
import { errorInPixels, type Viewpoint } from './viewpoint.ts'

/** The groups and zones that together show all of one tree once. */
export interface GroupCut {
  groups: Group[]
  zones: string[]
  /** Where the index must be known for those zones. */
  areas: Box[]
  /** The lists of children that were asked for. */
  lists: string[]
}

/** A cut has at most this many parts, and each is a draw or two. Parts around `apart` are not counted. */
const MOST_PARTS = 96

const contains = (outer: Box, { min, max }: Box): boolean =>
  boxDistance(pointBox(min), outer) + boxDistance(pointBox(max), outer) < 0.01

/**
 * Repeatedly replaces the group with the largest error by its children. Zones that are drawn anyway have their bounds
 * in `apart`, and are in no group. A group whose children have not loaded stays whole.
 */
export function cutGroups(
  root: RootGroup,
  childrenOf: (file: string) => GroupChildren | undefined,
  viewpoints: readonly Viewpoint[],
  apart: readonly Box[],
): GroupCut {
  const cut: GroupCut = { groups: [], zones: [], areas: [], lists: [] }
  const candidates: { group: Group; urgency: number }[] = []
  const urgencyOf = (group: Group): number =>
    apart.some((box) => contains(group.bounds, box)) ? Number.MAX_VALUE : errorInPixels(viewpoints, group)
  let parts = 0

  function open({ children, bounds }: Pick<Group, 'children' | 'bounds'>): boolean {
    const below = childrenOf(children)
    cut.lists.push(children)
    if (!below) return false
    for (const group of below.groups) candidates.push({ group, urgency: urgencyOf(group) })
    candidates.sort((a, b) => a.urgency - b.urgency)
    cut.zones.push(...below.zones)
    if (below.zones.length > 0) cut.areas.push(bounds)
    return true
  }

  open(root)
  for (let next = candidates.pop(); next; next = candidates.pop()) {
    const { group, urgency } = next
    const isForced = urgency === Number.MAX_VALUE
    const shouldOpen = isForced || (urgency > 1 && parts + group.count <= MOST_PARTS)
    if (shouldOpen && !isForced) parts += group.count - 1
    if (!shouldOpen || !open(group)) cut.groups.push(group)
  }
  return cut
}
