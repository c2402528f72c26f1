import { MeshoptSimplifier } from 'meshoptimizer'
import type { Vec3 } from '../../format/space.ts'
import { type Geometry, withIndices } from '../mesh/geometry.ts'
import { FACE_SIZE, type Face, unproject } from './cube.ts'
import type { Raster } from './raster.ts'

/** Texels between the sheet's vertices, before it is simplified. */
export const STEP = 4
/** The sheet may be out by this many texels, as seen from the edge of its region. */
const TOLERANCE = 1.2
const SIDE = FACE_SIZE / STEP + 1

/** The nearest that is seen within `reach` texels of a vertex, or 0. */
function nearestAround({ nearness }: Raster, x: number, y: number, reach: number): number {
  let most = 0
  for (let row = Math.max(0, y - reach); row < Math.min(FACE_SIZE, y + reach); row++) {
    for (let column = Math.max(0, x - reach); column < Math.min(FACE_SIZE, x + reach); column++) {
      most = Math.max(most, nearness[row * FACE_SIZE + column])
    }
  }
  return most
}

/**
 * A flat cube map is right from one point only. So each face is drawn on a sheet that lies at the depth of what it
 * shows: it then stays in place as the player crosses the region, and fog thickens over it as over the real thing.
 * `radius` is how far from the eye the sheet may be seen. Positions are relative to the eye.
 */
export function sheetOf(raster: Raster, face: Face, radius: number): Geometry {
  const numbers = new Map<number, number>()
  const points: number[] = []
  // Parallax, in texels, is linear in nearness, and so is any plane: in this space the simplifier's error is the visible one.
  const parallax = (radius * FACE_SIZE) / 2
  function vertexAt(column: number, row: number): number {
    let number = numbers.get(row * SIDE + column)
    if (number !== undefined) return number
    number = numbers.size
    numbers.set(row * SIDE + column, number)
    const [x, y] = [column * STEP, row * STEP]
    const nearness =
      nearestAround(raster, x, y, 1) || nearestAround(raster, x, y, 2) || nearestAround(raster, x, y, STEP * 2)
    points.push(x, y, nearness * parallax)
    return number
  }
  const corners: number[] = []
  for (
    let row = Math.max(0, Math.floor(raster.top / STEP) - 1);
    row < SIDE - 1 && row * STEP < raster.bottom + STEP;
    row++
  ) {
    for (let column = 0; column < SIDE - 1; column++) {
      // A margin of sky around each silhouette leaves the simplifier room, and the texture's alpha cuts the true edge.
      if (nearestAround(raster, (column + 0.5) * STEP, (row + 0.5) * STEP, STEP) === 0) continue
      const [a, b, c, d] = [
        vertexAt(column, row),
        vertexAt(column + 1, row),
        vertexAt(column, row + 1),
        vertexAt(column + 1, row + 1),
      ]
      corners.push(a, c, b, b, c, d)
    }
  }
  const flat = Float32Array.from(points)
  const [indices] = MeshoptSimplifier.simplify(Uint32Array.from(corners), flat, 3, 0, TOLERANCE, ['ErrorAbsolute'])
  const sheet = withIndices({ attributes: { POSITION: { values: flat, size: 3 } }, indices }, indices)
  const { values } = sheet.attributes.POSITION
  const vertices = Array.from(
    { length: values.length / 3 },
    (_, i): Vec3 => [values[i * 3], values[i * 3 + 1], parallax / values[i * 3 + 2]],
  )
  return {
    indices: sheet.indices,
    attributes: {
      POSITION: {
        size: 3,
        values: Float32Array.from(vertices.flatMap(([x, y, depth]) => unproject(face, x, y, depth))),
      },
      // Texel coordinates and depth, from which the atlas's are made.
      _TEXEL: { size: 3, values: Float32Array.from(vertices.flat()) },
    },
  }
}
