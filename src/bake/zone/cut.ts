import { Matrix4 } from 'three'
import { centreOf, originNear, union, type Vec3 } from '../../format/space.ts'
import { addToGroup, groupBy } from '../group-by.ts'
import { cutPolygon, geometryOfPolygons, type Polygon, polygonOf } from '../mesh/clip.ts'
import { centroidsOf, type Geometry, joined, transformed, triangleCount, withTriangles } from '../mesh/geometry.ts'
import { type Grid, leafAt, type Quad, widthIn } from './grid.ts'
import { boundsOf, type MeshInstance, measuredFrom } from './mesh-instance.ts'
import { isAuthored, type Placeable } from './placeables.ts'

/** A triangle wider than this share of a cell is clipped. Smaller ones go whole, and overhang their cell a little. */
const CLIP_SHARE = 1 / 8

/**
 * Assigns placeables to the grid's leaves. One that is kept, an instance group or in an authored chunk, or fits in a cell, is not cut.
 */
export function cutPlaceables(placeables: readonly Placeable[], grid: Grid): Map<Quad, Placeable[]> {
  const byLeaf = new Map<Quad, Placeable[]>()
  const chunks = [...groupBy(placeables, (placeable) => placeable.chunk)]
  const chunkBounds = new Map(chunks.map(([name, members]) => [name, union(members.map(({ bounds }) => bounds))]))

  for (const placeable of placeables) {
    const authoredBounds = isAuthored(placeable.chunk) ? chunkBounds.get(placeable.chunk) : undefined
    const centre = centreOf(authoredBounds ?? placeable.bounds)
    const centreLeaf = leafAt(grid, centre[0], centre[grid.axis])
    const isInstanceGroup = placeable.copies[0]?.[0].instanceGroup
    if (
      authoredBounds ||
      isInstanceGroup ||
      placeable.kept.length > 0 ||
      widthIn(placeable.bounds, grid.axis) <= grid.cell
    ) {
      addToGroup(byLeaf, centreLeaf, placeable)
      continue
    }
    // A hull cannot be cut by triangle. It goes whole to the centre, with the empty, while what is drawn of it is cut.
    const instances = placeable.copies.flat()
    const hulls = instances.filter(({ solid }) => solid === 'hull').map((hull) => ({ ...hull, drawn: null }))
    addToGroup(byLeaf, centreLeaf, { ...placeable, copies: [hulls] })
    for (const instance of instances) {
      const origin = originNear(centreOf(instance.bounds))
      const matrix = new Matrix4().makeTranslation(...origin)
      const local = transformed(instance.geometry, measuredFrom(origin, instance.matrix))
      for (const [leaf, geometry] of cutGeometry(local, grid, origin)) {
        const bounds = boundsOf(geometry, matrix)
        const solid = instance.solid === 'hull' ? null : instance.solid
        const cut: MeshInstance = { ...instance, geometry, hash: null, matrix, bounds, solid, levelled: undefined }
        addToGroup(byLeaf, leaf, { ...placeable, empty: null, bounds, copies: [[cut]] })
      }
    }
  }
  return byLeaf
}

/** The leaf that holds the point at an offset in some packed points. */
type LeafOf = (points: Float32Array, at: number) => Quad

interface LeafTriangles {
  whole: number[]
  clipped: Polygon[]
}

/** The geometry is measured from `origin`. */
function cutGeometry(geometry: Geometry, grid: Grid, origin: Vec3): Map<Quad, Geometry> {
  const centroids = centroidsOf(geometry)
  const leafOf: LeafOf = (points, at) =>
    leafAt(grid, origin[0] + points[at], origin[grid.axis] + points[at + grid.axis])
  const byLeaf = new Map<Quad, LeafTriangles>()
  function trianglesIn(leaf: Quad): LeafTriangles {
    const triangles = byLeaf.get(leaf) ?? { whole: [], clipped: [] }
    byLeaf.set(leaf, triangles)
    return triangles
  }
  function clip(polygon: Polygon, quad: Quad): void {
    if (polygon.length < 3) return
    const { children, x, z, span } = quad
    if (!children) {
      trianglesIn(quad).clipped.push(polygon)
      return
    }
    for (const [i, half] of cutPolygon(polygon, 0, (x + span / 2) * grid.cell - origin[0]).entries()) {
      for (const [j, quarter] of cutPolygon(
        half,
        grid.axis,
        (z + span / 2) * grid.cell - origin[grid.axis],
      ).entries()) {
        clip(quarter, children[i + 2 * j])
      }
    }
  }
  for (let triangle = 0; triangle < triangleCount(geometry); triangle++) {
    const leaf = leafOf(centroids, triangle * 3)
    if (needsClipping(geometry, triangle, grid, leaf, leafOf)) clip(polygonOf(geometry, triangle), grid.root)
    else trianglesIn(leaf).whole.push(triangle)
  }
  const result = new Map<Quad, Geometry>()
  for (const [leaf, { whole, clipped }] of byLeaf) {
    result.set(leaf, joined([withTriangles(geometry, whole), geometryOfPolygons(clipped, geometry)]))
  }
  return result
}

/** Whether a triangle is wide, and has a corner outside `leaf`. */
function needsClipping(
  { attributes, indices }: Geometry,
  triangle: number,
  grid: Grid,
  leaf: Quad,
  leafOf: LeafOf,
): boolean {
  const { values } = attributes.POSITION
  const a = indices[triangle * 3] * 3
  const b = indices[triangle * 3 + 1] * 3
  const c = indices[triangle * 3 + 2] * 3
  const spanAlong = (axis: number): number =>
    Math.max(values[a + axis], values[b + axis], values[c + axis]) -
    Math.min(values[a + axis], values[b + axis], values[c + axis])
  const isOutside = (corner: number): boolean => leafOf(values, corner) !== leaf
  const isWide = Math.max(spanAlong(0), spanAlong(grid.axis)) > grid.cell * CLIP_SHARE
  return isWide && (isOutside(a) || isOutside(b) || isOutside(c))
}
