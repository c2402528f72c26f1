import { boxOfPoints, extentOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { type Component, componentsOf, scaled } from '../mesh/components.ts'
import { type Geometry, joined, withTriangles } from '../mesh/geometry.ts'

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
 * A simplifier deletes leaves, since each is smaller than its error. So crowds of cards are thinned instead: about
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
