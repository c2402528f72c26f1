// Lays the flat parts of a geometry side by side in one image.
import { BufferAttribute, type BufferGeometry, Plane, Triangle, Vector3 } from 'three'

/** A run of triangles in one plane, and the grid of texels that covers it from edge to edge. */
export interface Chart {
  firstVertex: number
  vertices: number
  normal: Vector3
  /** Where its first texel is in the world, and the steps from there to the next column and the next row. */
  origin: Vector3
  right: Vector3
  down: Vector3
  columns: number
  rows: number
  /** Where its first texel is in the image. */
  x: number
  y: number
}

export interface Atlas {
  charts: Chart[]
  width: number
  height: number
}

/** Texels around each chart, so that the smaller sizes of the image do not mix it with its neighbours. */
export const PADDING = 2

function chartOver(corners: Vector3[], firstVertex: number, texelsPerMetre: number): Chart {
  const [a, b, c] = corners
  const normal = Triangle.getNormal(a, b, c, new Vector3())
  // The shortest edge of half a rectangle is one of its sides.
  const [right] = [b.clone().sub(a), c.clone().sub(b), a.clone().sub(c)].sort(
    (one, other) => one.length() - other.length(),
  )
  const down = right.normalize().clone().cross(normal)
  const origin = a.clone()
  const [columns, rows] = [right, down].map((axis) => {
    const along = corners.map((corner) => corner.clone().sub(a).dot(axis))
    const length = Math.max(...along) - Math.min(...along)
    const steps = Math.ceil(length * texelsPerMetre)
    origin.addScaledVector(axis, Math.min(...along))
    axis.multiplyScalar(length / steps)
    return steps + 1
  })
  return { firstVertex, vertices: corners.length, normal, origin, right, down, columns, rows, x: 0, y: 0 }
}

function chartsOf(geometry: BufferGeometry, texelsPerMetre: number): Chart[] {
  const { position } = geometry.attributes
  const runs: { first: number; plane: Plane; corners: Vector3[] }[] = []
  for (let first = 0; first < position.count; first += 3) {
    const [a, b, c] = [0, 1, 2].map((i) => new Vector3().fromBufferAttribute(position, first + i))
    const plane = new Plane().setFromCoplanarPoints(a, b, c)
    const run = runs.at(-1)
    const isFlush = run && run.plane.normal.dot(plane.normal) > 0.9999
    const touches = isFlush && run.corners.some((corner) => [a, b, c].some((own) => own.distanceTo(corner) < 1e-4))
    if (touches) run.corners.push(a, b, c)
    else runs.push({ first, plane, corners: [a, b, c] })
  }
  return runs.map(({ corners, first }) => chartOver(corners, first, texelsPerMetre))
}

/** Puts charts on shelves, tallest first, and returns the height that they fill. */
function pack(charts: Chart[], width: number): number {
  let x = 0
  let top = 0
  let bottom = 0
  for (const chart of charts.toSorted((a, b) => b.rows - a.rows)) {
    if (x + chart.columns + 2 * PADDING > width) {
      x = 0
      top = bottom
    }
    chart.x = x + PADDING
    chart.y = top + PADDING
    x += chart.columns + 2 * PADDING
    bottom = Math.max(bottom, top + chart.rows + 2 * PADDING)
  }
  return bottom
}

/** Gives a geometry with no index its second UV set. */
export function unwrap(geometry: BufferGeometry, texelsPerMetre: number, width: number): Atlas {
  const { position } = geometry.attributes
  const charts = chartsOf(geometry, texelsPerMetre)
  const height = Math.ceil(pack(charts, width) / 64) * 64
  const uvs = new BufferAttribute(new Float32Array(position.count * 2), 2)
  for (const { firstVertex, vertices, origin, right, down, x, y } of charts) {
    for (let i = firstVertex; i < firstVertex + vertices; i++) {
      const corner = new Vector3().fromBufferAttribute(position, i).sub(origin)
      const column = corner.dot(right) / right.lengthSq()
      const row = corner.dot(down) / down.lengthSq()
      uvs.setXY(i, (x + column + 0.5) / width, (y + row + 0.5) / height)
    }
  }
  geometry.setAttribute('uv1', uvs)
  return { charts, width, height }
}
