// The harbour.
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { well } from '../buildings.ts'
import { house } from '../houses.ts'
import { PIER, type Spot, SQUARE, spots } from '../plan.ts'
import { plantTree } from '../scatter.ts'
import { beam, bothSides, box, COLOURS, loft, polar, pole, type Shapes, TAU, times, tube } from '../shapes.ts'
import { offset, type Site, towards } from '../site.ts'
import { finish } from '../surfaces/finish.ts'

const { wood, beam: timber, plaster, red, gold, rope } = COLOURS
const CENTRE: Spot = [SQUARE.x, SQUARE.z]
const INN: Spot = [-88, 166]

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
  const radii = [0, 3.6, 4.4, 9, 9.8, 18.6, 19.4]
  const rings = radii.slice(1).map((outer, ring) => {
    const edges = [outer, radii[ring]].map((radius) => times(41, (i) => polar((i * TAU) / 40, radius, 0.03)))
    return loft(edges, ring % 2 ? '#d99a74' : '#e0d2b8')
  })
  site.build('Paving-nocol', finish('Paving', rings), CENTRE)
  site.clear(CENTRE, 23)
  site.buildProp('Well', well, offset(CENTRE, [-13, 0, -13]), { turn: 0.7 })
  const masts = [-2.4, -1.1, 1.1, 2.3].map((angle) => polar(angle, 16.5))
  site.build(
    'Masts',
    finish(
      'Timber',
      masts.map((at) => tube([0.12, 0.08, 6.2], 6, timber, at)),
    ),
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
    ['fish-stall', 2.12],
    ['bench', 0.8],
    ['bench', -0.8],
    ['lamp', 0.3],
    ['lamp', -0.3],
    ['lamp', -2.68],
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
  const style = { width: 10, depth: 9, storeys: 2, wall: plaster, roof: '#e2644a', trim: '#35916c' }
  const { seen, solid } = house(style)
  site.build('Inn-CL-nocol', [seen, sign], INN, { clear: 8 })
  site.build('Inn walls-colonly', solid, INN)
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
  const swag = (side: number, z: number): Shapes =>
    times(4, (i) => {
      const at = (t: number): Vec3 => [side * 1.75, 0.8 - t * (1 - t), z + (t * length) / 8]
      return beam(at(i / 4), at((i + 1) / 4), 0.06, rope, 3)
    })
  const boards = times(length * 2, (i) =>
    box([3.6 + 0.2 * hash(i, 0), 0.12, 0.5], i % 3 ? '#b8875a' : '#c89a68', [0, -0.1, i / 2 + 0.25]),
  )
  const deck = [
    finish('Planks', boards),
    bothSides((side) => [
      finish(
        'Timber',
        posts.map((z) => pole([0.17, 0.15, 6], 6, timber, [side * 1.75, -5, z])),
        beam([side * 1.5, -0.25, 0], [side * 1.5, -0.25, length], 0.24, timber),
      ),
      posts.map((z) => tube([0.175, 0.175, 0.16], 6, rope, [side * 1.75, 0.72, z])),
      posts.slice(0, -1).map((z) => swag(side, z)),
    ]),
  ]
  const [foot, y]: [Spot, number] = [[PIER.x, PIER.from], SQUARE.level]
  site.buildProp('Pier', { seen: deck, solid: box([3.7, 0.3, length], wood, [0, -0.28, length / 2]) }, foot, { y })
  const rails = bothSides((side) => box([0.1, 2.2, length - 3], wood, [side * 1.8, 0, length / 2 + 1.5]))
  site.build('Rails-colonly', rails, foot, { y })
  for (const [i, spot] of spots('-99.5,236 -90.5,240 -116,243 -72,238').entries())
    site.place(i === 1 ? 'rowboat' : 'sailboat', spot, { y: -0.35, turn: i * i * 0.3, scale: i === 2 ? 1.6 : 1.1 })
  for (const spot of spots('-101,211.5 -86,210 -113,210')) site.place('cargo', spot, { turn: spot[0], clear: 2.5 })
}

/** The gear of the shore and the square, and the gardens behind the houses. */
function clutter(site: Site): void {
  for (const spot of spots('-107,213 -81,212.5'))
    site.place('nets', spot, { turn: (0.2 * (spot[0] + 94)) / 13, clear: 2.5 })
  for (const angle of [-2.3, -1.25, -0.55, 0.55, 1.05, 1.9, 3.2])
    site.place('planter', offset(CENTRE, polar(angle, 18.4)), { turn: angle })
  site.place('cart', [-115, 185], { turn: 0.6 })
  site.place('bench', [-91.5, 171.4])
  for (const spot of spots('-84.2,171.3 -83.2,171.6')) site.place('barrel', spot)
  for (const spot of spots('-131,211 -62,175.5 -124,154')) site.place('washing', spot, { turn: spot[0], clear: 2 })
  for (const spot of spots('-118,196.5 -128,197.5 -132,197.5 -66,191 -62,191 -58,200.5 -62,200.5'))
    site.place('wall', spot, { clear: 1 })
}

export function buildVillage(site: Site): void {
  square(site)
  houses(site)
  pier(site)
  clutter(site)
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
