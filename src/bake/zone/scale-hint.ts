import { type Box, extentOf, widthOf } from '../../format/space.ts'
import { boundsOfInstances, type MeshInstance, trianglesOfInstances } from './mesh-instance.ts'

/** What stands on a plain is in metres if it is lower than this. Furniture in millimetres is higher. */
const TALLEST_BUILDING = 300
/** A mesh is a sheet if it is this many times wider than it is high. */
const SHEET_RATIO = 50

const heightOf = ({ min, max }: Box): number => max[1] - min[1]

export const isSheet = (bounds: Box): boolean => heightOf(bounds) * SHEET_RATIO <= widthOf(bounds)

/** Whether triangles are too large for anything that is modelled in metres. */
const isCoarse = (bounds: Box, triangles: number): boolean => extentOf(bounds) / Math.sqrt(triangles) >= 10

/** Whether what stands on a floor is too tall and too plain to be in metres. */
export const isOversized = (bounds: Box, triangles: number): boolean =>
  heightOf(bounds) >= TALLEST_BUILDING && isCoarse(bounds, triangles)

/** A model in millimetres is kilometres across, and yet has few triangles to the square metre. */
export function scaleHint(all: readonly MeshInstance[]): string[] {
  const instances = all.filter(({ isSea, drawn }) => !isSea && drawn !== 'blockout')
  const bounds = boundsOfInstances(instances)
  const triangles = trianglesOfInstances(instances)
  if (triangles === 0 || (heightOf(bounds) < 1000 && widthOf(bounds) < 8000) || !isCoarse(bounds, triangles)) return []
  const standing = instances.filter((instance) => !isSheet(instance.bounds))
  if (standing.length > 0 && heightOf(boundsOfInstances(standing)) < TALLEST_BUILDING) return []
  const size = [0, 1, 2].map((axis) => Math.round(bounds.max[axis] - bounds.min[axis])).join(' × ')
  return [
    `is ${size} m. If it was modelled in millimetres, set "scale": 0.001 for it in world.json (0.01 for centimetres).`,
  ]
}
