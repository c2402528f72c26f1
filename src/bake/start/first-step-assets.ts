// What a page waits for before the first step at the world's own start. If this errs, the step only comes later.
import { BODY_LINE } from '../../format/body.ts'
import { areaOf, reachOf, regionAt } from '../../format/distant-view.ts'
import {
  type AssetRef,
  boundsOfTrigger,
  type Manifest,
  type PageRef,
  type Region,
  type Start,
  type ZoneEntry,
} from '../../format/manifest.ts'
import { type Box, boxDistance, distanceXZ, pointBox } from '../../format/space.ts'
import { zonesUnderfoot } from '../../streaming/travel/underfoot.ts'
import { createObserver } from '../../streaming/zones/occupancy.ts'

/** The pages of the index that the view from `start` needs. */
export function pagesAround(
  { position }: Start,
  manifest: Manifest,
  pages: readonly PageRef[],
  regions: readonly Region[],
): string[] {
  const region = regionAt(position, regions, null)
  const area = region ? areaOf(region) : pointBox(position)
  const distanceOf = manifest.stacked ? boxDistance : distanceXZ
  return pages
    .filter(({ bounds }) => distanceOf(area, bounds) <= reachOf(region, manifest.settings.horizon))
    .map(({ file }) => file)
}

/**
 * The close-ups underfoot, the blockouts of the other occupied zones, and the lobby's scene. It leaves out every layer,
 * since a page asks for these before the app has said which are on.
 */
export function firstStepAssets(start: Start, manifest: Manifest, zones: readonly ZoneEntry[]): AssetRef[] {
  const [x, y, z] = start.position
  const body: Box = { min: [x, y - BODY_LINE.below, z], max: [x, y + BODY_LINE.above, z] }
  const occupied = zones.filter(
    ({ id, triggers }) =>
      id === start.zone || triggers.some((trigger) => boxDistance(body, boundsOfTrigger(trigger)) === 0),
  )
  const byId = new Map(occupied.map((zone) => [zone.id, zone]))
  const underfoot = zonesUnderfoot(byId, { ...createObserver(start.position, [...byId.keys()]), namedZone: start.zone })
  const lobby = manifest.game?.scenes.find(({ name }) => name === 'lobby')
  return [
    ...occupied
      .filter(({ layer }) => layer === undefined)
      .map(({ id, closeup, blockout }) => (underfoot.includes(id) ? closeup : (blockout ?? closeup))),
    ...(lobby ? [lobby.asset] : []),
  ]
}
