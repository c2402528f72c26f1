import { MeshoptSimplifier } from 'meshoptimizer'
import { encodeDepth, FACE_SIZE, VERTEX_STEP } from '../../format/cube.ts'
import { type Geometry, withAttribute, withIndices } from '../mesh/geometry.ts'
import type { Raster } from './raster.ts'

const STEP = VERTEX_STEP
/** The depth mesh may be out by this many texels, as seen from the edge of its region. */
const TOLERANCE = 1.2
const SIDE = FACE_SIZE / STEP + 1

/** The greatest inverse depth within `radius` texels of a vertex, or 0. */
function nearestAround({ inverseDepth }: Raster, x: number, y: number, radius: number): number {
  let most = 0
  for (let row = Math.max(0, y - radius); row < Math.min(FACE_SIZE, y + radius); row++) {
    for (let column = Math.max(0, x - radius); column < Math.min(FACE_SIZE, x + radius); column++) {
      most = Math.max(most, inverseDepth[row * FACE_SIZE + column])
    }
  }
  return most
}

/**
 * A flat cube map is right from one point only. So each face is drawn on a mesh that lies at the depth of what it
 * shows: it then stays in place as the player crosses the region, and fog thickens over it as over the real thing.
 * `radius` is how far from the eye the mesh may be seen. A position is a column, a row and an encoded depth.
 */
export function depthMeshOf(raster: Raster, radius: number): Geometry {
  // Parallax, in texels, is linear in inverse depth, and so is any plane: in this space the simplifier's error is the
  // visible one.
  const parallax = (radius * FACE_SIZE) / 2
  const grid = gridOver(raster, parallax)
  const [indices] = MeshoptSimplifier.simplify(grid.indices, grid.attributes.POSITION.values, 3, 0, TOLERANCE, [
    'ErrorAbsolute',
  ])
  const simplified = withIndices(grid, indices)
  const values = simplified.attributes.POSITION.values.map((value, i) =>
    i % 3 === 2 ? encodeDepth(parallax / value) : value / STEP,
  )
  return withAttribute(simplified, 'POSITION', values, 3)
}

/** Quads over all that is drawn. A position is texel x, texel y, and inverse depth times `parallax`. */
function gridOver(raster: Raster, parallax: number): Geometry {
  const numbers = new Map<number, number>()
  const points: number[] = []
  function vertexAt(column: number, row: number): number {
    let number = numbers.get(row * SIDE + column)
    if (number !== undefined) return number
    number = numbers.size
    numbers.set(row * SIDE + column, number)
    const x = column * STEP
    const y = row * STEP
    const inverseDepth =
      nearestAround(raster, x, y, 1) || nearestAround(raster, x, y, 2) || nearestAround(raster, x, y, STEP * 2)
    points.push(x, y, inverseDepth * parallax)
    return number
  }
  const corners: number[] = []
  const firstRow = Math.max(0, Math.floor(raster.top / STEP) - 1)
  for (let row = firstRow; row < SIDE - 1 && row * STEP < raster.bottom + STEP; row++) {
    for (let column = 0; column < SIDE - 1; column++) {
      // A margin of sky around each silhouette leaves the simplifier room, and the texture's alpha cuts the true edge.
      if (nearestAround(raster, (column + 0.5) * STEP, (row + 0.5) * STEP, STEP) === 0) continue
      const topLeft = vertexAt(column, row)
      const topRight = vertexAt(column + 1, row)
      const bottomLeft = vertexAt(column, row + 1)
      const bottomRight = vertexAt(column + 1, row + 1)
      corners.push(topLeft, bottomLeft, topRight, topRight, bottomLeft, bottomRight)
    }
  }
  return {
    attributes: { POSITION: { values: Float32Array.from(points), size: 3 } },
    indices: Uint32Array.from(corners),
  }
}
