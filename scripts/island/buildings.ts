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
  panel,
  polar,
  pole,
  type Shapes,
  TAU,
  times,
  tube,
} from './shapes.ts'
import { finish } from './surfaces/finish.ts'

const { wood, beam: timber, stone, iron, white, plaster } = COLOURS

/** What is seen, and the few triangles that are solid in its place. A zone waits for its colliders, so they stay light. */
export interface Prop {
  seen: Shapes
  solid: Shapes
}

export const door = (colour: string): Shapes => [
  finish('Timber', box([1.6, 2.4, 0.16], timber)),
  finish('Planks', box([1.26, 2.2, 0.22], colour)),
  [0.4, 1.7].map((y) => panel(0.8, 0.08, iron, [-0.23, y, 0.12])),
  lump([0.06, 0.06, 0.06], COLOURS.gold, [0.42, 1.05, 0.15]),
]

export const barrel: Shapes = [
  finish('Planks', tube([0.36, 0.45, 0.5], 10, wood), pole([0.45, 0.36, 0.5], 10, wood, [0, 0.5, 0])),
  tube([0.402, 0.415, 0.07], 10, iron, [0, 0.18, 0]),
  tube([0.415, 0.402, 0.07], 10, iron, [0, 0.75, 0]),
]

export const crate: Shapes = finish(
  'Planks',
  box([0.84, 0.84, 0.84], '#d5aa70', [0, 0.02, 0]),
  [0, 0.78].map((y) => box([0.92, 0.12, 0.92], wood, [0, y, 0])),
  times(4, (i) => box([0.12, 0.88, 0.12], wood, polar(((i + 0.5) * TAU) / 4, 0.56))),
)

export const bench: Shapes = finish(
  'Planks',
  box([2, 0.1, 0.45], wood, [0, 0.42, 0]),
  bothSides((side) => box([0.12, 0.6, 0.4], timber, [side * 0.8, -0.15, 0])),
)

export const stall = (stripe: string, goods: string[]): Prop => ({
  solid: box([2.8, 1.1, 1.1], wood),
  seen: [
    finish(
      'Planks',
      box([2.8, 0.9, 1.1], wood),
      times(3, (i) => box([0.82, 0.1, 0.85], '#d5aa70', [0.9 * (i - 1), 0.9, 0.05])),
      bothSides((side) => bothSides((end) => box([0.1, 2.35 - end * 0.2, 0.1], timber, [side * 1.45, 0, end * 0.7]))),
    ),
    times(7, (i) => [
      box([0.46, 0.05, 2], i % 2 ? white : stripe, [0.46 * (i - 3), 2.35, 0.1], [0.28, 0, 0]),
      box([0.46, 0.22, 0.04], i % 2 ? white : stripe, [0.46 * (i - 3), 1.9, 1.07]),
    ]),
    goods.map((colour, tray) =>
      times(6, (i) =>
        lump([0.13, 0.12, 0.15], colour, [0.9 * (tray - 1) + 0.25 * ((i % 3) - 1), 1.08, i < 3 ? 0.27 : -0.08]),
      ),
    ),
  ],
})

export const well: Prop = {
  solid: pole([1.2, 1.2, 2.4], 8, stone),
  seen: [
    finish(
      'Masonry',
      times(10, (i) =>
        box([0.76, 0.85 + 0.01 * (i % 2), 0.34], COLOURS.sandstone, polar((i * TAU) / 10, 1), [0, (i * TAU) / 10, 0]),
      ),
    ),
    pole([0.95, 0.95, 0.5], 10, '#3d86a8'),
    beam([0, 1.3, 0], [0, 1.8, 0], 0.03, COLOURS.rope, 3),
    finish(
      'Timber',
      bothSides((side) => box([0.16, 2.4, 0.16], timber, [0, 0, side])),
      beam([0, 1.8, -1.2], [0, 1.8, 1.2], 0.14, wood, 6),
      pole([0.14, 0.19, 0.28], 7, wood, [0, 1.02, 0]),
      gable([1.9, 0.7, 2.4], wood, [0, 2.3, 0]),
    ),
    finish(
      'Tiles',
      bothSides((side) => box([1.5, 0.08, 2.8], COLOURS.red, [side * 0.56, 2.58, 0], [0, 0, -side * 0.63])),
    ),
  ],
}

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
  return finish(
    'Planks',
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
  )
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
  return finish(
    'Masonry',
    loft([row(2, top(0)), row(-2, top(0))], '#d4c5ab'),
    loft([row(-2.4, underside), row(2.4, underside)], COLOURS.slate),
    bothSides((side) => [
      loft(
        [row(side * 2.4, underside), row(side * 2.4, top(0.7)), row(side * 2, top(0.7)), row(side * 2, top(0))],
        COLOURS.sandstone,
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
        box([0.9, 3.4, 0.9], COLOURS.sandstone, [(end * span) / 2, -2, side * 2.3]),
        pole([0.75, 0, 0.5], 4, COLOURS.marble, [(end * span) / 2, 1.4, side * 2.3], [0, TAU / 8, 0]),
      ]),
    ]),
  )
}
