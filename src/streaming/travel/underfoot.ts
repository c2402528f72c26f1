import type { ZoneEntry } from '../../format/manifest.ts'
import { type Box, boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import type { Observer } from '../zones/occupancy.ts'
import { entriesOf } from '../zones/zone-graph.ts'

/** A body stops this far short of ground that is not there yet. */
export const STOPPING_DISTANCE = 0.5
/** Colliders up to this far above a body's feet can be in its way. */
const HEADROOM = 2

/** Any height above the colliders counts, since a body in the air needs its ground too. */
export function isOverColliders(
  [x, y, z]: Vec3,
  { solid, solidParts }: Pick<ZoneEntry, 'solid' | 'solidParts'>,
): boolean {
  const isOver = (box: Box): boolean =>
    boxDistance(pointBox([x, Math.min(y + HEADROOM, box.min[1]), z]), box) <= STOPPING_DISTANCE
  return solid !== null && isOver(solid) && (solidParts?.some(isOver) ?? true)
}

/** The observer's zones whose colliders are under it. If there are none, all of its zones. */
export function zonesUnderfoot(
  known: ReadonlyMap<string, ZoneEntry>,
  { position, zones, namedZone }: Observer,
): readonly string[] {
  const below = entriesOf(known, zones).filter((zone) => zone.solid && isOverColliders(position, zone))
  if (below.length === 0) return zones
  return zones.filter((id) => id === namedZone || below.some((zone) => zone.id === id))
}
