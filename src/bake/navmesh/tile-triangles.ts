// Sorts what is solid into tiles.
import { type GridPlace, keyOf, placesBetween, TILE_CELLS, tileAt } from '../../format/navmesh.ts'
import type { Box, Vec3 } from '../../format/space.ts'
import { addToGroup } from '../group-by.ts'
import { cutPolygon, type Polygon } from '../mesh/clip.ts'
import type { Solid } from './solids.ts'

/** A tile is made from all that lies within this many cells of it, so that it ends where its neighbours begin. */
export const BORDER_CELLS = 5

/** Some triangles of one solid: nine numbers each, measured from a tile's lowest corner on the map, and from Y = 0. */
export interface SolidPart {
  solid: Solid
  corners: number[]
}

/** The triangles of each solid that may reach a tile, by their first indices. */
export type TileContents = Map<Solid, number[]>

/** By the keys of the tiles from `first` to `last`. */
export function sortIntoTiles(
  solids: readonly Solid[],
  [first, last]: [GridPlace, GridPlace],
  tileSize: number,
): Map<string, TileContents> {
  const border = (BORDER_CELLS * tileSize) / TILE_CELLS
  const width = last[0] - first[0] + 1
  const tiles = new Map<string, TileContents>()
  for (const solid of solids) {
    const { geometry, origin, area } = solid
    const { indices } = geometry
    const { values } = geometry.attributes.POSITION
    const [least, most] = [area.min, area.max].map((corner) => tileAt(corner, tileSize))
    const [left, top] = [Math.max(first[0], least[0]), Math.max(first[1], least[1])]
    const [right, bottom] = [Math.min(last[0], most[0]), Math.min(last[1], most[1])]
    const tileOf = (value: number, axis: number): number => Math.floor((value + origin[axis]) / tileSize)
    const byTile = new Map<number, number[]>()
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3]
      const fromX = Math.max(left, tileOf(Math.min(values[a], values[b], values[c]) - border, 0))
      const toX = Math.min(right, tileOf(Math.max(values[a], values[b], values[c]) + border, 0))
      const fromZ = Math.max(top, tileOf(Math.min(values[a + 2], values[b + 2], values[c + 2]) - border, 2))
      const toZ = Math.min(bottom, tileOf(Math.max(values[a + 2], values[b + 2], values[c + 2]) + border, 2))
      for (let x = fromX; x <= toX; x++) {
        for (let z = fromZ; z <= toZ; z++) addToGroup(byTile, x - first[0] + (z - first[1]) * width, i)
      }
    }
    for (const [x, z] of byTile.size > 0 ? placesBetween([left, top], [right, bottom]) : []) {
      const triangles = byTile.get(x - first[0] + (z - first[1]) * width)
      if (triangles) tiles.set(keyOf([x, z]), (tiles.get(keyOf([x, z])) ?? new Map()).set(solid, triangles))
    }
  }
  return tiles
}

/** The part of a polygon from `low` to `high` along both axes of the map. */
export function clipToSquare(polygon: Polygon, low: number, high: number): Polygon {
  return [0, 2].reduce((rest, axis) => cutPolygon(cutPolygon(rest, axis, low)[1], axis, high)[0], polygon)
}

export const triangleAt = (corners: readonly number[], at: number): Polygon =>
  [0, 3, 6].map((corner) => corners.slice(at + corner, at + corner + 3))

/** A triangle that reaches far beyond the tile is cut, so that its heights there are known. */
export function partsOf(contents: TileContents, [x, z]: GridPlace, tileSize: number): SolidPart[] {
  const border = (BORDER_CELLS * tileSize) / TILE_CELLS
  const isFar = (value: number): boolean => value < -tileSize / 2 || value > tileSize * 1.5
  const parts = [...contents].map(([solid, triangles]): SolidPart => {
    const { geometry, origin } = solid
    const { values } = geometry.attributes.POSITION
    const offset: Vec3 = [origin[0] - x * tileSize, origin[1], origin[2] - z * tileSize]
    const corners: number[] = []
    for (const first of triangles) {
      let reachesFar = false
      for (let i = first; i < first + 3; i++) {
        const at = geometry.indices[i] * 3
        corners.push(values[at] + offset[0], values[at + 1] + offset[1], values[at + 2] + offset[2])
        reachesFar ||= isFar(corners[corners.length - 3]) || isFar(corners[corners.length - 1])
      }
      if (!reachesFar) continue
      const polygon = clipToSquare(triangleAt(corners.splice(-9), 0), -border, tileSize + border)
      for (let i = 2; i < polygon.length; i++) corners.push(...polygon[0], ...polygon[i - 1], ...polygon[i])
    }
    return { solid, corners }
  })
  return parts.filter(({ corners }) => corners.length > 0)
}

/** Twice its area on the map, negative if it faces down; and the tangent of its slope. */
export function slopeOf(corners: ArrayLike<number>, at: number): { area: number; rise: number } {
  const [ux, uy, uz] = [
    corners[at + 3] - corners[at],
    corners[at + 4] - corners[at + 1],
    corners[at + 5] - corners[at + 2],
  ]
  const [vx, vy, vz] = [
    corners[at + 6] - corners[at],
    corners[at + 7] - corners[at + 1],
    corners[at + 8] - corners[at + 2],
  ]
  const area = uz * vx - ux * vz
  return { area, rise: Math.sqrt((uy * vz - uz * vy) ** 2 + (ux * vy - uy * vx) ** 2) / Math.abs(area) }
}

export function boundsOfTriangle(corners: ArrayLike<number>, at: number): Box {
  const along = (pick: (...values: number[]) => number): Vec3 => [
    pick(corners[at], corners[at + 3], corners[at + 6]),
    pick(corners[at + 1], corners[at + 4], corners[at + 7]),
    pick(corners[at + 2], corners[at + 5], corners[at + 8]),
  ]
  return { min: along(Math.min), max: along(Math.max) }
}

/** The tangent of the steepest slope that can be walked, and half a degree for rounding. */
export const steepestRise = (maxSlope: number): number => Math.tan(((maxSlope + 0.5) * Math.PI) / 180)
