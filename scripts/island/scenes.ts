// What the demo's modes lay over the island.
import type { Vec3 } from '../../src/format/space.ts'
import { groundAt, TRAIL_POINTS } from './land.ts'
import { type Spot, SQUARE } from './plan.ts'
import { beam, bothSides, box, COLOURS, lump, polar, pole, type Shapes, spike, TAU, times } from './shapes.ts'
import { offset, onGround, towards } from './site.ts'
import { createStudio, type Studio } from './studio.ts'

const { gold, red, white, iron, stone, moss, beam: timber } = COLOURS
const CENTRE: Spot = [SQUARE.x, SQUARE.z]

const crown = (): Shapes => [
  pole([0.5, 0.6, 0.35], 10, gold),
  times(5, (i) => [
    spike(0.2, 0.5, 4, gold, polar((i * TAU) / 5, 0.45, 0.3)),
    lump([0.09, 0.09, 0.09], red, polar((i * TAU) / 5, 0.45, 0.82)),
  ]),
]

const chequers = (columns: number, rows: number, side: number, [x, y, z]: Vec3): Shapes =>
  times(columns, (i) =>
    times(rows, (k) => box([side, side, 0.05], (i + k) % 2 ? iron : white, [x + (i + 0.5) * side, y + k * side, z])),
  )

function spawn(studio: Studio, name: string, spot: Spot, facing: Spot, extras = {}): void {
  // A spawn faces -Z.
  studio.add(name, null, { at: onGround(spot, 0.1), turn: towards(facing, spot), extras })
}

function lobby(studio: Studio): void {
  const pads: [mode: string, across: number, colour: string, emblem: Shapes][] = [
    ['king-of-the-hill', -7, '#f0b030', crown()],
    [
      'race',
      7,
      '#3cb8e8',
      [pole([0.04, 0.04, 1.3], 5, timber, [-0.5, -0.3, 0]), chequers(4, 3, 0.25, [-0.46, 0.22, 0])],
    ],
  ]
  for (const [mode, across, colour, emblem] of pads) {
    const spot = offset(CENTRE, [across, 0, 5])
    studio.put(`${mode} rim-nocol`, pole([2.1, 2, 0.16], 20, white), { at: onGround(spot) })
    studio.glow(`${mode} pad`, pole([1.75, 1.75, 0.18], 20, '#fff'), colour, { at: onGround(spot) })
    studio.spin(studio.put(`${mode} emblem`, emblem, { at: onGround(spot, 2.5), scale: 1.3 }), 6, [0, 1, 0])
    studio.add(`${mode}-trigger`, null, { at: onGround(spot, 1), scale: [1.7, 1, 1.7] })
  }
  for (let i = 0; i < 8; i++)
    spawn(studio, `Lobby-spawn.00${i}`, offset(CENTRE, [((i % 4) - 1.5) * 1.6, 0, 12 + 1.6 * (i >> 2)]), CENTRE)
}

function hills(studio: Studio): void {
  for (const i of [0, 1, 2]) {
    const spot = offset(CENTRE, polar(Math.PI + (i * TAU) / 3, 9))
    const steps = times(3, (k) => pole([3.9 - 0.7 * k, 3.75 - 0.7 * k, 0.3 * (k + 1)], 12, k === 2 ? moss : stone))
    studio.put(`Mound ${i + 1}`, steps, { at: onGround(spot) })
    studio.spin(studio.put(`Crown ${i + 1}`, crown(), { at: onGround(spot, 3.8) }), 5, [0, 1, 0])
    studio.add(`Hill ${i + 1}-trigger`, studio.mesh(pole([2.8, 2.8, 3], 12, white)), { at: onGround(spot, 0.6) })
  }
  for (const [team, side] of [
    ['Red', -1],
    ['Blue', 1],
  ] as const) {
    for (let i = 0; i < 4; i++) {
      const spot = offset(CENTRE, [side * (15 + 1.6 * (i >> 1)), 0, 1 + side + 1.6 * (i % 2)])
      spawn(studio, `${team}-spawn.00${i}`, spot, CENTRE, { priority: i >> 1, enemyRadius: 4 })
    }
  }
}

const GATES = 8

function course(studio: Studio): void {
  const trail = TRAIL_POINTS[0].filter(({ x, z }) => z < SQUARE.z - 12 && x < 190)
  let passed = 0
  for (let number = 1; number <= GATES; number++) {
    const index = Math.round(((trail.length - 6) * number) / GATES)
    const [{ x, z }, ahead] = [trail[index], trail[index + 2]]
    const bends = trail.slice(passed, index + 5).filter((_, i) => i % 4 === 0)
    const way = bends.map((bend) => onGround([bend.x, bend.z]).map((value) => Math.round(value * 10) / 10))
    const where = { at: [x, groundAt(x, z), z] as Vec3, turn: towards([x, z], [ahead.x, ahead.z]) }
    const banner =
      number === GATES
        ? chequers(16, 2, 0.45, [-3.6, 4.2, 0])
        : times(9, (i) => spike(0.36, 0.8, 3, i % 2 ? gold : '#3cb8e8', [(i - 4) * 0.78, 5, 0], [Math.PI, 0, 0]))
    const posts = bothSides((side) =>
      times(7, (k) => pole([0.17, 0.17, 1], 6, k % 2 ? white : red, [side * 3.7, k - 1.6, 0])),
    )
    studio.put(`Arch ${number}-nocol`, [posts, beam([-3.7, 5.1, 0], [3.7, 5.1, 0], 0.14, timber), banner], where)
    studio.add(`Gate ${number}-trigger`, null, {
      ...where,
      at: [x, where.at[1] + 1.5, z],
      scale: [4, 3.5, 0.6],
      extras: { way },
    })
    passed = index + 5
  }
  studio.put(
    'Start-nocol',
    times(16, (i) => box([0.5, 0.14, 0.5], i % 2 ? iron : white, [(i - 7.5) * 0.5, 0, 0])),
    { at: onGround(offset(CENTRE, [-2, 0, -4])) },
  )
  for (let i = 0; i < 8; i++) {
    const spot = offset(CENTRE, [((i % 4) - 1.5) * 1.8 - 2, 0, 1.8 * (i >> 2) - 3])
    spawn(studio, `Grid-spawn.00${i}`, spot, offset(spot, [-3, 0, -10]), { priority: i >> 2 })
  }
}

export async function writeScenes(folder: string): Promise<void> {
  for (const [name, build] of Object.entries({ lobby, 'king-of-the-hill': hills, race: course })) {
    const studio = createStudio()
    build(studio)
    await studio.save(`${folder}/${name}.glb`)
  }
}
