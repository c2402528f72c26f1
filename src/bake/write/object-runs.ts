import { type Geometry, vertexCount } from '../mesh/geometry.ts'

/**
 * The attribute in which a vertex carries its object's marker while it is merged, cut and reordered. It never ships.
 */
const MARKER = 'marker'

export function withMarker(geometry: Geometry, marker: number): Geometry {
  const values = new Float32Array(vertexCount(geometry)).fill(marker)
  return { ...geometry, attributes: { ...geometry.attributes, [MARKER]: { values, size: 1 } } }
}

/** Takes off again what `withMarker` added, as runs. Call it when the vertices are in their final order. */
export function extractObjectRuns(marked: Geometry): { geometry: Geometry; objectRuns?: number[] } {
  const { [MARKER]: markers, ...attributes } = marked.attributes
  return { geometry: { ...marked, attributes }, objectRuns: markers && objectRunsOf(markers.values) }
}

/** `BakedNode.objectRuns`, from the marker of each vertex or instance. */
export function objectRunsOf(markers: ArrayLike<number>): number[] {
  const runs: number[] = []
  for (let i = 0; i < markers.length; i++) {
    if (i === 0 || markers[i] !== markers[i - 1]) runs.push(i, markers[i])
  }
  return runs
}
