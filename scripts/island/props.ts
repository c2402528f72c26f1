// What people leave about: the gear of the harbour and the farms, and the stones of the ruins.
import type { Vec3 } from '../../src/format/space.ts'
import { hash } from '../art/nature.ts'
import type { Prop } from './buildings.ts'
import { ivy } from './plants.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  loft,
  lump,
  move,
  polar,
  pole,
  type Shapes,
  spike,
  TAU,
  times,
  tube,
} from './shapes.ts'
import { finish } from './surfaces/finish.ts'

const { wood, beam: timber, sandstone, marble, moss, rope, red, white, straw } = COLOURS

const ring = (radius: number, thickness: number, colour: string, y = 0): Shapes =>
  times(10, (i) =>
    beam(polar((i * TAU) / 10, radius, y), polar(((i + 1.1) * TAU) / 10, radius, y), thickness, colour, 3),
  )

const wheel: Shapes = [
  ring(0.55, 0.1, timber),
  times(3, (i) => beam(polar(i * 1.05, 0.55), polar(i * 1.05, -0.55), 0.06, wood, 3)),
]

export const cart: Prop = {
  solid: box([1.6, 1.2, 2.2], wood),
  seen: [
    finish(
      'Planks',
      box([1.3, 0.08, 2.1], wood, [0, 0.62, 0]),
      bothSides((side) => [
        box([0.06, 0.45, 2.1], '#4f8296', [side * 0.65, 0.68, 0]),
        box([1.3, 0.45, 0.06], '#4f8296', [0, 0.68, side * 1.03]),
        move(wheel, [side * 0.76, 0.56, -0.2], [0, 0, TAU / 4]),
        beam([side * 0.5, 0.62, 0.8], [side * 0.45, 0.04, 2.3], 0.08, timber),
      ]),
    ),
    times(4, (i) => lump([0.36, 0.3, 0.46], i % 2 ? '#e6d3a6' : straw, [0.5 * (i % 2) - 0.25, 1, 0.42 * i - 0.6])),
  ],
}

export const planter: Prop = {
  solid: box([1.9, 0.6, 0.8], wood),
  seen: [
    finish('Masonry', box([1.9, 0.7, 0.8], sandstone, [0, -0.2, 0])),
    times(3, (i) => lump([0.45, 0.3, 0.36], i % 2 ? '#6ea847' : '#548f3f', [0.55 * (i - 1), 0.56, 0])),
    times(14, (i) =>
      spike(
        0.1,
        0.07,
        5,
        ['#f0657a', '#ffd35c', white][i % 3],
        [0.12 * i - 0.78, 0.76 + 0.1 * hash(i, 1), 0.45 * hash(i, 2) - 0.22],
        [0.4, i, 0],
      ),
    ),
  ],
}

/** A net hung up to dry, with its floats, over a coil of rope and some lobster pots. */
export function nets(): Prop {
  const knot = (i: number, row: number): Vec3 => [
    i * 0.25 - 1.5,
    2.05 - row * 0.3 - 0.2 * Math.sin((i * Math.PI) / 12),
    0.04 * row * Math.sin(i),
  ]
  const cord = (from: Vec3, to: Vec3): Shapes =>
    loft(
      [from, to].map(([x, y, z]) => bothSides((side): Vec3 => [x + side * 0.014, y, z])),
      '#5c8478',
      true,
    )
  const mesh = times(5, (row) =>
    times(12, (i) =>
      (i + row) % 2 ? cord(knot(i + 1, row), knot(i, row + 1)) : cord(knot(i, row), knot(i + 1, row + 1)),
    ),
  )
  const creel = [0, 1, 2].map((i) =>
    box([0.7, 0.4, 0.5], '#b99a62', [0.75 * (i % 2) + 0.4 * (i >> 1), 0.4 * (i >> 1), 0], [0, 0.2 * i, 0]),
  )
  const posts = bothSides((side) => box([0.12, 2.6, 0.12], timber, [side * 1.6, -0.3, 0]))
  return {
    solid: box([3.3, 2.2, 0.2], wood),
    seen: [
      finish('Planks', posts, beam([-1.8, 2.1, 0], [1.8, 2.1, 0], 0.09, wood), move(creel, [0.4, 0, 0.6])),
      mesh,
      times(4, (i) => lump([0.09, 0.12, 0.09], i % 2 ? white : red, knot(3 * i + 1.5, 5))),
      move(
        times(2, (i) => ring(0.34 - 0.05 * i, 0.09, rope, 0.05 + 0.08 * i)),
        [-0.9, 0, 0.8],
      ),
    ],
  }
}

export const washing: Prop = {
  solid: bothSides((side) => tube([0.08, 0.08, 2.2], 3, timber, [side * 2.4, 0, 0])),
  seen: [
    bothSides((side) => tube([0.06, 0.05, 2.6], 5, timber, [side * 2.4, -0.3, 0])),
    beam([-2.4, 2.15, 0], [2.4, 2.15, 0], 0.02, rope, 3),
    [white, '#7fb6d6', '#f0c04f', white, '#e8836c'].map((colour, i) =>
      loft(
        [0.7 + 0.5 * hash(i, 3), 0].map((drop) =>
          bothSides((side): Vec3 => [0.85 * (i - 2) + side * 0.34, 2.15 - drop, drop * 0.25]),
        ),
        colour,
        true,
      ),
    ),
  ],
}

/** Four metres of a field's or a garden's wall, along X. */
export const wall: Prop = {
  solid: box([4, 1.5, 0.55], sandstone, [0, -0.6, 0]),
  seen: finish(
    'Masonry',
    box([4, 1.4, 0.5], sandstone, [0, -0.6, 0]),
    times(5, (i) => box([0.78, 0.12 + 0.06 * hash(i, 5), 0.62], marble, [0.8 * (i - 2), 0.8, 0])),
  ),
}

/** A fluted length of a column, whose top may be broken off. */
function drum(foot: number, top: number, height: number, isBroken = false): Shapes {
  const round = (radius: number, y: (i: number) => number): Vec3[] =>
    times(25, (i) => polar((i * TAU) / 24, radius * (i % 2 ? 0.89 : 1), y(i % 24)))
  const rim = round(top, (i) => height + (isBroken ? 0.3 * Math.sin((i * TAU) / 24) + 0.14 * hash(i, 1) : 0))
  const fracture = isBroken ? [round(0, () => height)] : []
  return loft([round(foot, () => 0), rim, ...fracture], marble)
}

/** A column of 6 m is whole, and bears a capital. */
export function column(height: number): Prop {
  const isWhole = height >= 6
  const capital = [tube([0.56, 0.84, 0.35], 12, marble, [0, 6.3, 0]), box([1.7, 0.3, 1.7], marble, [0, 6.65, 0])]
  return {
    solid: [box([1.7, 0.75, 1.7], marble, [0, -0.4, 0]), pole([0.66, 0.6, height + 0.5], 6, marble)],
    seen: [
      finish(
        'Limestone',
        box([1.7, 0.75, 1.7], marble, [0, -0.4, 0]),
        pole([0.82, 0.7, 0.2], 12, marble, [0, 0.35, 0]),
        move(drum(0.68, 0.68 - 0.02 * height, height - 0.2, !isWhole), [0, 0.5, 0]),
        isWhole ? capital : [],
      ),
      times(3, (i) => move(ivy(0.5, height * (0.5 + 0.15 * i), 5 * height), polar(i * 0.8, 0.66, 0.4), i * 0.8)),
    ],
  }
}

export const fallenDrum: Prop = {
  solid: box([1.1, 1, 1.9], marble),
  seen: finish(
    'Limestone',
    move(
      [drum(0.62, 0.6, 1.7, true), spike(0.58, 0.02, 12, marble, [0, 0, 0], [Math.PI, 0, 0])],
      [0, 0.45, -0.9],
      [TAU / 4, 0, 0],
    ),
  ),
}

/** What is left of a wall along X, with a window, and the blocks that fell from it. */
export function brokenWall(): Prop {
  const piers = [4.5, 5.25, 1.5, 4.5, 3, 2.25, 0.75].map((height, i) =>
    box([1.1, height + 0.8, 0.9], marble, [1.1 * (i - 3), -0.8, 0]),
  )
  const lintel = box([2.2, 0.7, 1.04], marble, [-1.1, 3.6, 0])
  const blocks = times(5, (i) =>
    box([0.9, 0.55, 0.6], marble, [1.3 * i - 2, -0.15, 1.3 + hash(i, 8)], [0.2, i * 2, 0.3 * hash(i, 9)]),
  )
  return {
    solid: [piers, lintel],
    seen: [
      finish('Limestone', piers, lintel, blocks),
      lump([0.7, 0.25, 0.55], moss, [-3.3, 4.5, 0]),
      lump([0.7, 0.25, 0.55], moss, [1.1, 3, 0]),
      bothSides((side) => move(ivy(1.9, 4.2, 60), [-2.75, 0, side * 0.46], side > 0 ? 0 : Math.PI)),
    ],
  }
}

export const urn: Prop = {
  solid: pole([0.4, 0.4, 1.2], 5, marble),
  seen: finish(
    'Limestone',
    loft(
      [
        [0.2, -0.1],
        [0.16, 0.1],
        [0.42, 0.5],
        [0.44, 0.75],
        [0.18, 1.05],
        [0.28, 1.2],
        [0, 1],
      ].map(([radius, y]) => times(11, (i) => polar((i * TAU) / 10, radius, y))),
      '#cf7a52',
    ),
  ),
}
