import { type Box, extentOf, widthOf } from '../../format/space.ts'
import { type Geometry, joined, transformed, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'
import type { Part } from '../zone/parts.ts'
import { borderLocks } from './borders.ts'
import { type Component, componentsOf } from './components.ts'
import { thinFoliage } from './foliage.ts'
import type { Painter } from './paint.ts'
import { simplify } from './simplify.ts'

/** A generated blockout is at most two draws. */
export interface Blockout {
  opaque: Geometry | null
  seeThrough: Geometry | null
}

/** A blockout may have this share of its close-up's triangles. */
const SHARE = 0.04
/** Or, since a zone that is light already gains nothing from losing its shape, this many a square metre. */
const FEW = { density: 0.13, least: 200, most: 3000 }
/** Errors, as shares of the zone's width, tried in turn until the blockout is small enough. */
const ERRORS = [1000, 700, 500, 350, 250, 175, 120, 80].map((divisor) => 1 / divisor)
/** A component keeps its form under an error of this share of its girth, which for a pole is its circumference. */
const GIRTH_SHARE = 0.1
/** Faces wider than this many metres are few and much seen, so the error halves each time that they double. */
const BROAD_FACE = 1.2
/** A geometry that is placed often enough to add up to this many triangles is thinned once, before it is multiplied. */
const CROWD_TRIANGLES = 50_000

function layerOf({ material }: Part): 'opaque' | 'cutOut' | 'seeThrough' {
  const mode = material?.getAlphaMode()
  if (mode === 'BLEND' || material?.getExtension('KHR_materials_transmission')) return 'seeThrough'
  return mode === 'MASK' ? 'cutOut' : 'opaque'
}

/**
 * Simplifies components to within `error`. A trunk or a pole is thinner than that and would vanish, though it is long
 * enough to be seen from far off: so thin components get a smaller error, and only those of little area are dropped.
 */
function reduce(soup: Geometry, components: readonly Component[], error: number, bounds?: Box): Geometry {
  const visible = components.filter(({ area }) => area > (3 * error) ** 2)
  function halvings({ area, size, triangles }: Component): number {
    const thin = Math.ceil(Math.log2(error / ((GIRTH_SHARE * area) / size)))
    const broad = Math.floor(Math.log2(Math.sqrt(area / triangles.length) / BROAD_FACE))
    return Math.min(4, Math.max(0, thin, Math.min(3, broad)))
  }
  const groups = [...groupBy(visible, halvings)].map(([times, some]) => {
    const geometry = withTriangles(
      soup,
      some.flatMap(({ triangles }) => triangles),
    )
    return simplify(geometry, error / 2 ** times, bounds ? borderLocks(geometry, bounds) : null)
  })
  return joined([withTriangles(soup, []), ...groups])
}

/** Parts painted, placed and joined. Crowds are simplified on the way if `error` is given. */
export function paintedSoup(parts: readonly Part[], paint: Painter, error?: number): Geometry {
  const soups = [...groupBy(parts, (part) => part.material)].flatMap(([material, alike]) =>
    [...groupBy(alike, (part) => part.geometry)].flatMap(([geometry, uses]) => {
      const scale = uses.reduce((most, part) => Math.max(most, part.matrix.getMaxScaleOnAxis()), 1e-9)
      let painted = paint(geometry, material, scale)
      if (error && uses.length > 3 && uses.length * triangleCount(geometry) > CROWD_TRIANGLES) {
        const enlarge = uses[0].matrix.clone().makeScale(scale, scale, scale)
        const lifeSize = transformed(painted, enlarge)
        const { foliage, rest } = thinFoliage(lifeSize, SHARE * 3, false)
        const thinned = joined([foliage, reduce(lifeSize, rest, Math.min(error, extentOf(uses[0].bounds) / 32))])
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
  const triangles = surfaces.reduce((sum, part) => sum + triangleCount(part.geometry), 0)
  const area = (bounds.max[0] - bounds.min[0]) * (bounds.max[2] - bounds.min[2])
  const budget = Math.max(triangles * SHARE, FEW.least, Math.min(FEW.most, area * FEW.density))
  const width = Math.min(256, Math.max(widthOf(bounds), extentOf(bounds) / 4))
  const layers = [...groupBy(surfaces, layerOf)].map(([layer, some]) => {
    const soup = paintedSoup(some, paint, width * ERRORS[3])
    const { foliage, rest } = thinFoliage(soup, SHARE, layer === 'cutOut')
    // The search below starts from this, which is much less to simplify each time.
    const fine = reduce(soup, rest, width * ERRORS[0], bounds)
    return { seeThrough: layer === 'seeThrough', foliage, fine, components: componentsOf(fine) }
  })

  // A binary search for the least error that is within the budget. If none is, the greatest serves.
  const attempt = (step: number): Geometry[] =>
    layers.map(({ fine, components }) => (step === 0 ? fine : reduce(fine, components, width * ERRORS[step], bounds)))
  const leaves = layers.reduce((sum, { foliage }) => sum + triangleCount(foliage), 0)
  const room = Math.max(budget / 2, budget - leaves)
  let best: Geometry[] | undefined
  for (let low = 0, high = ERRORS.length - 1; low < high; ) {
    const step = (low + high) >> 1
    const result = attempt(step)
    if (result.reduce((sum, each) => sum + triangleCount(each), 0) > room) low = step + 1
    else [high, best] = [step, result]
  }
  const reduced = best ?? attempt(ERRORS.length - 1)
  function finish(seeThrough: boolean): Geometry | null {
    const all = layers.flatMap((layer, i) => (layer.seeThrough === seeThrough ? [layer.foliage, reduced[i]] : []))
    return all.some((each) => triangleCount(each) > 0) ? joined(all) : null
  }
  return { opaque: finish(false), seeThrough: finish(true) }
}
