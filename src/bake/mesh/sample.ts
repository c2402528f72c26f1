import { Vector3 } from 'three'
import { groupBy } from '../group-by.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import { areaIn, type Geometry, totalAreaOf, triangleCount } from './geometry.ts'

/** A point on a triangle of something that was placed. `weights` are those of the triangle's corners. */
export interface Sample<Placed> {
  on: Placed
  triangle: number
  weights: [number, number, number]
}

type Placement = Pick<MeshInstance, 'geometry' | 'matrix'>

/** An attribute's value at a sample. */
export function valueAt({ on, triangle, weights }: Sample<{ geometry: Geometry }>, semantic: string): number[] {
  const { values, size } = on.geometry.attributes[semantic]
  const at = (corner: number, c: number): number => values[on.geometry.indices[triangle * 3 + corner] * size + c]
  return Array.from({ length: size }, (_, c) =>
    weights.reduce((sum, weight, corner) => sum + weight * at(corner, c), 0),
  )
}

export const pointOf = (sample: Sample<Placement>): Vector3 =>
  new Vector3().fromArray(valueAt(sample, 'POSITION')).applyMatrix4(sample.on.matrix)

/** The `n`th of a sequence of points that covers a triangle evenly. */
function weightsFor(n: number): Sample<unknown>['weights'] {
  const u = (n * 0.7548777 + 0.3) % 1
  const v = (n * 0.5698403 + 0.3) % 1
  return u + v > 1 ? [u + v - 1, 1 - u, 1 - v] : [1 - u - v, u, v]
}

/** Spreads `count` samples evenly over surfaces. `area` is the square metres that each stands for. */
export function sampleSurfaces<Placed extends Placement>(
  placed: readonly Placed[],
  count: number,
): { samples: Sample<Placed>[]; area: number } {
  const geometries = [...groupBy(placed, ({ geometry }) => geometry).keys()]
  const ownAreas = new Map(geometries.map((geometry) => [geometry, totalAreaOf(geometry)]))
  // Exact for an even scale, and near enough for any other.
  const growthOf = ({ matrix }: Placed): number => Math.abs(matrix.determinant()) ** (2 / 3)
  const areaOf = (each: Placed): number => (ownAreas.get(each.geometry) ?? 0) * growthOf(each)
  const area = placed.reduce((sum, each) => sum + areaOf(each), 0) / count
  const samples: Sample<Placed>[] = []
  let untilNext = area / 2
  for (const on of area > 0 ? placed : []) {
    if (areaOf(on) < untilNext) {
      untilNext -= areaOf(on)
      continue
    }
    const growth = growthOf(on)
    for (let triangle = 0; triangle < triangleCount(on.geometry); triangle++) {
      untilNext -= areaIn(on.geometry.attributes.POSITION, on.geometry.indices, triangle) * growth
      for (; untilNext <= 0; untilNext += area) samples.push({ on, triangle, weights: weightsFor(samples.length) })
    }
  }
  return { samples, area }
}
