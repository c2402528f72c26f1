// Patterns that repeat when `u` or `v` gains 1. They are called for millions of texels, so they allocate little.
import { MathUtils } from 'three'
import { hash } from '../../art/nature.ts'

const ROLLS = Float32Array.from({ length: 1 << 16 }, (_, i) => hash(i & 255, i >> 8))
const roll = (i: number, j: number): number => ROLLS[(i & 255) | ((j & 255) << 8)]
const wrap = (i: number, count: number): number => (i >= 0 && i < count ? i : ((i % count) + count) % count)

/** Smooth noise from -0.5 to 0.5, with whole numbers of features across and down. */
export function waves(u: number, v: number, across: number, down = across): number {
  const i = Math.floor(u * across)
  const j = Math.floor(v * down)
  const s = MathUtils.smoothstep(u * across - i, 0, 1)
  const t = MathUtils.smoothstep(v * down - j, 0, 1)
  // The offsets keep noises of different sizes from sharing their rolls.
  const left = wrap(i, across) + 7 * down
  const right = wrap(i + 1, across) + 7 * down
  const top = wrap(j, down) + 11 * across
  const bottom = wrap(j + 1, down) + 11 * across
  const upper = MathUtils.lerp(roll(left, top), roll(right, top), s)
  return MathUtils.lerp(upper, MathUtils.lerp(roll(left, bottom), roll(right, bottom), s), t) - 0.5
}

/** Three sizes of noise together. */
export const mottle = (u: number, v: number, across: number): number =>
  0.6 * waves(u, v, across) + 0.3 * waves(u, v, across * 3 - 1) + 0.15 * waves(u, v, across * 7 + 1)

/** The stone, board or tile that a point lies on. Lengths are shares of the whole pattern. */
export interface Cell {
  /** Two numbers from 0 to 1, which are the same all over it. */
  tone: number
  hue: number
  /** From its middle to the point. */
  x: number
  y: number
  toEdge: number
}

const jointAt = (i: number, columns: number, row: number): number => i + 0.6 * (roll(wrap(i, columns), row) - 0.5)

/** Rows of blocks of uneven lengths, with corners of radius `rounding`. */
export function courses(u: number, v: number, columns: number, rows: number, rounding: number): Cell {
  const row = wrap(Math.floor(v * rows), rows)
  const along = u * columns + roll(row, 90) * columns
  let i = Math.floor(along)
  if (along < jointAt(i, columns, row)) i--
  else if (along >= jointAt(i + 1, columns, row)) i++
  const halfLength = (jointAt(i + 1, columns, row) - jointAt(i, columns, row)) / 2 / columns
  const x = (along - jointAt(i, columns, row)) / columns - halfLength
  const y = (v * rows - Math.floor(v * rows) - 0.5) / rows
  const pastX = Math.abs(x) - halfLength + rounding
  const pastY = Math.abs(y) - 0.5 / rows + rounding
  const outside = Math.sqrt(Math.max(pastX, 0) ** 2 + Math.max(pastY, 0) ** 2)
  const toEdge = rounding - outside - Math.min(Math.max(pastX, pastY), 0)
  return { tone: roll(wrap(i, columns) + 40, row), hue: roll(wrap(i, columns) + 80, row), x, y, toEdge }
}

/** Voronoi cells, about `count` across. */
export function cells(u: number, v: number, count: number): Cell {
  const cell = { tone: 0, hue: 0, x: 0, y: 0, toEdge: 0 }
  let nearest = Infinity
  let next = Infinity
  for (let k = 0; k < 9; k++) {
    const i = Math.floor(u * count) + (k % 3) - 1
    const j = Math.floor(v * count) + Math.floor(k / 3) - 1
    const column = wrap(i, count)
    const row = wrap(j, count)
    const x = u - (i + 0.1 + 0.8 * roll(column, row)) / count
    const y = v - (j + 0.1 + 0.8 * roll(column + 101, row + 57)) / count
    const away = Math.sqrt(x * x + y * y)
    next = Math.min(next, Math.max(away, nearest))
    if (away >= nearest) continue
    nearest = away
    cell.tone = roll(column + 31, row + 163)
    cell.hue = roll(column + 199, row + 17)
    cell.x = x
    cell.y = y
  }
  cell.toEdge = (next - nearest) / 2
  return cell
}
