import type { Group, Region, ZoneEntry } from './manifest.ts'
import { type Box, distanceXZ, grow, pointBox, type Vec3, widthOf } from './space.ts'

/**
 * What hides the distance: a region's skybox, or else groups; and the zones that those leave to be drawn one by one.
 * It is the same whichever layers are on, and only its parts that are on are loaded.
 */
export interface DistantView {
  region: Region | null
  groups?: readonly Group[]
  zones: ReadonlySet<string>
  /** Where blockouts stand in for a skybox: those of `zones` that it would have left out. The others stay blockouts. */
  near?: ReadonlySet<string>
}

/** An observer keeps a region until it leaves this area, so that walking to and fro on a region's border loads nothing. */
export const areaOf = (region: Pick<Region, 'box'>): Box => grow(region.box, widthOf(region.box) / 10)

/**
 * The zones that are drawn as geometry for an observer anywhere in `area`. The bake leaves exactly these out of a
 * region's skybox, which is why no zone is drawn twice or not at all.
 */
export function zonesNear(
  area: Box,
  horizon: number,
  zones: Iterable<Pick<ZoneEntry, 'id' | 'bounds' | 'triggerBounds' | 'neighbours'>>,
): Set<string> {
  const near = new Set<string>()
  for (const zone of zones) {
    if (distanceXZ(area, zone.bounds) <= horizon) near.add(zone.id)
    if (distanceXZ(area, zone.triggerBounds) > 0) continue
    near.add(zone.id)
    for (const neighbour of zone.neighbours) near.add(neighbour)
  }
  return near
}

/** How far from a region's area its view draws zones one by one. */
export const reachOf = (region: Region | null, horizon: number): number => (region?.drawsAll ? Infinity : horizon)

/** The view of an observer who has `region`, or else of one at `position`. `zones` must have all that are within reach. */
export function viewFrom(
  region: Region | null,
  position: Vec3,
  horizon: number,
  zones: readonly Pick<ZoneEntry, 'id' | 'bounds' | 'triggerBounds' | 'neighbours'>[],
): DistantView {
  const near = zonesNear(region ? areaOf(region) : pointBox(position), horizon, zones)
  return region?.drawsAll ? { region, zones: new Set(zones.map(({ id }) => id)), near } : { region, zones: near }
}

/** The smallest region around `position`. Outside all of them, an observer keeps the one it had. */
export function regionAt(position: Vec3, regions: Iterable<Region>, current: Region | null): Region | null {
  const at = pointBox(position)
  let best = current && distanceXZ(at, areaOf(current)) === 0 ? current : null
  for (const region of regions) {
    if (distanceXZ(at, region.box) === 0 && (!best || widthOf(region.box) < widthOf(best.box) * 0.75)) best = region
  }
  return best ?? current
}
