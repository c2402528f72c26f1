import type { Vec3 } from '../../src/format/space.ts'
import { hash } from '../art/nature.ts'
import { beam, COLOURS, loft, lump, move, polar, pole, type Shapes, spike, TAU, times } from './shapes.ts'

/** A tree: the solid trunk, the crown, and a stand-in for the distance with the same outline. */
export interface Tree {
  trunk: Shapes
  crown: Shapes
  far: Shapes
}

function broadleaf([dark, mid, light]: string[], bark: string, size: number, tall: number, fruit?: string): Tree {
  const top = 3.2 * size * tall
  const boughs = times(3, (i) => polar(i * 2.2, 1.7 * size, top + (0.3 + 0.35 * i) * size))
  return {
    trunk: [
      pole([0.4 * size, 0.22 * size, top + 1.2], 5, bark, [0, -0.7, 0]),
      boughs.map((to) => beam([0, top * 0.65, 0], to, 0.16 * size, bark, 3)),
    ],
    crown: [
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

const pine = (): Tree => ({
  trunk: pole([0.36, 0.2, 4], 5, COLOURS.beam, [0, -1, 0]),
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

/** What grows on the ground, and is walked through. */
export const UNDERGROWTH = {
  grass: blades(9, 0.48, ['#8dbd52', '#a3c85c', '#78ad4a'], 0.55),
  reeds: blades(12, 1.7, ['#7ea34c', '#a9b45c'], 0.6),
  daisies: flowers('#fffaf0'),
  poppies: flowers('#ea5240'),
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
