import { Line3, Vector3 } from 'three'
import type { Box } from '../../format/space.ts'
import { type Geometry, twinsOf, vertexCount } from '../mesh/geometry.ts'

/** A border may leave its line by this many metres: too little to see a crack through. */
const STRAIGHT = 0.004

/**
 * Marks the vertices that must stay for a blockout to meet the next zone's close-up: those on an open edge near a
 * side of `bounds`, and those on the very side, as a closed slab of ground has them.
 */
export function borderLocks(geometry: Geometry, bounds: Box): Uint8Array {
  const { values } = geometry.attributes.POSITION
  const { indices } = geometry
  const count = vertexCount(geometry)
  const twins = twinsOf(geometry)
  const inset = (vertex: number, axis: number): number =>
    Math.min(values[vertex * 3 + axis] - bounds.min[axis], bounds.max[axis] - values[vertex * 3 + axis]) /
    (bounds.max[axis] - bounds.min[axis])
  const insets = new Float32Array(count).map((_, vertex) => Math.min(inset(vertex, 0), inset(vertex, 2)))

  // Props overhang the ground, so its edge may lie well inside the bounds.
  const open = new Set<number>()
  for (let i = 0; i < indices.length; i++) {
    const from = twins[indices[i]]
    const to = twins[indices[i % 3 === 2 ? i - 2 : i + 1]]
    if (from === to || insets[from] > 0.3 || insets[to] > 0.3) continue
    const edge = Math.min(from, to) * count + Math.max(from, to)
    if (!open.delete(edge)) open.add(edge)
  }
  const along = new Map<number, number[]>()
  for (const edge of open) {
    const ends = [Math.floor(edge / count), edge % count]
    for (const [i, end] of ends.entries()) along.set(end, [...(along.get(end) ?? []), ends[1 - i]])
  }

  const locked = new Uint8Array(count).map((_, vertex) => (insets[vertex] < 1e-5 && !along.has(twins[vertex]) ? 1 : 0))
  const at = (vertex: number): Vector3 => new Vector3().fromArray(values, vertex * 3)
  const width = Math.min(bounds.max[0] - bounds.min[0], bounds.max[2] - bounds.min[2])
  const seen = new Set<number>()
  for (const first of along.keys()) {
    if (seen.has(first)) continue
    const chain = new Set([first])
    for (const vertex of chain) for (const next of along.get(vertex) ?? []) chain.add(next)
    for (const vertex of chain) seen.add(vertex)
    // A short chain is the open end of a prop, not a border, unless it touches the side.
    const span = Math.max(
      ...[0, 2].map((axis) => {
        const coordinates = Float32Array.from(chain, (vertex) => values[vertex * 3 + axis]).sort()
        return coordinates[coordinates.length - 1] - coordinates[0]
      }),
    )
    for (const vertex of chain) {
      if (span < width / 8 && insets[vertex] > 1e-5) continue
      const [before, after, third] = along.get(vertex) ?? []
      const plain = after !== undefined && third === undefined
      const bend = plain
        ? new Line3(at(before), at(after)).closestPointToPoint(at(vertex), true, new Vector3()).distanceTo(at(vertex))
        : 1
      // The test is relative to the edge's length, since a fine mesh bends little from one vertex to the next.
      if (!plain || bend > Math.min(STRAIGHT, 1e-4 * at(before).distanceTo(at(after)))) locked[vertex] = 1
    }
  }
  return locked.map((value, vertex) => value | locked[twins[vertex]])
}
