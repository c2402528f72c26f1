// The harbour, and the inn's room, which lies far under it.
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { door, house, well } from '../buildings.ts'
import { PIER, type Spot, SQUARE, spots } from '../plan.ts'
import { plantTree } from '../scatter.ts'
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
} from '../shapes.ts'
import { offset, type Site, towards } from '../site.ts'

const { wood, beam: timber, stone, plaster, red, gold } = COLOURS
const CENTRE: Spot = [SQUARE.x, SQUARE.z]
const INN: Spot = [-88, 166]
const ROOM: Vec3 = [-95, -140, 150]

function bunting(from: Vec3, to: Vec3): Shapes {
  const at = (t: number, drop = 0): Vec3 => [
    from[0] + (to[0] - from[0]) * t,
    from[1] - 3.6 * t * (1 - t) - drop,
    from[2] + (to[2] - from[2]) * t,
  ]
  const colours = [red, gold, '#3f9fbc', COLOURS.white]
  return times(24, (i) => [
    beam(at(i / 24), at((i + 1) / 24), 0.025, timber, 3),
    loft(
      [
        [at((i + 0.5) / 24, 0.55), at((i + 0.5) / 24, 0.55)],
        [at((i + 0.15) / 24), at((i + 0.85) / 24)],
      ],
      colours[i % 4],
      true,
    ),
  ])
}

function square(site: Site): void {
  const paving = times(16, (ring) =>
    times(6 * ring + 1, (i) => {
      const angle = (i * TAU) / (6 * ring + 1) + ring
      const colour = ring % 5 === 4 ? '#c98f6b' : ['#cfc2aa', '#c2b6a2', '#d9cdb6'][Math.floor(hash(ring, i) * 3)]
      const slab = loft(
        bothSides((end) => bothSides((side): Vec3 => [side * (0.45 + 0.01 * hash(i, ring)), 0.03, -end * 0.44])),
        colour,
      )
      return move(slab, polar(angle, ring), angle)
    }),
  )
  site.build('Paving-nocol', paving, CENTRE)
  site.clear(CENTRE, 23)
  site.build('Well', well, offset(CENTRE, [-13, 0, -13]), { turn: 0.7 })
  const masts = [-2.5, -1.1, 1.1, 2.5].map((angle) => polar(angle, 16.5))
  site.build(
    'Masts',
    masts.map((at) => pole([0.12, 0.08, 6.2], 6, timber, at)),
    CENTRE,
  )
  site.build(
    'Bunting-nocol',
    [
      [0, 1],
      [2, 3],
      [3, 0],
    ].map((ends) => bunting(...(ends.map((i) => masts[i].with(1, 6)) as [Vec3, Vec3]))),
    CENTRE,
  )
  for (const [prefab, angle] of [
    ['fruit-stall', -2.05],
    ['fish-stall', 2.1],
    ['bench', 0.8],
    ['bench', -0.8],
    ['lamp', 0.3],
    ['lamp', -0.3],
    ['lamp', 2.75],
    ['lamp', -1.85],
    ['lamp', 1.65],
  ] as const)
    site.place(prefab, offset(CENTRE, polar(angle, 17.5)), { turn: angle + Math.PI })
}

function houses(site: Site): void {
  const plots = spots(
    '-119,176 -123,204 -71,177 -68,207 -114,162 -74,163 -133,180 -58,184 -91,147 -116,146 -139,203 -130,163 -60,168',
  )
  for (const [i, spot] of plots.entries()) {
    const turn = Math.round(towards(spot, i === 8 || i === 9 ? [-103, spot[1]] : CENTRE) * 3) / 3
    site.place(['townhouse', 'cottage', 'cottage', 'townhouse', 'croft'][i % 5], spot, { turn, clear: 6.5 })
    site.place(['barrel', 'bush', 'crate'][i % 3], offset(spot, polar(turn + 0.6, 5.3)), { turn })
  }
  for (const spot of spots('-112,199 -78,199 -128,170 -66,156 -82,152 -145,186 -50,204'))
    plantTree(site, spot[1] > 190 ? 'birch' : 'oak', spot, 0.9)
  const sign = [
    beam([2.2, 3.6, 4.5], [2.2, 3.6, 6.1], 0.1, timber),
    box([0.08, 0.8, 1], '#2f5d4a', [2.2, 2.72, 5.5]),
    pole([0.2, 0.2, 0.45], 6, gold, [2.2, 2.9, 5.5]),
  ]
  const style = { width: 10, depth: 9, storeys: 2, wall: plaster, roof: red, trim: '#2f7d5f' }
  site.build('Inn-CL', [house(style), sign], INN, { clear: 8 })
  const outline = [
    box([10, 6, 9], plaster),
    bothSides((side) => [
      box([7.5, 0.2, 10], red, [side * 2.75, 8.1, 0], [0, 0, -side * 0.744]),
      loft(
        [
          [
            [-5, 6, side * 4.5],
            [5, 6, side * 4.5],
          ],
          [
            [0, 10.6, side * 4.5],
            [0, 10.6, side * 4.5],
          ],
        ],
        plaster,
        true,
      ),
    ]),
  ]
  site.build('Inn-BL', outline, INN)
  const harbour = site.zone('harbour')
  harbour.add('inn-exit', null, { at: [INN[0], SQUARE.level + 1.2, INN[1] + 5], scale: [0.8, 1.2, 0.6] })
  harbour.add('inn-entrance', null, { at: [INN[0], SQUARE.level, INN[1] + 10], turn: Math.PI })
}

function pier(site: Site): void {
  const length = PIER.to - PIER.from
  const posts = times(9, (i) => (i * length) / 8)
  const deck = [
    times(length * 2, (i) =>
      box([3.6 + 0.2 * hash(i, 0), 0.12, 0.5], i % 3 ? wood : '#b98b58', [0, -0.1, i / 2 + 0.25]),
    ),
    bothSides((side) => [
      posts.map((z) => pole([0.17, 0.15, 6], 6, timber, [side * 1.75, -5, z])),
      beam([side * 1.75, 0.75, 0], [side * 1.75, 0.75, length], 0.06, '#dcc596'),
      beam([side * 1.5, -0.25, 0], [side * 1.5, -0.25, length], 0.24, timber),
    ]),
  ]
  const [foot, y]: [Spot, number] = [[PIER.x, PIER.from], SQUARE.level]
  site.build('Pier', deck, foot, { y })
  const rails = bothSides((side) => box([0.1, 2.2, length - 3], wood, [side * 1.8, 0, length / 2 + 1.5]))
  site.build('Rails-colonly', rails, foot, { y })
  for (const [i, spot] of spots('-99.5,236 -90.5,240 -116,243 -72,238').entries())
    site.place(i === 1 ? 'rowboat' : 'sailboat', spot, { y: -0.35, turn: i * i * 0.3, scale: i === 2 ? 1.6 : 1.1 })
  for (const spot of spots('-101,211.5 -86,210 -113,210')) site.place('cargo', spot, { turn: spot[0], clear: 2.5 })
}

function room(site: Site): void {
  const inn = site.zone('inn')
  const [width, depth, height] = [13, 11, 4.4]
  const table = [
    pole([0.9, 0.9, 0.08], 9, wood, [0, 0.76, 0]),
    pole([0.3, 0.12, 0.76], 6, timber),
    times(3, (i) => [
      pole([0.2, 0.25, 0.46], 6, timber, polar(i * 2.1, 1.3)),
      pole([0.07, 0.08, 0.16], 6, gold, polar(i * 2.1, 0.55, 0.84)),
    ]),
  ]
  const shell = [
    times(width * 2, (i) =>
      box([0.5, 0.3, depth], ['#a9784a', '#9a6c42', '#b38352'][i % 3], [i / 2 - width / 2 + 0.25, -0.3, 0]),
    ),
    box([width, 0.3, depth], timber, [0, height, 0]),
    bothSides((side) => [
      box([0.3, height, depth], plaster, [(side * width) / 2, 0, 0]),
      box([width, height, 0.3], plaster, [0, 0, (side * depth) / 2]),
      box([0.4, 1, depth], wood, [(side * width) / 2, 0, 0]),
      box([width, 1, 0.36], wood, [0, 0, (side * depth) / 2]),
    ]),
    [-4.8, -1.6, 1.6, 4.8].map((x) => [
      box([0.3, 0.3, depth], timber, [x, height - 0.3, 0]),
      bothSides((side) => box([0.3, height, 0.5], timber, [x, 0, (side * depth) / 2])),
    ]),
    move(door('#2f7d5f'), [0, 0, depth / 2 - 0.2], Math.PI),
    box([4.6, 1, 0.7], timber, [3.8, 0, -2.8]),
    box([4.9, 0.1, 1], wood, [3.8, 1, -2.8]),
    [1.6, 2.4].map((y) => [
      box([2.8, 0.08, 0.4], timber, [3.2, y, -5.15]),
      times(7, (i) =>
        pole([0.1, 0.04, 0.42], 6, ['#4e8a5f', red, '#3f7f9c'][i % 3], [2.1 + i * 0.37, y + 0.08, -5.12]),
      ),
    ]),
    bothSides((side) => box([0.5, 1.5, 1], stone, [-3.2 + side, 0, -4.9])),
    box([2.7, 0.4, 1.2], stone, [-3.2, 1.5, -4.9]),
    box([1.8, 2.6, 0.8], stone, [-3.2, 1.9, -5]),
    box([1.5, 1.5, 0.2], '#2a2226', [-3.2, 0, -5.2]),
    times(3, (i) =>
      pole([2.1 - 0.45 * i, 2.1 - 0.45 * i, 0.01 + 0.01 * i], 12, i % 2 ? gold : '#a63d38', [-1.2, 0, -1.6]),
    ),
    spots('-4.2,2.4 4,2.4 -4.6,-1').map(([x, z]) => move(table, [x, 0, z], x)),
  ]
  inn.put('Room', shell, { at: ROOM })
  inn.glow(
    'Fire',
    times(4, (i) => spike(0.22, 0.5 + 0.4 * hash(i, 1), 4, '#fff', [-3.55 + 0.24 * i, 0, -4.8])),
    '#ff9426',
    { at: ROOM },
  )
  inn.glow(
    'Lamps',
    bothSides((side) => lump([0.2, 0.26, 0.2], '#fff', [side * 1.6, height - 0.55, side * -1.5], 0, 0)),
    '#ffd98a',
    { at: ROOM },
  )
  const at = (x: number, y: number, z: number): Vec3 => [ROOM[0] + x, ROOM[1] + y, ROOM[2] + z]
  inn.light('Hearth', at(-3.2, 0.9, -3.9), '#ff9a4a', 14)
  for (const side of [-1, 1]) inn.light(`Lamp${side}`, at(side * 2, 2.9, side * -1.5), '#ffd9a6', 26)
  for (const x of [5.6, 4.6]) site.place('barrel', [ROOM[0] + x, ROOM[2] - 4.7], { zone: 'inn', y: ROOM[1] })
  const says =
    'Come in, come in. It is bigger inside, everyone says so.\nThis room is really far under the harbour. The door does the rest.'
  site.place('cook', [ROOM[0] + 3.2, ROOM[2] - 3.9], {
    zone: 'inn',
    y: ROOM[1],
    extras: { villager: 'Innkeeper', says },
  })
  inn.add('inn-exit', null, { at: at(0, 1.2, depth / 2 - 0.6), scale: [0.8, 1.2, 0.5] })
  inn.add('inn-entrance', null, { at: at(0, 0, 1.4) })
  inn.add('Room-trigger', null, { at: at(0, height / 2, 0), scale: [width, height, depth] })
}

export function buildVillage(site: Site): void {
  square(site)
  houses(site)
  pier(site)
  room(site)
  const villagers: [string, Spot, string, string][] = [
    [
      'fisher',
      [-99, 208],
      'Harbour master',
      'Welcome ashore! Every trail leads somewhere worth the walk.\nEight pink shells are lost around the island. Keep what you find.\nIf your legs tire, open the map.',
    ],
    [
      'farmer',
      [-108, 184],
      'Grocer',
      'The inn is the big house with the green door.\nSomebody left a ball on the east road. How far can you kick it?',
    ],
  ]
  for (const [prefab, spot, villager, says] of villagers)
    site.place(prefab, spot, { turn: 0.9, extras: { villager, says } })
  site.zone('harbour').add('Ball', null, { at: [-72, SQUARE.level + 0.8, 194.5], extras: { ball: 0.45 } })
}
