import type { Vec3 } from '../../src/format/space.ts'
import { hash } from '../art/nature.ts'
import {
  beam,
  bothSides,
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

/** A tree: the solid trunk, the crown, and a stand-in for the distance with the same outline. */
export interface Tree {
  trunk: Shapes
  crown: Shapes
  far: Shapes
}

/** A three-sided limb, from the trunk at height `y`, that tapers to a point. */
const bough = (y: number, to: Vec3, radius: number, colour: string): Shapes =>
  loft([times(4, (i) => polar((i * TAU) / 3, radius, y)), times(4, () => to)], colour)

function broadleaf([dark, mid, light]: string[], bark: string, size: number, tall: number, fruit?: string): Tree {
  const top = 3.2 * size * tall
  const boughs = times(3, (i) => polar(i * 2.2, 1.7 * size, top + (0.3 + 0.35 * i) * size))
  return {
    trunk: tube([0.4 * size, 0.22 * size, top + 1.6], 5, bark, [0, -0.7, 0]),
    crown: [
      boughs.map((to) => bough(top * 0.55, to, 0.26 * size, bark)),
      lump([2.3 * size, 1.9 * size * tall, 2.3 * size], mid, [0, top + 1.7 * size * tall, 0], 1, 0.22),
      boughs.map((at, i) => lump([1.6 * size, 1.3 * size, 1.6 * size], i === 2 ? light : dark, at)),
      fruit
        ? times(9, (i) =>
            spike(0.14, 0.24, 4, fruit, polar(i * 2.4, 2.45 * size, top + size * (0.7 + 1.3 * hash(i, 3)))),
          )
        : [],
    ],
    far: [
      spike(0.42 * size, top * 2, 3, bark, [0, -0.7, 0]),
      lump([3 * size, 2.5 * size * tall, 3 * size], mid, [0, top + 1.25 * size * tall, 0]),
    ],
  }
}

/** A tree of the deep forest: a long trunk, and a crown that is over the camera. It is light, since there are many. */
function beech([dark, light]: string[], height: number): Tree {
  const boughs = bothSides((side) => polar(side * 1.4, 2.1, height + 0.5 * side))
  return {
    trunk: tube([0.42, 0.2, height + 2], 5, '#86674a', [0, -0.7, 0]),
    crown: [
      lump([3.1, 2.5, 3.1], light, [0, height + 2.2, 0]),
      boughs.map((at) => [bough(height * 0.55, at, 0.24, '#86674a'), lump([2.3, 1.7, 2.3], dark, at)]),
    ],
    far: [
      spike(0.45, height * 2, 3, '#86674a', [0, -0.7, 0]),
      lump([4.8, 3.7, 3.3], light, [0, height + 1.1, 0], 0, 0),
    ],
  }
}

const pine = (): Tree => ({
  trunk: tube([0.36, 0.2, 4], 5, COLOURS.beam, [0, -1, 0]),
  crown: ['#2f6a4c', '#367853', '#3f8659', '#4c9360'].map((green, i) =>
    pole([2.7 - 0.56 * i, 0, 3.6 - 0.25 * i], 7, green, [0, 2 + 1.9 * i, 0], [0.04 * (i % 2), i, 0]),
  ),
  far: [
    spike(0.4, 6, 3, COLOURS.beam, [0, -1, 0]),
    spike(2.6, 5.4, 5, '#327050', [0, 2, 0]),
    spike(1.8, 5.4, 5, '#43895b', [0, 5.1, 0]),
  ],
})

function palm(): Tree {
  const bend = (i: number): Vec3 => [0.07 * i * i, i * 1.3 - 0.4, 0]
  const frond = (steps: number): Shapes =>
    loft(
      times(steps + 1, (i) => {
        const t = i / steps
        const [out, up, half] = [3.4 * t, 2.4 * t - 3.2 * t * t, 0.06 + 0.6 * Math.sin(t * Math.PI)]
        return [-1, 0, 1].map((side): Vec3 => [side * half, up - Math.abs(side) * half * 0.5, out])
      }),
      '#55a348',
      true,
    )
  const head = (count: number, steps: number): Shapes =>
    times(count, (i) => move(frond(steps), bend(5), [-0.3 * (i % 2), (i * TAU) / count, 0]))
  return {
    trunk: times(5, (i) => beam(bend(i), bend(i + 1.06), 0.36 - 0.03 * i, i % 2 ? '#a47f55' : '#94704a', 5)),
    crown: [head(8, 4), times(3, (i) => move(lump([0.2, 0.22, 0.2], COLOURS.beam, polar(i * 2, 0.28, -0.2)), bend(5)))],
    far: [beam(bend(0), bend(5), 0.32, '#9c7850', 3), head(8, 2)],
  }
}

export const TREES = {
  oak: broadleaf(['#4f8f3c', '#62a444', '#80b84c'], COLOURS.bark, 1.15, 1),
  maple: broadleaf(['#cf6f30', '#e48f38', '#f0b344'], COLOURS.bark, 1.05, 1),
  birch: broadleaf(['#86b447', '#a0c653', '#bcd463'], '#e9e4d6', 0.72, 1.5),
  apple: broadleaf(['#5c9f45', '#74b34d', '#8cc258'], COLOURS.bark, 0.72, 0.85, '#e2432f'),
  beech: beech(['#468a3e', '#5ea446'], 7.5),
  lime: beech(['#6aa640', '#8cbd4c'], 9.5),
  pine: pine(),
  palm: palm(),
}

const blades = (count: number, height: number, colours: string[], spread: number): Shapes =>
  times(count, (i) =>
    spike(
      0.06,
      height * (0.6 + 0.6 * hash(i, 1)),
      3,
      colours[i % colours.length],
      polar(i * 2.4, spread * hash(i, 2), -0.06),
      [0.35 * hash(i, 5), i * 2.4, 0],
    ),
  )

const flowers = (petal: string): Shapes =>
  times(4, (i) => {
    const [x, , z] = polar(i * 2.4, 0.2 + 0.18 * i)
    const y = 0.26 + 0.2 * hash(i, 7)
    return [spike(0.03, y + 0.1, 3, '#5f9f42', [x, -0.06, z]), spike(0.11, 0.06, 5, petal, [x, y, z], [0.3, i, 0])]
  })

/** Leaves that climb a wall which faces +Z, and thin out towards the top. */
export const ivy = (width: number, height: number, count: number): Shapes =>
  times(Math.round(count), (i) => {
    const up = hash(i, 21) ** 1.4
    const x = width * ((hash(i, 22) - 0.5) * (1 - 0.6 * up) + 0.15 * Math.sin(up * 7))
    const leaf = loft(
      [
        [
          [0, -0.22, 0.07],
          [0.17, 0.02, 0.03],
        ],
        [
          [-0.17, 0.02, 0.03],
          [0, 0.13, 0],
        ],
      ],
      ['#4f8f3c', '#62a444', '#80b84c'][i % 3],
    )
    return move(leaf, [x, up * height, 0.04 * hash(i, 23)], [0, 0, 1.6 * hash(i, 24) - 0.8])
  })

const fern: Shapes = times(6, (i) => {
  const frond = loft(
    [
      [
        [0, 0, 0],
        [-0.2, 0.62, 0.55],
      ],
      [
        [0.2, 0.62, 0.55],
        [0, 0.55, 1.2],
      ],
    ],
    i % 2 ? '#4f9a48' : '#69ae4e',
    true,
  )
  return move(frond, [0, -0.05, 0], [-0.35 * hash(i, 8), i * 1.05, 0])
})

/** What grows on the ground, and is walked through. */
export const UNDERGROWTH = {
  grass: blades(9, 0.48, ['#8dbd52', '#a3c85c', '#78ad4a'], 0.55),
  fern,
  reeds: blades(12, 1.7, ['#7ea34c', '#a9b45c'], 0.6),
  daisies: flowers('#fffaf0'),
  poppies: flowers('#ea5240'),
  buttercups: flowers('#ffd23c'),
  marram: blades(9, 0.9, ['#b4bf6a', '#94b05c'], 0.4),
  heather: flowers('#b07bd8'),
  bush: [
    lump([1, 0.8, 1], '#548f3f', [0, 0.45, 0]),
    lump([0.7, 0.6, 0.7], '#6ea847', [0.8, 0.3, 0.3]),
    lump([0.6, 0.45, 0.6], '#7db350', [-0.4, 0.2, 0.7]),
  ],
  wheat: times(22, (i) => {
    const at: Vec3 = [1.7 * (hash(i, 11) - 0.5), -0.15, (i / 22 - 0.5) * 3]
    return spike(0.2, 1.05 + 0.35 * hash(i, 12), 3, ['#ecc65f', '#e0b34e', '#f3d67c'][i % 3], at, [
      0.25 * hash(i, 13),
      i,
      0,
    ])
  }),
}
