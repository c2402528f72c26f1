import { createBoxTree } from '../../format/box-tree.ts'
import type { ZoneEntry } from '../../format/manifest.ts'
import type { BakedZone } from '../bake-zone.ts'
import { withNavmeshAreas } from '../navmesh/areas.ts'
import { byId } from '../sources.ts'
import { TOUCH, triggersOverlap } from '../zone/triggers.ts'
import { joinPaths } from './paths.ts'

export type LinkedZone = BakedZone & Pick<ZoneEntry, 'neighbours' | 'neighbourLayers' | 'exits'>

/** Gives each zone its exits and its neighbours, which are the zones whose triggers overlap its own. */
export function linkZones(baked: readonly BakedZone[]): LinkedZone[] {
  const zones = withNavmeshAreas(baked)
  const search = createBoxTree(zones, (zone) => zone.triggerBounds).near
  const exitsOf = joinPaths(zones)
  // Always asked in the same order, so that a borderline pair gets one answer.
  const overlap = (a: BakedZone, b: BakedZone): boolean =>
    a.id > b.id ? overlap(b, a) : a.triggers.some((mine) => b.triggers.some((theirs) => triggersOverlap(mine, theirs)))
  return zones.map((zone) => {
    const around = search(zone.triggerBounds, TOUCH)
      .filter((other) => other !== zone && overlap(zone, other))
      .sort(byId)
    return {
      ...zone,
      exits: exitsOf(zone),
      neighbours: around.map(({ id }) => id),
      neighbourLayers: around.some(({ layer }) => layer) ? around.map(({ layer }) => layer ?? null) : undefined,
    }
  })
}
