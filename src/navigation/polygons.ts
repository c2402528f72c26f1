import { getNodeByRef, type NavMeshTile, type NodeRef } from 'navcat'
import type { Vec3 } from '../format/space.ts'
import type { NavSurface } from './surface.ts'

export function cornersOfPolygon(surface: NavSurface, polygon: NodeRef): Vec3[] {
  const { tileId, polyIndex } = getNodeByRef(surface.mesh, polygon)
  const { polys, vertices }: NavMeshTile = surface.mesh.tiles[tileId]
  return polys[polyIndex].vertices.map((at) => surface.toWorld(vertices.slice(at * 3, at * 3 + 3) as Vec3))
}

/** Square metres on the map. */
export function areaOfPolygon([first, ...rest]: readonly Vec3[]): number {
  const twice = rest
    .slice(1)
    .reduce(
      (sum, b, i) => sum + (rest[i][0] - first[0]) * (b[2] - first[2]) - (rest[i][2] - first[2]) * (b[0] - first[0]),
      0,
    )
  return Math.abs(twice) / 2
}
