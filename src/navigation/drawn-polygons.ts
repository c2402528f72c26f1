import { plus, type Vec3 } from '../format/space.ts'
import type { SectorTiles } from './sector-tiles.ts'
import type { NavmeshPolygon } from './types.ts'

/** A sector's polygons, in world coordinates, with the heights of the ground between their corners. */
export function polygonsOf({ surface, tiles }: SectorTiles): NavmeshPolygon[] {
  const origin = surface.toWorld([0, 0, 0])
  return tiles.flatMap(({ tile }) =>
    tile.polys.map(({ vertices: corners }, i) => {
      const { verticesBase, trianglesBase, trianglesCount } = tile.detailMeshes[i]
      // A triangle's indices count the polygon's corners first, and then its own vertices.
      function pointOf(index: number): Vec3 {
        const isCorner = index < corners.length
        const first = 3 * (isCorner ? corners[index] : verticesBase + index - corners.length)
        return plus((isCorner ? tile.vertices : tile.detailVertices).slice(first, first + 3) as Vec3, origin)
      }
      const triangles = Array.from({ length: trianglesCount }, (_, each) => {
        const first = 4 * (trianglesBase + each)
        return tile.detailTriangles.slice(first, first + 3).map(pointOf)
      })
      return { triangles, isOpen: surface.mesh.nodes[tile.polyNodes[i]].flags > 0 }
    }),
  )
}
