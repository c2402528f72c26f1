// Recast sees surfaces only, so it finds a floor inside every closed solid that is high enough to stand in.
import { HEIGHT_UNIT, TILE_CELLS, type TileBand, type TilePolygon } from '../../format/navmesh.ts'
import type { Vec3 } from '../../format/space.ts'
import type { NavmeshShape } from '../../navigation/surface.ts'
import type { Structure } from './roles.ts'

/** A point of a polygon, and the faces above it. */
interface Plumb {
  polygon: TilePolygon
  point: Vec3
  faces: { y: number; isTop: boolean }[]
}

/** They are uneven, so that the point lies on no diagonal of what is above it. */
const CORNER_SHARES = [0.3137, 0.3271, 0.3592]

function pointOn({ corners, detailVertices, detailTriangles }: TilePolygon, band: TileBand, cell: number): Vec3 {
  const packedAt = (corner: number, axis: number): number =>
    corner < corners.length
      ? band.vertices[corners[corner] * 3 + axis]
      : detailVertices[(corner - corners.length) * 3 + axis]
  const [x, y, z] = [0, 1, 2].map((axis) =>
    CORNER_SHARES.reduce((sum, share, i) => sum + share * packedAt(detailTriangles[i], axis), 0),
  )
  return [x * cell, band.base + y * HEIGHT_UNIT, z * cell]
}

function addIfAbove({ point, faces }: Plumb, corners: readonly number[], at: number, headroom: number): void {
  const shareOf = (a: number, b: number): number =>
    (corners[a + 2] - point[2]) * (corners[b] - point[0]) - (corners[a] - point[0]) * (corners[b + 2] - point[2])
  const a = shareOf(at + 3, at + 6)
  const b = shareOf(at + 6, at)
  const c = shareOf(at, at + 3)
  const isTop = a > 0 && b > 0 && c > 0
  if (!isTop && !(a < 0 && b < 0 && c < 0)) return
  const y = (a * corners[at + 1] + b * corners[at + 4] + c * corners[at + 7]) / (a + b + c)
  if (y > point[1] + headroom) faces.push({ y, isTop })
}

/** Whether a line upwards ever leaves more solids than it has entered. A top and an underside at one height are a sheet. */
function leavesASolid({ faces }: Plumb): boolean {
  const heightOf = ({ y, isTop }: Plumb['faces'][number]): number => y + (isTop ? HEIGHT_UNIT : 0)
  let depth = 0
  return faces.sort((a, b) => heightOf(a) - heightOf(b)).some(({ isTop }) => (isTop ? ++depth : --depth) > 0)
}

/** Sets `isInside` on the polygons of a band. */
export function markInsides(band: TileBand, structures: readonly Structure[], { agent, tileSize }: NavmeshShape): void {
  const plumbs = band.polygons.map(
    (polygon): Plumb => ({ polygon, point: pointOn(polygon, band, tileSize / TILE_CELLS), faces: [] }),
  )
  for (const { corners } of structures) {
    for (let at = 0; at < corners.length; at += 9) {
      const left = Math.min(corners[at], corners[at + 3], corners[at + 6])
      const right = Math.max(corners[at], corners[at + 3], corners[at + 6])
      for (const plumb of plumbs) {
        if (plumb.point[0] > left && plumb.point[0] < right) addIfAbove(plumb, corners, at, agent.height / 2)
      }
    }
  }
  for (const plumb of plumbs) if (leavesASolid(plumb)) plumb.polygon.isInside = true
}
