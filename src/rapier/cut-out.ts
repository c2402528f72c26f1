// Static colliders do not say which object each triangle came from, so an object is found among them by its bounds.
import { Box3, Vector3 } from 'three'
import type { ColliderShape } from '../world/load/collider-shapes.ts'

/** A shape without those of its connected parts that lie wholly within `bounds`. Null if there are none. */
export function withoutPartsIn(shape: ColliderShape, bounds: Box3): ColliderShape | null {
  const { vertices, indices, origin, isHull } = shape
  const local = new Box3().copy(bounds).translate(new Vector3(...origin).negate())
  const point = new Vector3()
  const staying = Uint8Array.from({ length: vertices.length / 3 }, (_, i) =>
    local.containsPoint(point.fromArray(vertices, i * 3)) ? 0 : 1,
  )
  if (isHull) return staying.includes(1) ? null : { ...shape, indices: new Uint32Array() }
  // What stays spreads along the triangles, until it reaches no further vertex.
  for (let hasSpread = true; hasSpread; ) {
    hasSpread = false
    for (let i = 0; i < indices.length; i += 3) {
      const count = staying[indices[i]] + staying[indices[i + 1]] + staying[indices[i + 2]]
      if (count === 0 || count === 3) continue
      for (const vertex of indices.subarray(i, i + 3)) staying[vertex] = 1
      hasSpread = true
    }
  }
  const left = indices.filter((vertex) => staying[vertex])
  return left.length < indices.length ? { ...shape, indices: left } : null
}
