import { type Box, extentOf, widthOf } from '../../core/space.ts'
import { type Geometry, joined, transformed, triangleCount } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'
import type { Part } from '../zone/parts.ts'
import { borderLocks } from './borders.ts'
import { thinFoliage } from './foliage.ts'
import type { Painter } from './paint.ts'
import { simplify } from './simplify.ts'

/** A generated blockout is at most two draws. */
export interface Blockout {
  opaque: Geometry | null
  seeThrough: Geometry | null
}

/** A blockout aims at this share of the triangles. */
const SHARE = 0.04
/** But it need not go below this many: a zone that is light already gains nothing from losing its shape. */
const FEW_TRIANGLES = 400
/** Errors, as shares of the zone's width: one that nobody sees, and the most that is accepted to reach the aim. */
const ERROR = { unseen: 1 / 2000, most: 1 / 100 }
/** A geometry that is placed often enough to add up to this many triangles is thinned once, before it is multiplied. */
const CROWD_TRIANGLES = 50_000

function layerOf({ material }: Part): 'opaque' | 'cutOut' | 'seeThrough' {
  const mode = material?.getAlphaMode()
  if (mode === 'BLEND' || material?.getExtension('KHR_materials_transmission')) return 'seeThrough'
  return mode === 'MASK' ? 'cutOut' : 'opaque'
}

/** Parts painted, placed and joined. Crowds are simplified on the way if `error` is given. */
export function paintedSoup(parts: readonly Part[], paint: Painter, error?: number): Geometry {
  const soups = [...groupBy(parts, (part) => part.material)].flatMap(([material, alike]) =>
    [...groupBy(alike, (part) => part.geometry)].flatMap(([geometry, uses]) => {
      const scale = uses.reduce((most, part) => Math.max(most, part.matrix.getMaxScaleOnAxis()), 1e-9)
      let painted = paint(geometry, material, scale)
      if (error && uses.length > 3 && uses.length * triangleCount(geometry) > CROWD_TRIANGLES) {
        const enlarge = uses[0].matrix.clone().makeScale(scale, scale, scale)
        const { foliage, rest } = thinFoliage(transformed(painted, enlarge), SHARE * 3, false)
        const limit = Math.min(error, extentOf(uses[0].bounds) / 16)
        const thinned = joined([foliage, simplify(rest, { triangles: triangleCount(rest) * SHARE * 2, error: limit })])
        painted = transformed(thinned, enlarge.invert())
      }
      return uses.map((part) => transformed(painted, part.matrix))
    }),
  )
  return joined(soups)
}

/** Makes the cheap version of one chunk. `bounds` are the chunk's. */
export function generateBlockout(parts: readonly Part[], bounds: Box, paint: Painter): Blockout {
  const surfaces = parts.filter((part) => triangleCount(part.geometry) > 0)
  const weigh = (some: readonly Part[]): number => some.reduce((sum, part) => sum + triangleCount(part.geometry), 0)
  const aim = Math.max(weigh(surfaces) * SHARE, Math.min(FEW_TRIANGLES, weigh(surfaces)))
  const width = Math.min(256, Math.max(widthOf(bounds), extentOf(bounds) / 4))
  const layers = { opaque: [] as Geometry[], seeThrough: [] as Geometry[] }

  for (const [layer, some] of groupBy(surfaces, layerOf)) {
    const { foliage, rest } = thinFoliage(paintedSoup(some, paint, width * ERROR.most), SHARE, layer === 'cutOut')
    const triangles = Math.max(
      (aim * weigh(some)) / weigh(surfaces) - triangleCount(foliage),
      triangleCount(rest) * SHARE,
    )
    const locks = borderLocks(rest, bounds)
    const unseen = simplify(rest, { triangles: 0, error: width * ERROR.unseen, locks })
    const coarse =
      triangleCount(unseen) <= triangles ? unseen : simplify(rest, { triangles, error: width * ERROR.most, locks })
    layers[layer === 'seeThrough' ? layer : 'opaque'].push(foliage, coarse)
  }
  const finish = (all: Geometry[]): Geometry | null =>
    all.some((each) => triangleCount(each) > 0) ? joined(all) : null
  return { opaque: finish(layers.opaque), seeThrough: finish(layers.seeThrough) }
}
