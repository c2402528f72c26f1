import { CatmullRomCurve3, Vector3 } from 'three'
import type { Spot } from './plan.ts'

/** A smooth curve through some spots, as a point for each metre. */
export function curveThrough(spots: Spot[]): Vector3[] {
  const curve = new CatmullRomCurve3(spots.map(([x, z]) => new Vector3(x, 0, z)))
  return curve.getSpacedPoints(Math.ceil(curve.getLength()))
}

/** Finds how far a place is from the nearest of many points, and their height around there. It sees `reach` metres. */
export function nearnessTo(points: Vector3[], reach: number): (x: number, z: number) => { away: number; y: number } {
  const buckets = new Map<string, Vector3[]>()
  const keyOf = (x: number, z: number): string => `${Math.floor(x / reach)},${Math.floor(z / reach)}`
  for (const point of points) {
    for (let i = 0; i < 9; i++) {
      const key = keyOf(point.x + ((i % 3) - 1) * reach, point.z + (Math.floor(i / 3) - 1) * reach)
      buckets.set(key, [...(buckets.get(key) ?? []), point])
    }
  }
  return (x, z) => {
    let [away, sum, weights] = [reach, 0, 1e-30]
    for (const point of buckets.get(keyOf(x, z)) ?? []) {
      const squared = (point.x - x) ** 2 + (point.z - z) ** 2
      const weight = 1 / (4 + squared) ** 4
      away = Math.min(away, Math.sqrt(squared))
      sum += weight * point.y
      weights += weight
    }
    return { away, y: sum / weights }
  }
}
