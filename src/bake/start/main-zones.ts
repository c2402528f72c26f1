import { footprintOf } from '../../format/space.ts'
import type { LinkedZone } from '../world/neighbours.ts'

/** A group with less than this share of the land of the largest is a stray, however many files it has. */
const LEAST_LAND = 0.1

function groupsOf(zones: readonly LinkedZone[]): LinkedZone[][] {
  const left = new Map(zones.map((zone) => [zone.id, zone]))
  const groups: LinkedZone[][] = []
  for (const first of left.values()) {
    left.delete(first.id)
    const group = [first]
    // The loop also visits the zones that it adds.
    for (const { neighbours } of group) {
      for (const id of neighbours) {
        const next = left.get(id)
        if (next && left.delete(id)) group.push(next)
      }
    }
    groups.push(group)
  }
  return groups
}

function landOfZone({ sea, solid, start }: LinkedZone): number {
  const land = sea ? sea.land : solid
  return land && !start.flyTowards ? footprintOf(land) : 0
}

/** Leaves out the strays. Of the groups of zones that adjoin, it keeps those that join the most files. */
export function mainZonesOf(zones: readonly LinkedZone[]): LinkedZone[] {
  const groups = groupsOf(zones).map((members) => ({
    members,
    land: members.reduce((sum, zone) => sum + landOfZone(zone), 0),
    files: new Set(members.filter(landOfZone).map(({ source }) => source)).size,
  }))
  const mostLand = groups.reduce((most, { land }) => Math.max(most, land), 0)
  const large = groups.filter(({ land }) => land >= mostLand * LEAST_LAND)
  const mostFiles = large.reduce((most, { files }) => Math.max(most, files), 0)
  // A lone file that is small may still be the level, beside one that is a bare plain.
  const kept = mostFiles > 1 ? large.filter(({ files }) => files === mostFiles) : groups
  const main = new Set(kept.flatMap(({ members }) => members))
  return zones.filter((zone) => main.has(zone))
}
