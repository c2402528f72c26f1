import { Matrix4 } from 'three'
import { type Box, extentOf, widthOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { borderLocks } from '../mesh/borders.ts'
import { type Component, componentsOf } from '../mesh/components.ts'
import { type Geometry, joined, transformed, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { powerOfTwoBelow } from '../write/precision.ts'
import { withCopiesApart } from '../zone/instance-groups.ts'
import { hasTriangles, type MeshInstance, trianglesOfInstances } from '../zone/mesh-instance.ts'
import { isDenseInstanceGroup, thinFoliage, thinInstanceGroups } from './foliage.ts'
import type { Painter } from './paint.ts'
import { simplify } from './simplify.ts'

/** A generated blockout is at most two draws. */
export interface Blockout {
  opaque: Geometry | null
  seeThrough: Geometry | null
}

/** A blockout may have this share of its close-up's triangles. */
const SHARE = 0.04
/** Or this many a square metre, within limits: a zone that is light already gains nothing from losing its shape. */
const FEW = { density: 0.13, least: 200, most: 3000 }
/** Errors, as shares of the zone's width, tried in turn until the blockout is small enough. */
const ERRORS = [1000, 700, 500, 350, 250, 175, 120, 80].map((divisor) => 1 / divisor)
/** A component keeps its form under an error of this share of its girth, which for a pole is its circumference. */
const GIRTH_SHARE = 0.1
/** Faces wider than this many metres are few and much seen, so the error halves each time that they double. */
const BROAD_FACE = 1.2
/** A geometry that is placed often enough to add up to this many triangles is thinned once, before it is multiplied. */
const MANY_TRIANGLES = 50_000

function layerOf({ material }: MeshInstance): 'opaque' | 'cutOut' | 'seeThrough' {
  const mode = material?.getAlphaMode()
  if (mode === 'BLEND' || material?.getExtension('KHR_materials_transmission')) return 'seeThrough'
  return mode === 'MASK' ? 'cutOut' : 'opaque'
}

/**
 * Simplifies components to within `error`. A trunk or a pole is thinner than that and would vanish, though it is long
 * enough to be seen from far off: so thin components get a smaller error, and only those of little area are dropped.
 */
function reduce(merged: Geometry, components: readonly Component[], error: number, bounds?: Box): Geometry {
  const visible = components.filter(({ area }) => area > (3 * error) ** 2)
  function halvings({ area, size, triangles }: Component): number {
    const thin = Math.ceil(Math.log2(error / ((GIRTH_SHARE * area) / size)))
    const broad = Math.floor(Math.log2(Math.sqrt(area / triangles.length) / BROAD_FACE))
    return Math.min(4, Math.max(0, thin, Math.min(3, broad)))
  }
  const groups = [...groupBy(visible, halvings)].map(([times, some]) => {
    const geometry = withTriangles(
      merged,
      some.flatMap(({ triangles }) => triangles),
    )
    return simplify(geometry, error / 2 ** times, bounds ? borderLocks(geometry, bounds) : null)
  })
  return joined([withTriangles(merged, []), ...groups])
}

/** Paints, places and joins meshes. If `error` is given, those that are repeated very often are simplified first. */
export function paintAndMerge(instances: readonly MeshInstance[], paint: Painter, error?: number): Geometry {
  const placed: Geometry[] = []
  for (const [material, withMaterial] of groupBy(withCopiesApart(instances), (instance) => instance.material)) {
    for (const [geometry, uses] of groupBy(withMaterial, (instance) => instance.geometry)) {
      const scale = uses.reduce((most, { matrix }) => Math.max(most, matrix.getMaxScaleOnAxis()), 1e-9)
      const isMany =
        uses[0].heavilyInstanced || (uses.length > 3 && uses.length * triangleCount(geometry) > MANY_TRIANGLES)
      const painted = error && isMany ? paintReduced(uses[0], paint, scale, error) : paint(geometry, material, scale)
      for (const { matrix } of uses) placed.push(transformed(painted, matrix))
    }
  }
  return joined(placed)
}

/** A heavily instanced mesh's is kept for its other zones, and so is made for a rounded scale and error. */
function paintReduced(
  { geometry, material, bounds, heavilyInstanced }: MeshInstance,
  paint: Painter,
  scale: number,
  most: number,
): Geometry {
  const error = extentOf(bounds) / 32
  if (!heavilyInstanced) return reduceAtScale(paint(geometry, material, scale), scale, Math.min(most, error))
  const roundScale = powerOfTwoBelow(scale)
  const roundError = powerOfTwoBelow((error * roundScale) / scale)
  const byMaterial = heavilyInstanced.painted.get(material) ?? new Map<string, Geometry>()
  const key = `${roundScale} ${roundError}`
  const painted = byMaterial.get(key) ?? reduceAtScale(paint(geometry, material, roundScale), roundScale, roundError)
  heavilyInstanced.painted.set(material, byMaterial.set(key, painted))
  return painted
}

/** Thins and simplifies a geometry that will be drawn at `scale`, to within `error` metres. */
function reduceAtScale(painted: Geometry, scale: number, error: number): Geometry {
  const enlarge = new Matrix4().makeScale(scale, scale, scale)
  const lifeSize = transformed(painted, enlarge)
  const { foliage, rest } = thinFoliage(lifeSize, SHARE * 3, false)
  return transformed(joined([foliage, reduce(lifeSize, rest, error)]), enlarge.invert())
}

const sumOfTriangles = (geometries: readonly Geometry[]): number =>
  geometries.reduce((sum, each) => sum + triangleCount(each), 0)

/**
 * A binary search of `ERRORS` for the least that leaves at most `budget` triangles. If none does, the greatest serves.
 */
function reduceToBudget(reduceAtStep: (step: number) => Geometry[], budget: number): Geometry[] {
  let best: Geometry[] | undefined
  let low = 0
  let high = ERRORS.length - 1
  while (low < high) {
    const step = (low + high) >> 1
    const result = reduceAtStep(step)
    if (sumOfTriangles(result) > budget) {
      low = step + 1
    } else {
      high = step
      best = result
    }
  }
  return best ?? reduceAtStep(ERRORS.length - 1)
}

/** Makes the cheap version of one chunk. `bounds` are the chunk's. */
export function generateBlockout(instances: readonly MeshInstance[], bounds: Box, paint: Painter): Blockout {
  const surfaces = instances.filter(hasTriangles)
  const area = (bounds.max[0] - bounds.min[0]) * (bounds.max[2] - bounds.min[2])
  const budget = Math.max(trianglesOfInstances(surfaces) * SHARE, FEW.least, Math.min(FEW.most, area * FEW.density))
  const width = Math.min(256, Math.max(widthOf(bounds), extentOf(bounds) / 4))
  const layers = [...groupBy(surfaces, layerOf)].map(([layer, members]) => {
    const thinnedGroups = thinInstanceGroups(members.filter(isDenseInstanceGroup), paint, SHARE, layer === 'cutOut')
    const others = members.filter((member) => !isDenseInstanceGroup(member))
    const merged =
      others.length > 0 ? paintAndMerge(others, paint, width * ERRORS[3]) : withTriangles(thinnedGroups[0], [])
    const { foliage: cards, rest } = thinFoliage(merged, SHARE, layer === 'cutOut')
    const foliage = joined([cards, ...thinnedGroups])
    // The search below starts from this, which is much less to simplify each time.
    const fine = reduce(merged, rest, width * ERRORS[0], bounds)
    return { seeThrough: layer === 'seeThrough', foliage, fine, components: componentsOf(fine) }
  })

  const reduceAtStep = (step: number): Geometry[] =>
    layers.map(({ fine, components }) => (step === 0 ? fine : reduce(fine, components, width * ERRORS[step], bounds)))
  const foliageTriangles = sumOfTriangles(layers.map(({ foliage }) => foliage))
  const reduced = reduceToBudget(reduceAtStep, Math.max(budget / 2, budget - foliageTriangles))
  function joinLayers(seeThrough: boolean): Geometry | null {
    const all = layers.flatMap((layer, i) => (layer.seeThrough === seeThrough ? [layer.foliage, reduced[i]] : []))
    return sumOfTriangles(all) > 0 ? joined(all) : null
  }
  return { opaque: joinLayers(false), seeThrough: joinLayers(true) }
}
