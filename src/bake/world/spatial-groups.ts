import { type Box, centreOf, union, type Vec3 } from '../../format/space.ts'

/** Cuts lie on a grid of powers of two, whose widest cell is this many metres. */
const WIDEST_CELL = 2 ** 28
/** The origin is a third of the way through a cell of every size, so rows of zones at round numbers lie on no cut. */
const GRID_OFFSET = WIDEST_CELL / 3
/** Values whose centres are nearer than this many metres are at one place. */
const NARROWEST_CELL = 2 ** -6
/** A side that is shorter than this share of the longest is not cut. */
const LONG_ENOUGH = 0.6

/** The line of the widest grid that has one in the middle third of a range. */
function cutBetween(low: number, high: number): { at: number; cell: number } {
  const [from, to] = [low + (high - low) / 3, high - (high - low) / 3]
  for (let cell = WIDEST_CELL; cell >= NARROWEST_CELL; cell /= 2) {
    const at = Math.ceil((from + GRID_OFFSET) / cell) * cell - GRID_OFFSET
    if (at < to) return { at, cell }
  }
  return { at: low, cell: 0 }
}

/**
 * Splits two or more values by where they lie. The cut is on a fixed grid, so a value that is moved, added or removed
 * seldom takes any other to the other side, and the files that are made of those stay as they were.
 */
export function halves<Value>(values: readonly Value[], pointOf: (value: Value) => Vec3): Value[][] {
  const points = values.map(pointOf)
  const { min, max } = union(points.map((point) => ({ min: point, max: point })))
  const sides = max.map((high, axis) => high - min[axis])
  const { axis, at } = [0, 1, 2]
    .filter((each) => sides[each] >= Math.max(...sides) * LONG_ENOUGH)
    .map((each) => ({ axis: each, ...cutBetween(min[each], max[each]) }))
    .reduce((best, each) => (each.cell > best.cell ? each : best))
  const lower = values.filter((_, i) => points[i][axis] < at)
  if (lower.length === 0) return [values.slice(0, values.length >> 1), values.slice(values.length >> 1)]
  return [lower, values.filter((_, i) => points[i][axis] >= at)]
}

/** Groups of at most `size` values, which are compact on the map, or with `byHeight` in space. */
export function clustersOf<Value>(
  values: readonly Value[],
  boxOf: (value: Value) => Box,
  size: number,
  byHeight = false,
): { bounds: Box; members: Value[] }[] {
  const placed = values.map((value) => {
    const box = boxOf(value)
    return { value, box, centre: byHeight ? centreOf(box) : (centreOf(box).with(1, 0) as Vec3) }
  })
  const split = (some: typeof placed): (typeof placed)[] =>
    some.length <= size ? [some] : halves(some, ({ centre }) => centre).flatMap(split)
  return (placed.length > 0 ? split(placed) : []).map((some) => ({
    bounds: union(some.map(({ box }) => box)),
    members: some.map(({ value }) => value),
  }))
}
