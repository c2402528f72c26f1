// Each batch is a draw. It is also a small upload, and something to cull or to draw coarsely.
import { isFoliage } from '../detail/foliage.ts'
import { type Geometry, triangleCount } from '../mesh/geometry.ts'
import { splitIntoBatches } from '../mesh/partition.ts'

/** Up to `uncut`, two halves would save less than their second draw costs, unless they are foliage. */
const MOST_TRIANGLES = { uncut: 20_000, batch: 12_000 }

/** Cuts all that a chunk merges with one material into its draws. */
export function batchesOf(geometry: Geometry): Geometry[] {
  const triangles = triangleCount(geometry)
  const staysWhole = triangles <= MOST_TRIANGLES.batch || (triangles <= MOST_TRIANGLES.uncut && !isFoliage(geometry))
  return staysWhole ? [geometry] : splitIntoBatches(geometry, MOST_TRIANGLES.batch)
}
