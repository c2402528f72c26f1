import { MeshoptSimplifier } from 'meshoptimizer'
import { type Geometry, vertexCount, withIndices } from '../mesh/geometry.ts'

const CHANNELS = [
  { name: 'NORMAL', weights: [0.1, 0.1, 0.1] },
  { name: 'COLOR_0', weights: [0.6, 0.8, 0.4, 0.4] },
  { name: '_SURFACE', weights: [0.1, 0.3, 0.3, 0] },
]
const WEIGHTS = CHANNELS.flatMap(({ weights }) => weights)

/** Simplifies a painted geometry to within `error` metres, weighing colour and shading along with shape. */
export function simplify(geometry: Geometry, error: number, locks: Uint8Array | null): Geometry {
  const count = vertexCount(geometry)
  const packed = new Float32Array(count * WEIGHTS.length)
  let offset = 0
  for (const { name } of CHANNELS) {
    const { values, size } = geometry.attributes[name]
    for (let vertex = 0; vertex < count; vertex++) {
      // The eye judges colour by something nearer its square root than its energy.
      for (let c = 0; c < size; c++) {
        const value = values[vertex * size + c]
        packed[vertex * WEIGHTS.length + offset + c] = name === 'COLOR_0' ? Math.sqrt(value) : value
      }
    }
    offset += size
  }
  const [indices] = MeshoptSimplifier.simplifyWithAttributes(
    geometry.indices,
    geometry.attributes.POSITION.values,
    3,
    packed,
    WEIGHTS.length,
    WEIGHTS,
    locks,
    0,
    error,
    ['ErrorAbsolute', 'Permissive'],
  )
  return withIndices(geometry, indices)
}
