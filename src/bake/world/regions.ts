import { createBoxTree } from '../../format/box-tree.ts'
import { areaOf, zonesNear } from '../../format/distant-view.ts'
import type { Region } from '../../format/manifest.ts'
import { type Box, centreOf, distanceXZ, type Vec3, widthOf } from '../../format/space.ts'
import type { BakeContext } from '../bake-files.ts'
import type { Outlook } from '../sky/distant-parts.ts'
import { keepOnly } from '../table.ts'
import { highestIn } from '../zone/height-grid.ts'
import type { BakedGroups } from './groups.ts'
import type { LinkedZone } from './neighbours.ts'
import { bakeSheets, sheetKey } from './sheets.ts'
import { areSkiesNeedless } from './sky-cost.ts'

/** A region's side, as a share of the horizon. Smaller regions mean less parallax and more skies. */
const REGION_SHARE = 1 / 3
/** The eye is this far above the ground: from a little higher up, less is hidden that the region's edge can see. */
const EYE_HEIGHT = 4

/** Squares that cover every trigger. A large zone gets large ones, so there are a few for each zone at most. */
function coverWithRegions(zones: readonly LinkedZone[], horizon: number): Omit<Region, 'sky'>[] {
  const regions = new Map<string, Omit<Region, 'sky'>>()
  for (const { triggerBounds } of zones) {
    const level = Math.max(0, Math.floor(Math.log2(widthOf(triggerBounds) / (horizon * REGION_SHARE * 2))))
    const size = horizon * REGION_SHARE * 2 ** level
    // Centred on the origin, where so many worlds put their start or lay a row of zones.
    const { min, max } = triggerBounds
    for (let x = Math.round(min[0] / size); x <= Math.round(max[0] / size); x++) {
      for (let z = Math.round(min[2] / size); z <= Math.round(max[2] / size); z++) {
        const id = `${level}/${x}_${z}`
        regions.set(id, {
          id,
          box: { min: [(x - 0.5) * size, 0, (z - 0.5) * size], max: [(x + 0.5) * size, 0, (z + 0.5) * size] },
        })
      }
    }
  }
  return [...regions.values()]
}

/** Over the region's highest ground, since what a capture hides shows as a hole to anyone who stands above it. */
function eyeOf(box: Box, around: readonly LinkedZone[]): Vec3 {
  const below = around.filter((zone) => distanceXZ(box, zone.triggerBounds) === 0)
  const startHeights = below.map((zone) => zone.start.position[1]).sort((a, b) => a - b)
  const medianStart = startHeights[startHeights.length >> 1] ?? 0
  const highest = Math.max(medianStart, ...below.map((zone) => highestIn(box, zone)))
  const [x, , z] = centreOf(box)
  return [x, Math.round(highest) + EYE_HEIGHT, z]
}

/** By the id of each region. */
function outlooksOf(
  squares: readonly Omit<Region, 'sky'>[],
  zones: readonly LinkedZone[],
  horizon: number,
): Map<string, Outlook> {
  const search = createBoxTree(zones, (zone) => zone.triggerBounds).near
  const byId = new Map(zones.map((zone) => [zone.id, zone]))
  function outlookOf(region: Omit<Region, 'sky'>): Outlook {
    const area = areaOf(region)
    const around = search(area)
    const alsoNear = [...zonesNear(area, horizon, around)]
      .flatMap((id) => byId.get(id) ?? [])
      .filter(({ bounds }) => distanceXZ(area, bounds) > horizon)
      .map(({ id, bounds }) => ({ id, bounds }))
    return { eye: eyeOf(region.box, around), area, horizon, alsoNear }
  }
  return new Map(squares.map((region) => [region.id, outlookOf(region)]))
}

/** Lays regions over the world and bakes their skies: one sheet for the zones of no layer, and one for each layer. */
export async function bakeRegions(
  zones: readonly LinkedZone[],
  { trees }: BakedGroups,
  horizon: number,
  context: BakeContext,
): Promise<{ regions: Region[]; facesCaptured: number }> {
  const squares = coverWithRegions(zones, horizon)
  const outlooks = outlooksOf(squares, zones, horizon)
  const regions = squares.map((square): Region => ({ ...square, eye: outlooks.get(square.id)?.eye[1], sky: null }))
  const layers = regions.length > 0 ? [...trees.keys()] : []
  keepOnly(context.cache.skies, new Set(layers.flatMap((layer) => regions.map(({ id }) => sheetKey(id, layer)))))

  let facesCaptured = 0
  for (const layer of layers) {
    const sheets = await bakeSheets(layer, { outlooks, zones, trees }, context)
    facesCaptured += sheets.facesCaptured
    for (const region of regions) {
      const asset = sheets.assets.get(region.id) ?? null
      if (layer === undefined) region.sky = asset
      else if (asset) region.layerSkies = [...(region.layerSkies ?? []), { layer, asset }]
    }
  }
  if (!areSkiesNeedless(regions, zones, horizon, context.cache.store)) return { regions, facesCaptured }
  return { regions: regions.map(({ id, box, eye }) => ({ id, box, eye, sky: null, drawsAll: true })), facesCaptured }
}
