import { boxOfPoints, centreOf, extentOf, type Vec3 } from '../../core/space.ts'
import { type Geometry, joined, mapAttributes, range, triangleCount, twinsOf, withTriangles } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'

/** A small connected bit of a mesh: a leaf, a card, a blade of grass. */
interface Scrap {
  triangles: number[]
  centre: Vec3
  size: number
  /** The share of it that a cut-out texture leaves. */
  coverage: number
}

const SCRAP_TRIANGLES = 24
/** Scraps are thinned within cubes of this many metres, where there are at least this many. */
const CLUMP = { size: 3, least: 6 }

function scrapsOf(geometry: Geometry): { scraps: Scrap[]; rest: number[] } {
  const { indices, attributes } = geometry
  const parents = twinsOf(geometry)
  function rootOf(vertex: number): number {
    let at = vertex
    while (parents[at] !== at) at = parents[at] = parents[parents[at]]
    return at
  }
  for (let i = 0; i < indices.length; i += 3) {
    for (let k = 1; k < 3; k++) parents[rootOf(indices[i + k])] = rootOf(indices[i])
  }
  const scraps: Scrap[] = []
  const rest: number[][] = []
  for (const triangles of groupBy(range(triangleCount(geometry)), (triangle) =>
    rootOf(indices[triangle * 3]),
  ).values()) {
    if (triangles.length > SCRAP_TRIANGLES) {
      rest.push(triangles)
      continue
    }
    const corners = triangles.flatMap((triangle) => [...indices.subarray(triangle * 3, triangle * 3 + 3)])
    const bounds = boxOfPoints(
      corners.flatMap((vertex) => [...attributes.POSITION.values.subarray(vertex * 3, vertex * 3 + 3)]),
    )
    const coverage =
      corners.reduce((sum, vertex) => sum + attributes.COLOR_0.values[vertex * 4 + 3], 0) / corners.length
    scraps.push({ triangles, centre: centreOf(bounds), size: extentOf(bounds), coverage })
  }
  return { scraps, rest: rest.flat() }
}

function scaled(geometry: Geometry, { triangles, centre }: Scrap, factor: number): Geometry {
  const scrap = withTriangles(geometry, triangles)
  const move = (value: number, i: number): number => centre[i % 3] + (value - centre[i % 3]) * factor
  return {
    ...scrap,
    attributes: mapAttributes(scrap, ({ values }, name) => (name === 'POSITION' ? values.map(move) : values)),
  }
}

/**
 * A simplifier deletes leaves, since each is smaller than its error. So crowds of scraps are thinned instead: about
 * `share` of them stay, grown to cover what all of them covered. With `cutOut`, scraps also shrink to what their
 * texture leaves of them. Returns the thinned crowds, which must not be simplified again, and all else.
 */
export function thinFoliage(geometry: Geometry, share: number, cutOut: boolean): { foliage: Geometry; rest: Geometry } {
  const { scraps, rest } = scrapsOf(geometry)
  const none = withTriangles(geometry, [])
  const [foliage, cards] = [[none], [none]]
  const clumpOf = ({ centre, size }: Scrap): string => {
    // Larger cards clump over larger cubes.
    const cube = CLUMP.size * (size > CLUMP.size / 2 ? 2 : 1)
    return size > cube ? 'large' : `${cube} ${centre.map((value) => Math.floor(value / cube))}`
  }
  for (const [key, clump] of groupBy(scraps, clumpOf)) {
    const shrink = (scrap: Scrap): number => (cutOut ? Math.sqrt(scrap.coverage) : 1)
    if (key === 'large' || clump.length < CLUMP.least) {
      for (const scrap of clump) {
        if (shrink(scrap) < 0.95) cards.push(scaled(geometry, scrap, shrink(scrap)))
        else rest.push(...scrap.triangles)
      }
      continue
    }
    const count = Math.max(2, Math.round(clump.length * share))
    const spread = extentOf(boxOfPoints(clump.flatMap((scrap) => scrap.centre)))
    for (let i = 0; i < count; i++) {
      const scrap = clump[Math.floor(((i + 0.5) * clump.length) / count)]
      const growth = Math.min(Math.sqrt(clump.length / count), 1 + spread / (scrap.size || 1))
      foliage.push(scaled(geometry, scrap, growth * shrink(scrap)))
    }
  }
  return { foliage: joined(foliage), rest: joined([withTriangles(geometry, rest), ...cards]) }
}
