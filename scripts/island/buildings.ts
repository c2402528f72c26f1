// Buildings and furniture. Their fronts face +Z, and their footings reach under the ground.
import type { Vec3 } from '../../src/format/space.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  gable,
  loft,
  lump,
  move,
  polar,
  pole,
  type Shapes,
  TAU,
  times,
} from './shapes.ts'

const { wood, beam: timber, stone, iron, white, plaster } = COLOURS

export const door = (colour: string): Shapes => [
  box([1.6, 2.4, 0.16], timber),
  times(4, (i) => box([0.3, 2.2, 0.22], colour, [0.32 * i - 0.48, 0, 0])),
  lump([0.06, 0.06, 0.06], COLOURS.gold, [0.42, 1.05, 0.15]),
]

const casement = (shutter: string): Shapes => [
  box([0.9, 1.1, 0.1], '#38506b'),
  box([0.07, 1.1, 0.16], white),
  box([0.9, 0.07, 0.15], white, [0, 0.52, 0]),
  bothSides((side) => box([0.36, 1.14, 0.14], shutter, [side * 0.66, -0.02, 0])),
  box([1.1, 0.2, 0.44], wood, [0, -0.22, 0.05]),
  bothSides((side) => lump([0.26, 0.15, 0.16], side > 0 ? '#e8657a' : '#69a548', [side * 0.24, 0.02, 0.16])),
]

export interface HouseStyle {
  width: number
  depth: number
  storeys: number
  wall: string
  roof: string
  trim: string
}

export function house({ width, depth, storeys, wall, roof, trim }: HouseStyle): Shapes {
  const [eaves, rise] = [0.4 + 2.8 * storeys, width * 0.46]
  const [pitch, run] = [Math.atan2(rise, width / 2), Math.hypot(rise, width / 2) + 0.7]
  const tiles = (side: number): Shapes =>
    move(
      times(5, (i) => box([run / 5 + 0.12, 0.16, depth + 1.1], roof, [((i + 0.5) * run) / 5, 0.03, 0], [0, 0, 0.09])),
      [0, eaves + rise, 0],
      [0, side > 0 ? 0 : Math.PI, -pitch],
    )
  const windows = (floor: number): Shapes =>
    bothSides((side) => [
      bothSides((end) =>
        move(casement(trim), [side * width * 0.31, 1.35 + floor * 2.8, (end * depth) / 2], end > 0 ? 0 : Math.PI),
      ),
      move(casement(trim), [(side * width) / 2, 1.35 + floor * 2.8, 0], (side * TAU) / 4),
    ])
  return [
    box([width + 0.24, 2.7, depth + 0.24], stone, [0, -2, 0]),
    box([width, eaves, depth], wall),
    gable([width, rise, depth], wall, [0, eaves, 0]),
    times(storeys, (floor) => [
      box([width + 0.16, 0.2, depth + 0.16], timber, [0, 3 + floor * 2.8, 0]),
      windows(floor),
    ]),
    bothSides((side) => [
      tiles(side),
      bothSides((end) => [
        box([0.26, eaves, 0.26], timber, [(side * width) / 2, 0, (end * depth) / 2]),
        beam([side * width * 0.3, eaves, (end * depth) / 2], [0, eaves + rise * 0.8, (end * depth) / 2], 0.16, timber),
      ]),
    ]),
    box([0.4, 0.24, depth + 1.2], timber, [0, eaves + rise + 0.02, 0]),
    box([0.8, rise + 0.6, 0.8], stone, [width * 0.24, eaves + 0.4, -depth * 0.2]),
    box([1, 0.2, 1], COLOURS.slate, [width * 0.24, eaves + rise + 1, -depth * 0.2]),
    move(door(trim), [0, 0.12, depth / 2 + 0.1]),
    box([2, 0.72, 1], stone, [0, -0.6, depth / 2 + 0.5]),
    box([2.1, 0.1, 1], roof, [0, 2.62, depth / 2 + 0.45], [0.3, 0, 0]),
  ]
}

export const barrel: Shapes = [
  pole([0.36, 0.45, 0.5], 8, wood),
  pole([0.45, 0.36, 0.5], 8, wood, [0, 0.5, 0]),
  [0.2, 0.74].map((y) => pole([0.425, 0.425, 0.06], 8, iron, [0, y, 0])),
]

export const crate: Shapes = [
  box([0.84, 0.84, 0.84], '#c59a62', [0, 0.02, 0]),
  [0, 0.78].map((y) => box([0.92, 0.12, 0.92], wood, [0, y, 0])),
  times(4, (i) => box([0.12, 0.88, 0.12], wood, polar(((i + 0.5) * TAU) / 4, 0.56))),
]

export const bench: Shapes = [
  box([2, 0.1, 0.45], wood, [0, 0.42, 0]),
  bothSides((side) => box([0.12, 0.6, 0.4], timber, [side * 0.8, -0.15, 0])),
]

export const stall = (stripe: string, goods: string[]): Shapes => [
  box([2.8, 0.9, 1.1], wood),
  bothSides((side) => bothSides((end) => box([0.1, 2.35 - end * 0.2, 0.1], timber, [side * 1.45, 0, end * 0.7]))),
  times(7, (i) => [
    box([0.46, 0.05, 2], i % 2 ? white : stripe, [0.46 * (i - 3), 2.35, 0.1], [0.28, 0, 0]),
    box([0.46, 0.22, 0.04], i % 2 ? white : stripe, [0.46 * (i - 3), 1.9, 1.07]),
  ]),
  times(12, (i) => lump([0.17, 0.15, 0.17], goods[Math.floor(i / 4)], [0.21 * i - 1.15, 1.02, i % 2 ? 0.25 : -0.12])),
]

export const well: Shapes = [
  times(10, (i) => box([0.72, 0.85, 0.34], stone, polar((i * TAU) / 10, 1), [0, (i * TAU) / 10, 0])),
  pole([0.95, 0.95, 0.5], 10, '#3d86a8'),
  bothSides((side) => box([0.16, 2.4, 0.16], timber, [0, 0, side])),
  beam([0, 1.8, -1.2], [0, 1.8, 1.2], 0.14, wood, 6),
  gable([2.2, 0.8, 2.7], COLOURS.red, [0, 2.3, 0]),
]

/** An open hull along Z, with its keel at the origin. `holed` leaves out planks amidships. */
export function hull(length: number, breadth: number, height: number, colours: string[], holed = false): Shapes {
  const at = (station: number, strake: number, side: number): Vec3 => {
    const [t, up] = [station / 8, strake / 4]
    const fullness = Math.sin(Math.PI * (0.2 + 0.8 * t)) ** 0.65 || 0
    return [
      (side * breadth * fullness * up ** 0.45) / 2,
      height * (up + (t - 0.4) ** 2 * 0.7 * up),
      length * (t - 0.5) * (0.85 + 0.15 * up),
    ]
  }
  const plank = (side: number, strake: number, from: number, to: number): Shapes =>
    loft(
      [strake, strake + 1].map((row) => times(to - from + 1, (i) => at(from + i, row, side))),
      colours[strake % colours.length],
      true,
    )
  return [
    bothSides((side) => [
      times(4, (strake) =>
        holed && strake > 0
          ? [plank(side, strake, 0, 3 - (strake >> 1)), plank(side, strake, 5 + (strake % 2), 8)]
          : plank(side, strake, 0, 8),
      ),
      times(holed ? 7 : 0, (i) =>
        times(4, (strake) => beam(at(i + 1, strake, side), at(i + 1, strake + 1.05, side), 0.26, timber)),
      ),
    ]),
    loft(
      times(5, (strake) => bothSides((side) => at(0, strake, side))),
      colours[0],
      true,
    ),
  ]
}

export const boat = (colour: string, sail: boolean): Shapes => [
  hull(5.4, 2.1, 1, [wood, colour, colour, white]),
  box([1.3, 0.06, 3], timber, [0, 0.4, -0.4]),
  [-1.2, 0.3].map((z) => box([1.8, 0.07, 0.35], wood, [0, 0.78, z])),
  sail
    ? [
        pole([0.08, 0.05, 5.6], 5, timber, [0, 0.3, 0.7]),
        loft(
          times(4, (up) =>
            times(3, (aft): Vec3 => [aft === 1 ? 0.3 - 0.1 * up : 0, 1.5 + up * 1.4, 0.62 - aft * 0.5 * (3 - up)]),
          ),
          plaster,
          true,
        ),
      ]
    : [],
]

/** A stone bridge that spans X, with its ends at Y = 0. */
export function bridge(span: number): Shapes {
  const count = 14
  const deck = (i: number): [number, number] => [span * (i / count - 0.5), 1.5 * Math.sin((i / count) * Math.PI) - 0.08]
  const underside = (i: number): number => -3.4 + 4.2 * Math.sqrt(Math.max(0, 1 - ((i / count - 0.5) / 0.3) ** 2))
  const row = (z: number, height: (i: number) => number): Vec3[] => times(count + 1, (i) => [deck(i)[0], height(i), z])
  const top = (lift: number) => (i: number) => deck(i)[1] + lift
  return [
    loft([row(2, top(0)), row(-2, top(0))], '#c4b59b'),
    loft([row(-2.4, underside), row(2.4, underside)], COLOURS.slate),
    bothSides((side) => [
      loft(
        [row(side * 2.4, underside), row(side * 2.4, top(0.7)), row(side * 2, top(0.7)), row(side * 2, top(0))],
        stone,
        true,
      ),
      times(count, (i) =>
        beam(
          [deck(i)[0], top(0.72)(i), side * 2.2],
          [deck(i + 0.94)[0], top(0.72)(i + 0.94), side * 2.2],
          0.46,
          COLOURS.marble,
        ),
      ),
      times(8, (i) =>
        beam(
          [deck(i + 3)[0], underside(i + 3), side * 2.3],
          [deck(i + 4)[0], underside(i + 4), side * 2.3],
          0.5,
          COLOURS.marble,
        ),
      ),
      bothSides((end) => [
        box([0.9, 3.4, 0.9], stone, [(end * span) / 2, -2, side * 2.3]),
        pole([0.75, 0, 0.5], 4, COLOURS.marble, [(end * span) / 2, 1.4, side * 2.3], [0, TAU / 8, 0]),
      ]),
    ]),
  ]
}
