/** A point or direction in metres, Y up. */
export type Vec3 = [number, number, number]

/** An axis-aligned box. */
export interface Box {
  min: Vec3
  max: Vec3
}

export const emptyBox = (): Box => ({ min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] })

export const isEmpty = (box: Box): boolean => box.min[0] > box.max[0]

export const pointBox = (point: Vec3): Box => ({ min: point, max: point })

/** The bounds of packed xyz triples. */
export function boxOfPoints(points: ArrayLike<number>): Box {
  const { min, max } = emptyBox()
  for (let i = 0; i < points.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = points[i + axis]
      if (value < min[axis]) min[axis] = value
      if (value > max[axis]) max[axis] = value
    }
  }
  return { min, max }
}

export function union(boxes: Iterable<Box>): Box {
  const { min, max } = emptyBox()
  for (const box of boxes) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], box.min[axis])
      max[axis] = Math.max(max[axis], box.max[axis])
    }
  }
  return { min, max }
}

export const grow = ({ min, max }: Box, by: number): Box => ({
  min: [min[0] - by, min[1] - by, min[2] - by],
  max: [max[0] + by, max[1] + by, max[2] + by],
})

export const centreOf = ({ min, max }: Box): Vec3 => [
  (min[0] + max[0]) / 2,
  (min[1] + max[1]) / 2,
  (min[2] + max[2]) / 2,
]

/** The longer side on the map. */
export const widthOf = ({ min, max }: Box): number => Math.max(max[0] - min[0], max[2] - min[2])

/** The area on the map. */
export const footprintOf = ({ min, max }: Box): number => (max[0] - min[0]) * (max[2] - min[2])

/** The longest side. */
export const extentOf = (box: Box): number => Math.max(widthOf(box), box.max[1] - box.min[1])

/** Of equal sides, those on the map come first. */
export function longestAxisOf({ min, max }: Box): number {
  return [0, 2, 1].reduce((best, axis) => (max[axis] - min[axis] > max[best] - min[best] ? axis : best))
}

export const containsBox = (outer: Box, inner: Box): boolean =>
  [0, 1, 2].every((axis) => inner.min[axis] >= outer.min[axis] && inner.max[axis] <= outer.max[axis])

export const volumeOf = ({ min, max }: Box): number => (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2])

/** The eight corners, as packed xyz triples. */
export function cornersOf({ min, max }: Box): number[] {
  const corners: number[] = []
  for (let i = 0; i < 8; i++) corners.push((i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2])
  return corners
}

export const distanceAlong = (a: Box, b: Box, axis: number): number =>
  Math.max(0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis])

/** The distance between two boxes, 0 where they touch. */
export const boxDistance = (a: Box, b: Box): number =>
  Math.sqrt(distanceAlong(a, b, 0) ** 2 + distanceAlong(a, b, 1) ** 2 + distanceAlong(a, b, 2) ** 2)

/** The distance between two boxes as seen from above. */
export const distanceXZ = (a: Box, b: Box): number =>
  Math.sqrt(distanceAlong(a, b, 0) ** 2 + distanceAlong(a, b, 2) ** 2)

export const distance = (a: Vec3, b: Vec3): number =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)

/** The point of a box that is nearest to `point`. */
export const nearestIn = ({ min, max }: Box, point: Vec3): Vec3 =>
  point.map((value, axis) => Math.min(max[axis], Math.max(min[axis], value))) as Vec3

export const plus = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]

export const minus = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]]

export const moved = ({ min, max }: Box, by: Vec3): Box => ({ min: plus(min, by), max: plus(max, by) })

export const ZERO: Vec3 = [0, 0, 0]

const ORIGIN_STEP = 2048

/**
 * A point from which 32-bit floats can measure all that lies near `point` to a tenth of a millimetre. They hold the
 * point itself exactly, and the way from one such point to another.
 */
export const originNear = (point: Vec3): Vec3 =>
  point.map((value) => Math.round(value / ORIGIN_STEP) * ORIGIN_STEP || 0) as Vec3

/** The same angle, from -π to π. */
export const wrapAngle = (radians: number): number =>
  Math.abs(radians) <= Math.PI ? radians : Math.atan2(Math.sin(radians), Math.cos(radians))

/** The part of a box that lies within an area of the map, at its whole height. */
export const partIn = (box: Box, { min, max }: Box): Box => ({
  min: nearestIn(box, [min[0], -Infinity, min[2]]),
  max: nearestIn(box, [max[0], Infinity, max[2]]),
})
