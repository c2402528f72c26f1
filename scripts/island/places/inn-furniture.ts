// What stands in the inn. Each piece faces +Z.
import { hash } from '../../art/nature.ts'
import { barrel, type Prop } from '../buildings.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  loft,
  lump,
  move,
  panel,
  polar,
  pole,
  type Shapes,
  spike,
  TAU,
  times,
  tube,
} from '../shapes.ts'
import { finish } from '../surfaces/finish.ts'

const { wood, beam: timber, sandstone, iron, red, gold, white } = COLOURS
const GLAZES = ['#4e8a5f', '#c8684a', '#3f7f9c', '#e6d3a6']

const mug: Shapes = [tube([0.07, 0.08, 0.16], 6, gold), spike(0.08, 0.04, 6, white, [0, 0.16, 0])]

const bottles = (count: number, seed: number): Shapes =>
  times(count, (i) => {
    const height = 0.18 + 0.14 * hash(i, seed)
    const glaze = GLAZES[(i + seed) % 4]
    const x = 0.34 * (i - (count - 1) / 2)
    return [tube([0.09, 0.1, height], 5, glaze, [x, 0, 0]), spike(0.1, 0.2, 5, glaze, [x, height, 0])]
  })

const stool = (height: number): Shapes =>
  finish(
    'Timber',
    pole([0.24, 0.24, 0.06], 8, wood, [0, height, 0]),
    times(3, (i) => beam(polar((i * TAU) / 3, 0.24), polar((i * TAU) / 3, 0.12, height), 0.06, timber, 3)),
  )

export const table: Prop = {
  solid: pole([0.9, 0.9, 0.84], 6, wood),
  seen: [
    finish('Planks', pole([0.9, 0.9, 0.08], 12, '#c2905c', [0, 0.76, 0])),
    finish(
      'Timber',
      tube([0.12, 0.14, 0.76], 6, timber),
      times(2, (i) => box([0.9, 0.1 + 0.01 * i, 0.14], timber, [0, 0, 0], [0, (i * TAU) / 4, 0])),
    ),
    times(3, (i) => [move(stool(0.44), polar(i * 2.1, 1.25)), move(mug, polar(i * 2.1 + 0.3, 0.6, 0.84))]),
    pole([0.2, 0.27, 0.04], 8, white, [0, 0.84, 0]),
    lump([0.2, 0.1, 0.13], '#d9a05a', [0, 0.93, 0]),
  ],
}

export const counter: Prop = {
  solid: box([4.9, 1.1, 1], wood),
  seen: [
    finish('Planks', box([4.6, 1, 0.7], '#3f7f68'), box([4.9, 0.1, 1], '#c2905c', [0, 1, 0])),
    finish(
      'Timber',
      times(5, (i) => box([0.16, 1, 0.1], timber, [1.12 * (i - 2), 0, 0.38])),
    ),
    [-1.5, -0.2, 1.1].map((x) => [move(stool(0.66), [x, 0, 1]), move(mug, [x + 0.3, 1.1, 0.2])]),
    move(barrel, [1.9, 1.37, -0.3], [TAU / 4, 0, 0], 0.6),
  ],
}

export const shelves: Shapes = [1.5, 2.15, 2.8].map((y, row) => [
  finish('Timber', box([2.8, 0.07, 0.4], wood, [0, y, 0.2])),
  move(bottles(8 - row, row), [0, y + 0.07, 0.22]),
])

export const hearth: Prop = {
  solid: box([2.7, 4.4, 1.1], sandstone, [0, 0, 0.55]),
  seen: [
    finish(
      'Masonry',
      bothSides((side) => box([0.5, 1.5, 1], sandstone, [side, 0, 0.5])),
      box([2, 2.7, 0.8], sandstone, [0, 1.7, 0.4]),
      box([3, 0.08, 1.7], sandstone, [0, 0, 0.85]),
      panel(1.5, 1.5, '#4a3c38', [0, 0, 0.1]),
    ),
    finish(
      'Timber',
      box([2.8, 0.26, 1.2], timber, [0, 1.5, 0.6]),
      bothSides((side) => beam([-0.5, 0.16, 0.55 + side * 0.2], [0.5, 0.2, 0.55 - side * 0.1], 0.14, timber, 5)),
      [
        [1.7, 0.12],
        [1.94, 0.12],
        [2.18, 0.12],
        [1.82, 0.32],
        [2.06, 0.32],
      ].map(([x, y]) => beam([x, y, 0.1], [x, y, 0.9], 0.17, wood, 6)),
    ),
    move(bottles(3, 5), [-0.6, 1.76, 1]),
  ],
}

/** A ship's wheel, to hang on a wall. */
export const helm: Shapes = finish(
  'Timber',
  move(
    [
      times(8, (i) => beam(polar((i * TAU) / 8, 0.45), polar(((i + 1) * TAU) / 8, 0.45), 0.08, wood)),
      times(4, (i) => beam(polar((i * TAU) / 8, 0.66), polar((i * TAU) / 8, -0.66), 0.05, timber)),
    ],
    [0, 0, 0.06],
    [TAU / 4, 0, 0],
  ),
)

/** A picture of a boat at sea. */
export const painting: Shapes = [
  finish('Timber', box([1.5, 1.05, 0.06], timber, [0, 0, 0.03])),
  panel(1.3, 0.55, '#a8d8ee', [0, 0.4, 0.07]),
  panel(1.3, 0.3, '#3f8fb8', [0, 0.1, 0.07]),
  panel(0.46, 0.08, red, [0.1, 0.34, 0.08]),
  loft(
    [
      [
        [-0.08, 0.45, 0.08],
        [0.3, 0.45, 0.08],
      ],
      [
        [0.02, 0.85, 0.08],
        [0.02, 0.85, 0.08],
      ],
    ],
    white,
  ),
]

export const rug: Shapes = [2.1, 1.85, 1.7, 0.9, 0.7].map((outer, i, radii) =>
  loft(
    [outer, radii[i + 1] ?? 0].map((radius) => times(17, (k) => polar((k * TAU) / 16, radius, 0.015))),
    i % 2 ? gold : '#b0443c',
  ),
)

/** The iron of a lantern whose light is at the origin, a metre under the ceiling. */
export const lantern: Shapes = [
  beam([0, 0.4, 0], [0, 1.1, 0], 0.03, iron, 3),
  pole([0.16, 0, 0.16], 6, iron, [0, 0.3, 0]),
]
