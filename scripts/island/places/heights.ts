// The stone circle, the pasture, the lookout, the summit, and the cave under it.
import { Box3, MathUtils } from 'three'
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { CAVE_FLOOR, groundAt } from '../land.ts'
import { curveThrough } from '../lines.ts'
import { CAVE_MOUTH, DECK, PEAK, SITES, type Spot, spots } from '../plan.ts'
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
import { offset, onGround, type Site, towards } from '../site.ts'
import { finish } from '../surfaces/finish.ts'
import { fence } from './country.ts'

const { wood, beam: timber, stone, sandstone, slate, red, moss } = COLOURS

function circle(site: Site): void {
  const angle = (i: number): number => (i * TAU) / 12 + TAU / 24
  const stones = times(12, (i) => [
    move(
      pole([1.15, 0.85, i % 4 < 2 ? 5.6 : 3 + 2 * hash(i, 1)], 5, i % 3 ? sandstone : stone).scale(1, 1, 0.7),
      polar(angle(i), 13, -0.6),
      [0.08 * (hash(i, 2) - 0.5), angle(i), 0],
    ),
    lump([1.1, 0.35, 0.9], moss, polar(angle(i), 13.2, 0)),
    i % 4 === 0 ? beam(polar(angle(i - 0.18), 13.3, 5.4), polar(angle(i + 1.18), 13.3, 5.4), 1.15, stone) : [],
  ])
  const outliers = times(9, (i) => {
    const spot = offset(SITES.circle, polar(2.05 + i * 0.665, 24))
    const [x, y, z] = onGround(spot, -0.5 - groundAt(...SITES.circle))
    return pole(
      [0.75, 0.4, 2.2 + 1.2 * hash(i, 4)],
      5,
      stone,
      [x - SITES.circle[0], y, z - SITES.circle[1]],
      [0.2 * hash(i, 5), i, 0],
    )
  })
  site.build(
    'Circle',
    [finish('Limestone', stones, outliers), finish('Paving', pole([2.6, 2.4, 0.22], 9, stone, [0, -0.1, 0]))],
    SITES.circle,
  )
  site.clear(SITES.circle, 5)
  for (let i = 0; i < 16; i++) site.clear(offset(SITES.circle, polar(i * 0.39, 14 + 8 * (i % 2))), 3)
}

function pasture(site: Site): void {
  site.place('croft', SITES.fold, { clear: 7 })
  site.place('haystack', offset(SITES.fold, [8, 0, -1]), { clear: 2.6 })
  site.place('cart', offset(SITES.fold, [11, 0, 5]), { turn: 0.9, clear: 2.5 })
  site.place('washing', offset(SITES.fold, [9, 0, -7]), { clear: 2.5 })
  fence(site, spots('-122,-171 -108,-173 -108,-196 -138,-198 -140,-172 -128,-171'))
  for (const [i, spot] of spots(
    '-116,-178 -124,-184 -131,-177 -119,-190 -133,-191 -121,-160 -108,-158 -92,-160',
  ).entries())
    site.place('sheep', spot, { turn: i * 2.3, scale: i % 3 ? 1.1 : 0.75, clear: 1.2 })
}

function lookout(site: Site): void {
  const corner = (i: number, y: number): Vec3 => polar(((i + 0.5) * TAU) / 4, 3.6 - y * 0.08, y)
  const tower = [
    times(4, (i) => [
      beam(corner(i, -1), corner(i, 17), 0.34, timber, 6),
      times(3, (k) => [
        beam(corner(i + (k % 2), 2.4 + k * 3.8), corner(i + 1 - (k % 2), 6.2 + k * 3.8), 0.18, wood),
        beam(corner(i, 2.4 + k * 3.8), corner(i + 1, 2.4 + k * 3.8), 0.18, wood),
      ]),
      box([4.8, 1, 0.1], wood, polar((i * TAU) / 4, 2.35, 14), [0, (i * TAU) / 4, 0]),
    ]),
    box([5, 0.24, 5], timber, [0, 13.8, 0]),
    finish('Tiles', pole([4.2, 0, 2.2], 4, red, [0, 16.8, 0], [0, TAU / 8, 0])),
  ]
  site.build('Lookout', finish('Planks', tower), SITES.lookout)
  site.clear(offset(SITES.lookout, [2, 0, 6]), 17)
  site.place('cottage', offset(SITES.lookout, [11, 0, 3]), { turn: -0.9, clear: 6 })
  for (const at of [
    [-6, 0, 7],
    [-4, 0, 13],
  ] as Vec3[])
    site.place('logs', offset(SITES.lookout, at), { turn: at[2] })
}

export const DECK_LEVEL = groundAt(...PEAK) + 0.2

/** Planks that run out from the summit, over the trail, to where the whole island is in view. */
function deck(site: Site): void {
  const [from, to] = [4, Math.hypot(DECK[0] - PEAK[0], DECK[1] - PEAK[1]) + 1.4]
  const along = (share: number): number => from + (to - from) * share
  const parts = [
    times(24, (i) => box([3.2, 0.12, (to - from) / 24], i % 2 ? wood : '#b98a58', [0, -0.12, along((i + 0.5) / 24)])),
    bothSides((side) => [
      times(5, (i) => box([0.14, 1.3, 0.14], timber, [side * 1.5, -0.3, along(i / 4)])),
      [0.95, -0.25].map((y) => beam([side * 1.5, y, from], [side * 1.5, y, to], 0.1, timber)),
      beam([side * 1.5, -0.25, along(0.7)], [side * 1.5, -5, along(0.15)], 0.18, timber),
    ]),
    beam([-1.5, 0.95, to], [1.5, 0.95, to], 0.1, timber),
  ]
  site.build('Deck', finish('Planks', parts), PEAK, { y: DECK_LEVEL, turn: towards(PEAK, DECK) })
}

function summit(site: Site): void {
  const flag = loft(
    [3.9, 5].map((y) => times(5, (i): Vec3 => [i * 0.5, y + (4.45 - y) * i * 0.2, 0.14 * Math.sin(i * 2)])),
    red,
    true,
  )
  const cairn = times(4, (i) =>
    lump([1 - 0.2 * i, 0.36, 0.95 - 0.2 * i], i % 2 ? slate : stone, [0, 0.15 + 0.45 * i, 0]),
  )
  site.build('Cairn', [cairn, pole([0.06, 0.04, 5.1], 5, timber), flag], offset(PEAK, [-3, 0, -2]))
}

function portal(site: Site): void {
  const top = Math.max(...[-3, 0, 3].map((by) => groundAt(CAVE_MOUTH[0] + by, CAVE_MOUTH[1] - 2))) - CAVE_FLOOR
  const face = [
    box([8, top - 3.6, 2.6], slate, [0, 3.7, -1]),
    bothSides((side) => [
      box([2, 4.7, 2.6], slate, [side * 3, -1, -1]),
      box([0.4, 3.9, 0.4], timber, [side * 1.95, -0.2, 0.5]),
      times(4, (i) =>
        lump([2, 2, 1.7], i % 2 ? stone : '#938f8b', [side * (4.4 - 0.35 * i), 0.8 + (i * top) / 3.4, 0], 1, 0.35),
      ),
    ]),
    box([5, 0.45, 0.5], timber, [0, 3.5, 0.5]),
    times(3, (i) =>
      lump([2.9, 1.7, 1.9], i % 2 ? stone : '#938f8b', [0.4 * (i - 1), 5.6 + (i * (top - 5.6)) / 2, -0.4 * i], 1, 0.3),
    ),
  ]
  site.build('Cave mouth', face, CAVE_MOUTH, { y: CAVE_FLOOR })
  site.clear(offset(CAVE_MOUTH, [0, 0, 4]), 13)
}

/** A zone's ambience comes in over this many metres of its triggers' bounds. */
const AMBIENCE_BLEND = 24

/**
 * Deep in the mountain, a trigger reaches far enough past every wall for the cave's light to be whole there. At the mouth,
 * one that wide would take in the hillside, so a smaller one leads to it. That still reaches well past the cave's
 * colliders, or a player who came along the hill would be held at its edge.
 */
function addCaveTriggers(site: Site, floor: Box3): void {
  const [x, z] = CAVE_MOUTH
  const wide = floor.clone().expandByScalar(AMBIENCE_BLEND)
  const corners: Record<string, [Vec3, Vec3]> = {
    Mouth: [
      [x - 22, CAVE_FLOOR - 3, z - 18],
      [x + 22, CAVE_FLOOR + 7, z + 10],
    ],
    Depths: [
      [wide.min.x, CAVE_FLOOR - 3, wide.min.z],
      [wide.max.x, CAVE_FLOOR + 7, z - 17],
    ],
  }
  for (const [name, [min, max]] of Object.entries(corners)) {
    const at = min.map((least, axis) => (least + max[axis]) / 2) as Vec3
    const scale = min.map((least, axis) => (max[axis] - least) / 2) as Vec3
    site.zone('cave').add(`${name}-trigger`, null, { at, scale })
  }
}

function cave(site: Site): void {
  const studio = site.zone('cave')
  const way = curveThrough(spots('122,-41.5 122,-50 117,-61 119,-73 124,-86 124,-104')).filter((_, i) => i % 2 === 0)
  const last = way.length - 1
  const girth = (i: number): number =>
    i === last
      ? 0.01
      : 2.1 +
        1.1 * MathUtils.smoothstep(i, 2, 6) +
        8 * Math.sin(Math.PI * Math.max(0, (i - last * 0.5) / (last * 0.52))) ** 0.8
  const rib = (i: number, k: number): Vec3 => {
    const [{ x, z }, angle] = [way[i], (k / 8) * Math.PI]
    const rough = i < 2 ? 1 : 1 + 0.3 * (hash(i, k) - 0.3)
    return [
      x + Math.cos(angle) * girth(i) * rough,
      CAVE_FLOOR - 0.1 + Math.sin(angle) ** 0.5 * Math.min(girth(i) * 2, 3.1 + girth(i) * 0.45) * rough,
      z,
    ]
  }
  const edge = (i: number, k: number): Vec3 => rib(i, k).with(1, CAVE_FLOOR + 0.02) as Vec3
  studio.put('Tunnel', [
    loft(
      way.map((_, i) => times(9, (k) => rib(i, k))),
      '#77707c',
      true,
    ),
    loft(
      way.map((_, i) => [edge(i, 8), edge(i, 0)]),
      '#8b7c6c',
    ),
  ])
  const beside = (i: number, share: number): Spot => [way[i].x + share * girth(i), way[i].z]
  const drips = times(22, (n): Shapes => {
    const i = 7 + Math.floor(hash(n, 1) * (last - 9))
    const [x, z] = beside(i, (n % 2 ? 1 : -1) * (0.62 + 0.25 * hash(n, 2)))
    const hangs = spike(
      0.45,
      1.6 + hash(n, 4),
      5,
      '#8a8290',
      rib(i, 3 + (n % 3)).with(1, rib(i, 3 + (n % 3))[1] + 0.4) as Vec3,
      [Math.PI, 0, 0],
    )
    return [spike(0.3 + 0.4 * hash(n, 3), 1 + 2 * hash(n, 3), 5, '#8a8290', [x, CAVE_FLOOR, z]), hangs]
  })
  studio.put('Dripstones', drips)
  const cluster = times(6, (i) =>
    move(
      [pole([0.2, 0.28, 1 + hash(i, 6)], 5, '#bbb'), spike(0.28, 0.45, 5, '#fff', [0, 1 + hash(i, 6), 0])],
      polar(i, 0.3, -0.1),
      [i ? 0.55 : 0, i * 1.25, 0],
    ),
  )
  for (const [n, [i, share]] of [
    [last - 3, -0.1],
    [last - 7, -0.65],
    [last - 9, 0.66],
  ].entries()) {
    const [[x, z], colour] = [beside(i, share), n === 1 ? '#9a5cf0' : '#25b8dc']
    studio.glow(`Crystals${n}`, cluster, colour, { at: [x, CAVE_FLOOR, z], scale: n ? 1 : 1.7 })
    if (n < 2) studio.light(`Gleam${n}`, [x + 0.8, CAVE_FLOOR + 2.4, z + 2], colour, 50)
  }
  const shards = times(3, (i) =>
    spike(0.11, 0.4 + 0.2 * i, 4, '#fff', polar(i * 2.1, 0.08), [0.45 - 0.2 * i, i * 2.1, 0]),
  )
  for (const [side, colour] of [
    [-1, '#9a5cf0'],
    [1, '#25b8dc'],
  ] as const) {
    const seam = times(last - 7, (n) => {
      const [x, z] = beside(n + 5, side * (0.7 + 0.15 * hash(n, side)))
      return move(shards, [x - CAVE_MOUTH[0], 0, z - CAVE_MOUTH[1]], n, 0.6 + hash(side, n))
    })
    studio.glow(`Shards${side}`, seam, colour, { at: [CAVE_MOUTH[0], CAVE_FLOOR, CAVE_MOUTH[1]] })
  }
  const inside = { zone: 'cave', y: CAVE_FLOOR }
  for (const [i, share] of [
    [4, 0.7],
    [11, -0.7],
    [18, 0.6],
    [15, 0.62],
  ])
    site.place('torch', beside(i, share), inside)
  for (const share of [-0.3, 0.35])
    site.place('mushroom', beside(last - 11, share), { ...inside, extras: { pickup: 'mushroom' } })
  site.place('shell', beside(last - 5, 0), { ...inside, extras: { pickup: 'shell' } })
  studio.add('Cave-spawn', null, { at: [way[14].x, CAVE_FLOOR, way[14].z], turn: -0.25 })
  const floor = way.flatMap((_, i) => [edge(i, 0), edge(i, 8)])
  addCaveTriggers(site, new Box3().setFromArray(floor.flat()))
}

export function buildHeights(site: Site): void {
  for (const build of [circle, pasture, lookout, deck, summit, portal, cave]) build(site)
}
