import type { BakedZone } from '../bake-file.ts'
import { TOUCH, triggersOverlap } from '../zone/triggers.ts'
import { indexBoxes } from './box-index.ts'

export type LinkedZone = BakedZone & { neighbours: string[] }

/** Gives each zone its neighbours: the zones whose triggers overlap its own. */
export function linkZones(zones: readonly BakedZone[]): LinkedZone[] {
  const search = indexBoxes(zones, (zone) => zone.reach)
  // Always asked in the same order, so that a borderline pair gets one answer.
  const overlap = (a: BakedZone, b: BakedZone): boolean =>
    a.id > b.id ? overlap(b, a) : a.triggers.some((mine) => b.triggers.some((theirs) => triggersOverlap(mine, theirs)))
  return zones.map((zone) => ({
    ...zone,
    neighbours: search(zone.reach, TOUCH)
      .filter((other) => other !== zone && overlap(zone, other))
      .map((other) => other.id)
      .sort(),
  }))
}
