import { createBoxTree } from '../../format/box-tree.ts'
import type { Exit } from '../../format/manifest.ts'
import type { BakedZone } from '../bake-zone.ts'
import { TOUCH, triggersOverlap } from '../zone/triggers.ts'
import { joinPaths } from './paths.ts'

export type LinkedZone = BakedZone & { neighbours: string[]; exits?: Exit[] }

/** Gives each zone its exits and its neighbours, which are the zones whose triggers overlap its own. */
export function linkZones(zones: readonly BakedZone[]): LinkedZone[] {
  const search = createBoxTree(zones, (zone) => zone.triggerBounds).near
  const exitsOf = joinPaths(zones)
  // Always asked in the same order, so that a borderline pair gets one answer.
  const overlap = (a: BakedZone, b: BakedZone): boolean =>
    a.id > b.id ? overlap(b, a) : a.triggers.some((mine) => b.triggers.some((theirs) => triggersOverlap(mine, theirs)))
  return zones.map((zone) => ({
    ...zone,
    exits: exitsOf(zone),
    neighbours: search(zone.triggerBounds, TOUCH)
      .filter((other) => other !== zone && overlap(zone, other))
      .map((other) => other.id)
      .sort(),
  }))
}
