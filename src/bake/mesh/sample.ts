import { Vector3 } from 'three'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import { areaIn, type Geometry, triangleCount } from './geometry.ts'

/** A point on a triangle of something that was placed. `weights` are those of the triangle's corners. */
export interface Sample<Placed> {
  on: Placed
  triangle: number
  weights: [number, number, number]
}

type Placement = Pick<MeshInstance, 'geometry' | 'matrix' | 'weight'>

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

const runningAreas = new WeakMap<Geometry, Float64Array>()

/** For each triangle, its area and that of all before it. */
function runningAreasOf(geometry: Geometry): Float64Array {
  const known = runningAreas.get(geometry)
  if (known) return known
  const areas = new Float64Array(triangleCount(geometry))
  for (let i = 0, sum = 0; i < areas.length; i++) {
    sum += areaIn(geometry.attributes.POSITION, geometry.indices, i)
    areas[i] = sum
  }
  runningAreas.set(geometry, areas)
  return areas
}

/** Spreads `count` samples evenly over surfaces. `area` is the square metres that each stands for. */
export function sampleSurfaces<Placed extends Placement>(
  placed: readonly Placed[],
  count: number,
): { samples: Sample<Placed>[]; area: number } {
  // Exact for an even scale, and near enough for any other.
  const growthOf = ({ matrix, weight = 1 }: Placed): number => weight * Math.abs(matrix.determinant()) ** (2 / 3)
  const areaOf = (each: Placed): number => (runningAreasOf(each.geometry).at(-1) ?? 0) * growthOf(each)
  const area = placed.reduce((sum, each) => sum + areaOf(each), 0) / count
  const samples: Sample<Placed>[] = []
  let untilNext = area / 2
  for (const on of area > 0 ? placed : []) {
    const areas = runningAreasOf(on.geometry)
    const growth = growthOf(on)
    for (let triangle = 0; untilNext <= areaOf(on); untilNext += area) {
      while (areas[triangle] * growth < untilNext) triangle++
      samples.push({ on, triangle, weights: weightsFor(samples.length) })
    }
    untilNext -= areaOf(on)
  }
  return { samples, area }
}
