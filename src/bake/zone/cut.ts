import { centreOf, union, widthOf } from '../../format/space.ts'
import { cutPolygon, geometryOfPolygons, type Polygon, polygonOf } from '../mesh/clip.ts'
import { centroidsOf, type Geometry, joined, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'
import { type Grid, leafAt, type Quad } from './grid.ts'
import { type Item, isAuthored } from './items.ts'
import { boundsOf, IDENTITY, type Part, placed } from './parts.ts'

/** A triangle wider than this share of a cell is clipped. Smaller ones go whole, and overhang their cell a little. */
const CLIP_SHARE = 1 / 8

function cutGeometry(geometry: Geometry, grid: Grid): Map<Quad, Geometry> {
  const { values } = geometry.attributes.POSITION
  const { indices } = geometry
  const centroids = centroidsOf(geometry)
  const shares = new Map<Quad, { whole: number[]; clipped: Polygon[] }>()
  function shareOf(leaf: Quad): { whole: number[]; clipped: Polygon[] } {
    const share = shares.get(leaf) ?? { whole: [], clipped: [] }
    shares.set(leaf, share)
    return share
  }
  function clip(polygon: Polygon, quad: Quad): void {
    if (polygon.length < 3) return
    if (!quad.children) return void shareOf(quad).clipped.push(polygon)
    const { children, x, z, span } = quad
    cutPolygon(polygon, 0, (x + span / 2) * grid.cell).forEach((side, i) => {
      for (const [j, quarter] of cutPolygon(side, 2, (z + span / 2) * grid.cell).entries())
        clip(quarter, children[i + 2 * j])
    })
  }
  for (let triangle = 0; triangle < triangleCount(geometry); triangle++) {
    const at = triangle * 3
    const [a, b, c] = [indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3]
    const spanAlong = (axis: number): number =>
      Math.max(values[a + axis], values[b + axis], values[c + axis]) -
      Math.min(values[a + axis], values[b + axis], values[c + axis])
    const leaf = leafAt(grid, centroids[at], centroids[at + 2])
    const strays = (corner: number): boolean => leafAt(grid, values[corner], values[corner + 2]) !== leaf
    const wide = Math.max(spanAlong(0), spanAlong(2)) > grid.cell * CLIP_SHARE
    if (wide && (strays(a) || strays(b) || strays(c))) clip(polygonOf(geometry, triangle), grid.root)
    else shareOf(leaf).whole.push(triangle)
  }
  return new Map(
    [...shares].map(([leaf, { whole, clipped }]) => [
      leaf,
      joined([withTriangles(geometry, whole), geometryOfPolygons(clipped, geometry)]),
    ]),
  )
}

/** Shares items out among the grid's leaves. What fits in a cell, or is kept, or is an authored chunk, goes whole. */
export function cutItems(items: readonly Item[], grid: Grid): Map<Quad, Item[]> {
  const shares: [Quad, Item][] = []
  const chunks = new Map(
    [...groupBy(items, (item) => item.chunk)].map(([name, all]) => [name, union(all.map((item) => item.bounds))]),
  )
  for (const item of items) {
    const authored = isAuthored(item.chunk)
    const [x, , z] = centreOf((authored && chunks.get(item.chunk)) || item.bounds)
    const home = leafAt(grid, x, z)
    const parts = item.objects.flat()
    if (authored || item.kept.length > 0 || widthOf(item.bounds) <= grid.cell) {
      shares.push([home, item])
      continue
    }
    // A hull cannot be cut by triangle, so it stays whole while what is drawn of it is cut.
    const hulls = parts.filter((part) => part.solid === 'hull').map((part): Part => ({ ...part, drawn: null }))
    const pieces = parts.flatMap((part) =>
      [...cutGeometry(placed(part), grid)].map(([leaf, geometry]): [Quad, Item] => {
        const bounds = boundsOf(geometry)
        const solid = part.solid === 'hull' ? null : part.solid
        return [
          leaf,
          {
            ...item,
            marker: null,
            bounds,
            objects: [[{ ...part, geometry, hash: null, matrix: IDENTITY, bounds, solid }]],
          },
        ]
      }),
    )
    shares.push([home, { ...item, objects: [hulls] }], ...pieces)
  }
  return new Map([...groupBy(shares, ([leaf]) => leaf)].map(([leaf, share]) => [leaf, share.map(([, item]) => item)]))
}
