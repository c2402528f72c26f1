import { Matrix4 } from 'three'
import { boxOfPoints, centreOf, extentOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { type Component, componentsOf, scaled } from '../mesh/components.ts'
import { type Geometry, joined, transformed, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { copyCountOf, forEachCopy } from '../zone/instance-groups.ts'
import { boundsOf, type MeshInstance } from '../zone/mesh-instance.ts'
import type { Painter } from './paint.ts'

/** A component of at most this many triangles is a card: a leaf, a blade of grass. */
const CARD_TRIANGLES = 24
/** Cards are thinned within cubes of this many metres, where there are at least this many of like size. */
const CLUMP = { size: 3, least: 8 }

function clumpOf({ triangles, centre, size }: Component): string | null {
  // Larger cards clump over larger cubes.
  const cube = CLUMP.size * (size > CLUMP.size / 2 ? 2 : 1)
  if (triangles.length > CARD_TRIANGLES || size > cube) return null
  return `${triangles.length} ${cube} ${centre.map((value) => Math.floor(value / cube))}`
}

/**
 * A simplifier deletes leaves, since each is smaller than its error. So clumps of cards are thinned instead: about
 * `share` of them stay, grown to cover what all of them covered. With `cutOut`, cards also shrink to what their
 * texture leaves of them. Returns that foliage, which must not be simplified again, and the other components.
 */
export function thinFoliage(
  geometry: Geometry,
  share: number,
  cutOut: boolean,
): { foliage: Geometry; rest: Component[] } {
  const foliage = [withTriangles(geometry, [])]
  const rest: Component[] = []
  const shrink = (card: Component): number =>
    cutOut && card.triangles.length <= CARD_TRIANGLES ? Math.sqrt(card.coverage) : 1
  for (const [key, clump] of groupBy(componentsOf(geometry), clumpOf)) {
    if (key === null || clump.length < CLUMP.least) {
      for (const each of clump) {
        if (shrink(each) < 0.95) foliage.push(scaled(geometry, each, shrink(each)))
        else rest.push(each)
      }
      continue
    }
    const count = Math.max(2, Math.round(clump.length * share))
    const spread = extentOf(boxOfPoints(clump.flatMap((card) => card.centre)))
    for (let i = 0; i < count; i++) {
      const card = clump[Math.floor(((i + 0.5) * clump.length) / count)]
      const growth = Math.min(Math.sqrt(clump.length / count), 1 + spread / (card.size || 1))
      foliage.push(scaled(geometry, card, growth * shrink(card)))
    }
  }
  return { foliage: joined(foliage), rest }
}

const sizeOfCopy = ({ geometry, matrix }: MeshInstance): number => extentOf(boundsOf(geometry, matrix))

/** Whether it is an instance group of enough cards to be thinned before they are placed. */
export const isDenseInstanceGroup = (instance: MeshInstance): boolean =>
  copyCountOf(instance) >= 2 * CLUMP.least &&
  triangleCount(instance.geometry) <= CARD_TRIANGLES &&
  sizeOfCopy(instance) <= CLUMP.size

/** Does for instance groups what `thinFoliage` does for cards that are already placed. */
export function thinInstanceGroups(
  instanceGroups: readonly MeshInstance[],
  paint: Painter,
  share: number,
  cutOut: boolean,
): Geometry[] {
  return instanceGroups.map((instance) => {
    const { geometry, material, matrix, bounds } = instance
    const card = paint(geometry, material, matrix.getMaxScaleOnAxis())
    const stride = Math.floor(Math.min(1 / share, copyCountOf(instance) / 2))
    const shrink = cutOut ? Math.sqrt(componentsOf(card)[0].coverage) : 1
    const growth =
      shrink * Math.min(Math.sqrt(stride), 1 + Math.min(CLUMP.size, extentOf(bounds)) / (sizeOfCopy(instance) || 1))
    const [x, y, z] = centreOf(boundsOf(card)).map((value) => value * (1 - growth))
    const grown = transformed(card, new Matrix4().makeScale(growth, growth, growth).setPosition(x, y, z))
    const staying: Geometry[] = []
    forEachCopy(instance, (copy) => staying.push(transformed(grown, copy)), stride)
    return joined(staying)
  })
}
