// What one sector of the navmesh has of each ground.
import { getNodeByRef, type NavMeshTile, type NodeRef } from 'navcat'
import { distance, type Vec3 } from '../../format/space.ts'
import { cornersOfPolygon } from '../../navigation/polygons.ts'
import type { SectorTiles } from '../../navigation/sector-tiles.ts'
import type { NavSurface } from '../../navigation/surface.ts'

/** navcat says in so many parts how much of an edge a link covers. */
const LINK_PARTS = 255
/** Metres. The tiles on the two sides of a border may differ by this much in where their ground ends. */
const SHORTEST_EDGE = 0.3

/** The open polygons of a sector, in groups that are joined within it. They come in the same order every time. */
export function patchesOf({ surface: { mesh }, tiles, filter }: SectorTiles): NodeRef[][] {
  const open = tiles.flatMap(({ tile }) => tile.polyNodes.map((node) => mesh.nodes[node].ref))
  const left = new Set(open.filter((polygon) => filter.passFilter(polygon, mesh)))
  const patches: NodeRef[][] = []
  for (const first of left) {
    left.delete(first)
    const patch = [first]
    // The loop also visits the polygons that it adds.
    for (const polygon of patch) {
      for (const link of getNodeByRef(mesh, polygon).links) {
        if (left.delete(mesh.links[link].toNodeRef)) patch.push(mesh.links[link].toNodeRef)
      }
    }
    patches.push(patch)
  }
  return patches
}

/** Gives the triangles that have a polygon's heights, even once its tile is no longer on the surface. */
export function trianglesOfPolygon(surface: NavSurface, polygon: NodeRef): () => Vec3[][] {
  const { tileId, polyIndex } = getNodeByRef(surface.mesh, polygon)
  const { polys, vertices, detailMeshes, detailVertices, detailTriangles }: NavMeshTile = surface.mesh.tiles[tileId]
  const corners = polys[polyIndex].vertices
  const { verticesBase, trianglesBase, trianglesCount } = detailMeshes[polyIndex]
  const read = (from: number[], at: number): Vec3 => surface.toWorld(from.slice(at * 3, at * 3 + 3) as Vec3)
  const pointAt = (index: number): Vec3 =>
    index < corners.length
      ? read(vertices, corners[index])
      : read(detailVertices, verticesBase + index - corners.length)
  return () =>
    Array.from({ length: trianglesCount }, (_, i) =>
      [0, 1, 2].map((corner) => pointAt(detailTriangles[(trianglesBase + i) * 4 + corner])),
    )
}

/** The stretches of a polygon's edges that lead to no open polygon. The sectors beside its own must be loaded. */
export function boundaryOfPolygon(surface: NavSurface, polygon: NodeRef): [Vec3, Vec3][] {
  const { mesh } = surface
  const corners = cornersOfPolygon(surface, polygon)
  const links = getNodeByRef(mesh, polygon)
    .links.map((link) => mesh.links[link])
    .filter(({ toNodeRef }) => getNodeByRef(mesh, toNodeRef).flags > 0)
  return corners.flatMap((from, edge): [Vec3, Vec3][] => {
    const to = corners[(edge + 1) % corners.length]
    const own = links.filter((link) => link.edge === edge).sort((a, b) => a.bmin - b.bmin)
    if (own.length === 0) return [[from, to]]
    // A link within a tile has no side, and covers all of its edge.
    if (own[0].side === 0xff) return []
    const at = (part: number): Vec3 => from.map((value, i) => value + ((to[i] - value) * part) / LINK_PARTS) as Vec3
    const stretches: [Vec3, Vec3][] = []
    let covered = 0
    for (const { bmin, bmax } of [...own, { bmin: LINK_PARTS, bmax: LINK_PARTS }]) {
      if (bmin > covered && distance(at(covered), at(bmin)) > SHORTEST_EDGE) stretches.push([at(covered), at(bmin)])
      covered = Math.max(covered, bmax)
    }
    return stretches
  })
}
