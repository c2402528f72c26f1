import { Line3, Vector3 } from 'three'
import type { Box } from '../../format/space.ts'
import { addToGroup } from '../group-by.ts'
import { type Geometry, positionRemapOf, vertexCount } from './geometry.ts'

/** A border may leave its line by this many metres: too little to see a crack through. */
const STRAIGHT = 0.004
/**
 * The insets within which a vertex is on a side, and near one. Props overhang the ground, so its edge may lie well
 * inside.
 */
const ON_SIDE = 1e-5
const NEAR_SIDE = 0.3

/**
 * Marks the vertices that must stay for a simplified mesh to meet the next zone: those on an open edge near a
 * side of `bounds`, and those on the very side, as a closed slab of ground has them.
 */
export function borderLocks(geometry: Geometry, bounds: Box): Uint8Array {
  const { values } = geometry.attributes.POSITION
  const remap = positionRemapOf(geometry)
  const insets = insetsOf(geometry, bounds)
  const neighbours = openEdgesOf(geometry, remap, insets)
  const width = Math.min(bounds.max[0] - bounds.min[0], bounds.max[2] - bounds.min[2])

  const locked = Uint8Array.from(insets, (inset, vertex) => (inset < ON_SIDE && !neighbours.has(remap[vertex]) ? 1 : 0))
  for (const chain of chainsOf(neighbours)) {
    // A short chain is the open end of a prop, not a border, unless it touches the side.
    const isShort = Math.max(spanOf(values, chain, 0), spanOf(values, chain, 2)) < width / 8
    for (const vertex of chain) {
      if (isShort && insets[vertex] > ON_SIDE) continue
      if (isCorner(values, vertex, neighbours.get(vertex) ?? [])) locked[vertex] = 1
    }
  }
  return locked.map((value, vertex) => value | locked[remap[vertex]])
}

/** Each vertex's distance from the nearest side of `bounds` on the map, as a share of their size. */
function insetsOf(geometry: Geometry, { min, max }: Box): Float32Array {
  const { values } = geometry.attributes.POSITION
  const inset = (vertex: number, axis: number): number =>
    Math.min(values[vertex * 3 + axis] - min[axis], max[axis] - values[vertex * 3 + axis]) / (max[axis] - min[axis])
  return new Float32Array(vertexCount(geometry)).map((_, vertex) => Math.min(inset(vertex, 0), inset(vertex, 2)))
}

/** For each vertex on an edge that is near a side and has one triangle only, the other ends of such edges. */
function openEdgesOf(geometry: Geometry, remap: Uint32Array, insets: Float32Array): Map<number, number[]> {
  const { indices } = geometry
  const count = vertexCount(geometry)
  const open = new Set<number>()
  for (let i = 0; i < indices.length; i++) {
    const from = remap[indices[i]]
    const to = remap[indices[i % 3 === 2 ? i - 2 : i + 1]]
    if (from === to || insets[from] > NEAR_SIDE || insets[to] > NEAR_SIDE) continue
    const edge = Math.min(from, to) * count + Math.max(from, to)
    if (open.has(edge)) open.delete(edge)
    else open.add(edge)
  }
  const neighbours = new Map<number, number[]>()
  for (const edge of open) {
    const low = Math.floor(edge / count)
    const high = edge % count
    addToGroup(neighbours, low, high)
    addToGroup(neighbours, high, low)
  }
  return neighbours
}

function chainsOf(neighbours: ReadonlyMap<number, number[]>): Set<number>[] {
  const seen = new Set<number>()
  const chains: Set<number>[] = []
  for (const first of neighbours.keys()) {
    if (seen.has(first)) continue
    const chain = new Set([first])
    for (const vertex of chain) {
      seen.add(vertex)
      for (const next of neighbours.get(vertex) ?? []) chain.add(next)
    }
    chains.push(chain)
  }
  return chains
}

function spanOf(positions: Float32Array, vertices: ReadonlySet<number>, axis: number): number {
  const coordinates = Float32Array.from(vertices, (vertex) => positions[vertex * 3 + axis]).sort()
  return coordinates[coordinates.length - 1] - coordinates[0]
}

/** Whether a chain ends, forks or bends at a vertex. */
function isCorner(positions: Float32Array, vertex: number, neighbours: number[]): boolean {
  if (neighbours.length !== 2) return true
  const pointOf = (index: number): Vector3 => new Vector3().fromArray(positions, index * 3)
  const line = new Line3(pointOf(neighbours[0]), pointOf(neighbours[1]))
  const point = pointOf(vertex)
  const bend = line.closestPointToPoint(point, true, new Vector3()).distanceTo(point)
  // The test is relative to the edge's length, since a fine mesh bends little from one vertex to the next.
  return bend > Math.min(STRAIGHT, 1e-4 * line.distance())
}
