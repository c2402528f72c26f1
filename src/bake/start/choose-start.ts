import { inflate } from 'pako'
import { createBoxTree } from '../../format/box-tree.ts'
import type { Start } from '../../format/manifest.ts'
import { keyOf, type NavmeshIndex, pageOfSector, sectorsIn } from '../../format/navmesh.ts'
import { type Box, centreOf, distanceXZ, grow, partIn, pointBox, union, type Vec3 } from '../../format/space.ts'
import type { BakedSource } from '../bake-files.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { Cache } from '../cache.ts'
import { digest, type FileStore } from '../file-store.ts'
import type { LinkedZone } from '../world/neighbours.ts'
import { startsOnLand } from '../zone/start-point.ts'
import { bestOwnStart, findPlace } from './find-place.ts'
import { mainZonesOf } from './main-zones.ts'

/** The search covers this many metres to each side of a point, so that its cost does not grow with the world. */
const REACH = 160
/** It stays around the first file's own start, if that has this share of the triangles of the busiest place. */
const BUSY_ENOUGH = 0.5
/** The busiest place is looked for at the heaviest zones. */
const MOST_CENTRES = 200

const solidLandOf = ({ sea, solid }: BakedZone): Box | null => (sea ? sea.land : solid)

/** The square of the map around `near`, or around a place that has far more in it, and the zones that reach into it. */
export function searchAreaOf(zones: readonly BakedZone[], near: Vec3): { area: Box; zones: BakedZone[] } {
  const zonesWithin = createBoxTree(zones, ({ bounds }) => bounds).near
  // A zone's sea may reach for miles to one side.
  const middleOf = ({ sea, bounds }: BakedZone): Vec3 => centreOf(sea?.land ?? bounds)
  const squareAt = (centre: Vec3): Box => grow(pointBox(centre), REACH)
  const trianglesAt = (centre: Vec3): number =>
    zonesWithin(squareAt(centre), 0)
      .filter((zone) => distanceXZ(pointBox(middleOf(zone)), squareAt(centre)) === 0)
      .reduce((sum, { triangles }) => sum + triangles, 0)
  const heaviest = zones.filter(solidLandOf).sort((a, b) => b.triangles - a.triangles)
  const busiest = heaviest
    .slice(0, MOST_CENTRES)
    .map((zone) => ({ centre: middleOf(zone), triangles: trianglesAt(middleOf(zone)) }))
    .reduce((a, b) => (b.triangles > a.triangles ? b : a))
  const square = squareAt(trianglesAt(near) >= busiest.triangles * BUSY_ENOUGH ? near : busiest.centre)
  const inside = zonesWithin(square, 0).sort((a, b) => (a.id < b.id ? -1 : 1))
  const solid = union(inside.flatMap((zone) => solidLandOf(zone) ?? []))
  return { area: partIn(solid, square), zones: inside }
}

/** The files that hold the navmesh of an area. They are named by their content. */
function pagesIn(area: Box, navmesh: string, store: FileStore): string[] {
  const { pages, tileSize }: NavmeshIndex = JSON.parse(new TextDecoder().decode(inflate(store.get(navmesh))))
  return sectorsIn(area, tileSize).map((sector) => pages[keyOf(pageOfSector(sector))])
}

async function search(
  all: readonly BakedZone[],
  usual: Start,
  navmesh: string | undefined,
  cache: Cache,
): Promise<Start> {
  const { store } = cache
  const { area, zones } = searchAreaOf(all, usual.position)
  const searched = zones.map(({ id, source, closeup, captureMesh, triggerBounds, sea, solid, solidParts, start }) => [
    id,
    source,
    closeup,
    captureMesh,
    triggerBounds,
    sea,
    solid,
    solidParts,
    start,
  ])
  const key = digest(JSON.stringify([searched, area, usual, navmesh && pagesIn(area, navmesh, store)]))
  const known = cache.starts.get(key)
  if (known) return known
  const start = navmesh ? await findPlace(zones, area, usual, navmesh, store) : bestOwnStart(zones, usual, store)
  cache.starts.clear()
  cache.starts.set(key, start)
  return start
}

interface StartInput {
  sources: readonly BakedSource[]
  zones: readonly LinkedZone[]
  named?: string
  /** The navmesh's index, if there is one. */
  navmesh?: string
}

/** The file or cell that world.json names; else the first file with a spawn; else the best place to stand; else the first file. */
export async function chooseStart({ sources, zones, named, navmesh }: StartInput, cache: Cache): Promise<Start | null> {
  // A file that is all sky has no zone.
  const files = sources.map(({ baked }) => baked).filter(({ start }) => start)
  const chosen =
    sources.find(({ source, baked }) => source.id === named && baked.start)?.baked ??
    zones.find(({ id }) => id === named) ??
    files.find((file) => file.zones.some((zone) => zone.spawns.length > 0))
  if (chosen) return chosen.start
  const main = mainZonesOf(zones)
  const ids = new Set(main.map(({ id }) => id))
  const onLand = files.filter((file) => file.zones.some(startsOnLand)).flatMap(({ start }) => start ?? [])
  const usual = onLand.find(({ zone }) => ids.has(zone)) ?? main.find(startsOnLand)?.start
  if (usual && main.some(solidLandOf)) return search(main, usual, navmesh, cache)
  return onLand[0] ?? (files.find(({ start }) => !start?.flyTowards) ?? files[0])?.start ?? null
}
