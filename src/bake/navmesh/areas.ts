// Which part of each zone has a navmesh. Its cost follows the area, and a sea or a plain may be many miles wide.
import { type Box, footprintOf, grow, nearestIn, partIn, pointBox, union } from '../../format/space.ts'
import type { BakedZone } from '../bake-zone.ts'

/** A zone of more square metres than this is vast, unless it has a triangle for every so many. */
const VAST = { area: 1024 ** 2, areaOfTriangle: 64 }
/** A vast zone has a navmesh to this many metres from all that is worth going to, and for at most `widest` metres. */
const AROUND = { metres: 512, widest: 4096 }

const isVast = ({ solid, triangles }: BakedZone): boolean =>
  solid !== null && footprintOf(solid) > Math.max(VAST.area, triangles * VAST.areaOfTriangle)

function placesOf(zone: BakedZone): Box[] {
  if (!isVast(zone)) return zone.solid ? [zone.solid] : []
  const starts = [...zone.spawns, ...zone.ends.entrances].map(({ position }) => pointBox(position))
  const land = zone.sea?.land
  return land && footprintOf(land) <= VAST.area ? [land, ...starts] : starts
}

/** Sets `navmeshArea` on the zones that are vast. */
export function withNavmeshAreas<Zone extends BakedZone>(zones: readonly Zone[]): readonly Zone[] {
  const first = zones.find(isVast)
  if (!first) return zones
  const places = zones.flatMap(placesOf)
  const all = places.length > 0 ? union(places) : pointBox(first.start.position)
  return zones.map((zone) => {
    if (!isVast(zone)) return zone
    const limit = grow(pointBox(nearestIn(all, zone.start.position)), AROUND.widest / 2)
    return { ...zone, navmeshArea: partIn(zone.solid as Box, partIn(grow(all, AROUND.metres), limit)) }
  })
}

/** The part of a solid zone that has a navmesh. */
export const navmeshAreaOf = ({ navmeshArea, solid }: BakedZone): Box => navmeshArea ?? (solid as Box)
