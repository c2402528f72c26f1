import type { Box } from '../../format/space.ts'

/** A square of the map: `span` by `span` cells, from cell (x, z). */
export interface Square {
  x: number
  z: number
  span: number
}

/** The map cut into squares: a quadtree whose leaves are zones. */
export interface Grid {
  cell: number
  /** The axis that its `z` runs along: 2, or 1 for a level that is seen side-on. */
  axis: number
  root: Quad
  leaves: number
}

export interface Quad extends Square {
  /** Low x low z, high x low z, low x high z, high x high z. */
  children: Quad[] | null
}

export interface GridOptions extends Pick<Grid, 'cell' | 'axis'> {
  /** A grid of up to this many cells is uniform. Past it, squares with little in them stay large. */
  uniformUpTo: number
  /** Past this many leaves, the cell size doubles. */
  most: number
}

/** A square with fewer triangles than this is open ground, and not worth a zone for each cell. */
const SPARSE_TRIANGLES = 24

/** Which quarter of a square holds a point of the map, in the order of `Quad.children`. */
function childIndexAt(square: Square, cell: number, x: number, z: number): number {
  const half = square.span / 2
  const column = x < (square.x + half) * cell ? 0 : 1
  const row = z < (square.z + half) * cell ? 0 : 1
  return column + 2 * row
}

/** The longer side of a box in the plane of a grid. */
export const widthIn = ({ min, max }: Box, axis: number): number => Math.max(max[0] - min[0], max[axis] - min[axis])

function build(bounds: Box, centroids: Float32Array, { cell, axis, uniformUpTo }: GridOptions): Grid {
  const x0 = Math.floor(bounds.min[0] / cell + 1e-6)
  const z0 = Math.floor(bounds.min[axis] / cell + 1e-6)
  const x1 = Math.ceil(bounds.max[0] / cell - 1e-6)
  const z1 = Math.ceil(bounds.max[axis] / cell - 1e-6)
  const uniform = Math.max(1, x1 - x0) * Math.max(1, z1 - z0) <= uniformUpTo
  let leaves = 0

  /** `inside` holds the offsets in `centroids` of the triangles in the square. */
  function divide(square: Square, inside: number[]): Quad {
    const { x, z, span } = square
    const outside = x >= Math.max(x1, x0 + 1) || z >= Math.max(z1, z0 + 1)
    const sparse = !uniform && inside.length < SPARSE_TRIANGLES && span * cell <= widthIn(bounds, axis) / 2
    if (span === 1 || outside || sparse) {
      if (!outside) leaves++
      return { x, z, span, children: null }
    }
    const half = span / 2
    const shares: number[][] = [[], [], [], []]
    for (const i of inside) shares[childIndexAt(square, cell, centroids[i], centroids[i + axis])].push(i)
    const children = shares.map((share, i) =>
      divide({ x: x + (i & 1) * half, z: z + (i >> 1) * half, span: half }, share),
    )
    return { x, z, span, children }
  }
  const span = 2 ** Math.ceil(Math.log2(Math.max(1, x1 - x0, z1 - z0)))
  const root = divide(
    { x: x0, z: z0, span },
    Array.from({ length: centroids.length / 3 }, (_, i) => i * 3),
  )
  return { cell, axis, root, leaves }
}

/** Lays cells over `bounds`, aligned to the world's origin. `centroids` are those of all triangles. */
export function layGrid(bounds: Box, centroids: Float32Array, options: GridOptions): Grid {
  for (let cell = options.cell; ; cell *= 2) {
    const grid = build(bounds, centroids, { ...options, cell })
    if (grid.leaves <= options.most) return grid
  }
}

export function leafAt({ root, cell }: Grid, x: number, z: number): Quad {
  let quad = root
  while (quad.children) quad = quad.children[childIndexAt(quad, cell, x, z)]
  return quad
}
