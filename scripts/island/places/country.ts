// Farmland, the river and the woods.
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { bridge, door } from '../buildings.ts'
import { trail } from '../land.ts'
import { BRIDGES, RIVER, SITES, type Spot, spots } from '../plan.ts'
import { plantTree } from '../scatter.ts'
import { beam, box, COLOURS, gable, loft, lump, move, polar, pole, type Shapes, TAU, times } from '../shapes.ts'
import { offset, onGround, type Site } from '../site.ts'
import { finish } from '../surfaces/finish.ts'

const { wood, beam: timber, sandstone, plaster, red } = COLOURS

/** A fence that follows the ground, and leaves a gap for any trail. */
export function fence(site: Site, corners: Spot[]): void {
  const posts = corners.slice(1).flatMap(([x, z], i) => {
    const [fromX, fromZ] = corners[i]
    const count = Math.ceil(Math.hypot(x - fromX, z - fromZ) / 2.8)
    return times(count + Number(i === corners.length - 2), (k) =>
      onGround([fromX + ((x - fromX) * k) / count, fromZ + ((z - fromZ) * k) / count]),
    )
  })
  const stands = (post?: Vec3): post is Vec3 => post !== undefined && trail(post[0], post[2]).away > 2.6
  const lifted = ([x, y, z]: Vec3, by: number): Vec3 => [x, y + by, z]
  const shapes = posts.map((post, i): Shapes => {
    if (!stands(post)) return []
    const rails = stands(posts[i + 1])
      ? [0.42, 0.85].map((y) => beam(lifted(post, y), lifted(posts[i + 1], y), 0.09, wood, 3))
      : []
    return [box([0.15, 1.35, 0.15], timber, lifted(post, -0.3)), rails]
  })
  site.build('Fence', move(shapes, [-corners[0][0], 0, -corners[0][1]]), corners[0], { y: 0 })
}

function farm(site: Site): void {
  const tower = (sides: number): Shapes[] => [
    pole([4.4, 4.2, 3.4], sides, sandstone, [0, -1, 0]),
    pole([4, 2.7, 10], sides, plaster, [0, 2.4, 0]),
    pole([3.4, 0, 3.8], sides, red, [0, 12.4, 0]),
  ]
  const details = [
    pole([4.7, 4.7, 0.2], 10, timber, [0, 4.6, 0]),
    move(door('#3f7f9c'), [0, 0, 4.3]),
    times(5, (i) => box([0.7, 1, 0.5], '#38506b', polar(i * 1.26, 3.15, 7.2), [0, i * 1.26, 0])),
    beam([0, 12.2, 2], [0, 12.2, 5.2], 0.5, timber),
  ]
  const [base, body, cap] = tower(10)
  const shell = [finish('Masonry', base), finish('Plaster', body), finish('Tiles', cap)]
  const mill = site.build('Mill-CL', [shell, details], SITES.mill, { clear: 8, turn: 0.5 })
  const sail = [
    box([0.24, 9, 0.24], timber),
    box([1.8, 6.8, 0.06], COLOURS.white, [1, 2, 0]),
    times(6, (i) => box([2.1, 0.09, 0.14], wood, [1, 2 + i * 1.35, 0])),
  ]
  const fields = site.zone('fields')
  const cross = (arm: Shapes): Shapes => times(4, (i) => move(arm, [0, 0, 0], [0, 0, (i * TAU) / 4 + 0.5]))
  const hub: Vec3 = [0, 12.2, 5]
  fields.spin(fields.put('Sails', cross(sail), { at: hub, parent: mill }), 14)
  site.build('Mill-BL', [tower(7), move(cross(sail.slice(0, 2)), hub)], SITES.mill, { turn: 0.5 })
  for (const [x, z] of spots('-232,24 -182,-6 -258,-34')) {
    for (let i = 0; i < 16 * 9; i++)
      site.place('wheat', [x + (i % 16) * 2.2, z + Math.floor(i / 16) * 3], { turn: hash(i, x) < 0.5 ? 0 : Math.PI })
    fence(site, [
      [x - 3, z + 10],
      [x - 3, z - 3],
      [x + 36, z - 3],
      [x + 36, z + 27],
      [x - 3, z + 27],
      [x - 3, z + 16],
    ])
    for (const along of [6, 17, 28]) site.clear([x + along, z + 12], 17)
  }
  for (const spot of spots('-198,-16 -201,-21 -224,-2 -168,34 -164,30')) site.place('haystack', spot, { clear: 2.6 })
  site.place('croft', [-208, -30], { turn: 1.2, clear: 7 })
  site.place('cart', [-199, -4], { turn: 2.2, clear: 2.5 })
  site.place('cargo', [-218, -2], { turn: 1 })
  site.place('farmer', [-205, 0], {
    turn: 0.5,
    extras: {
      villager: 'Miller',
      says: 'Good wind today.\nWest are the standing stones, and north the lighthouse.\nThe summit trail starts past the sheep.',
    },
  })
}

function orchard(site: Site): void {
  site.place('cottage', SITES.cottage, { turn: -0.3, clear: 7 })
  for (let i = 0; i < 60; i++) {
    const spot: Spot = [70 + (i % 10) * 8.5, 154 + Math.floor(i / 10) * 9.5]
    if (trail(...spot).away > 4 && !site.isClear(...spot)) plantTree(site, 'apple', spot, 0.9 + 0.25 * hash(i, 0))
  }
  for (const x of [80, 108, 136]) site.clear([x, 178], 8)
  const hive = [
    box([0.9, 0.7, 0.9], timber, [0, -0.3, 0]),
    times(3, (i) => pole([0.46 - 0.04 * i * i, 0.44 - 0.08 * i * i, 0.26], 8, COLOURS.straw, [0, 0.4 + 0.26 * i, 0])),
  ]
  for (const spot of spots('108,174 110,175.5 112.5,176')) site.build('Hive', hive, spot)
  site.place('cart', [99, 177], { turn: 1.2, clear: 2.5 })
  site.place('fruit-stall', [124, 176], { turn: -0.2 })
}

function riverside(site: Site): void {
  for (const spot of BRIDGES) {
    site.build('Bridge', bridge(22), spot, { y: 2 })
    site.clear(spot, 14)
    for (const side of [-1, 1]) site.place('lamp', offset(spot, [side * 13, 0, side * 3]))
  }
  const spring = offset(RIVER[0], [3, 0, -8])
  for (const [i, at] of (
    [
      [-4, 1, 1],
      [4.5, 1, 1.5],
      [0, 2.2, -3],
      [-5, 4, -4],
      [5, 4, -4],
    ] as Vec3[]
  ).entries())
    site.place('crag', offset(spring, at), { y: at[1], scale: 3.4, turn: i })
  const fall = [
    [-0.2, 3.2],
    [3, 2.6],
    [5.6, 1.6],
    [6.9, 0],
    [7.2, -2],
  ].map(([y, z]) => times(5, (i): Vec3 => [i * 0.6 - 1.2, y, z + 0.2 * (i % 2)]))
  site.build(
    'Waterfall-nocol',
    [
      loft(fall, '#bfe9f4', true),
      times(6, (i) => lump([0.7, 0.4, 0.6], '#fff', [i * 0.6 - 1.5, 0.1, 3.2 + hash(i, 0)])),
    ],
    spring,
    { y: 0, clear: 8 },
  )
  for (const spot of spots('-96,123 -209,-91 126,14 254,25 250,159')) site.place('signpost', spot, { turn: spot[0] })
}

function camp(site: Site): void {
  site.clear(SITES.camp, 13)
  site.place('pot', SITES.camp, { extras: { pot: 3 } })
  const tent = (colour: string): Shapes => [
    gable([3.6, 2.3, 4], colour, [0, -0.05, 0]),
    gable([1.5, 1.7, 4.04], '#3a2f30'),
    beam([0, 2.25, -2.3], [0, 2.25, 2.3], 0.09, timber),
  ]
  site.build('Tent', tent('#e9d8ae'), offset(SITES.camp, [5.5, 0, -4]), { turn: -0.9 })
  site.build('Tent', tent('#d9744a'), offset(SITES.camp, [-1, 0, -7]), { turn: 0.1 })
  site.place('logs', offset(SITES.camp, [7, 0, 3]), { turn: 0.4, scale: 0.7 })
  site.place('bench', offset(SITES.camp, [-2.8, 0, -0.8]), { turn: 1.3 })
  site.place('cook', offset(SITES.camp, [1.8, 0, -1.2]), {
    turn: -1,
    extras: {
      villager: 'Cook',
      says: 'The pot is hot and I have nothing to put in it.\nBring it three red mushrooms. They like the shade, and the cave.',
    },
  })
  for (const spot of spots('186,20 217,30 226,12 168,32 199,2')) {
    site.place('mushroom', spot, { extras: { pickup: 'mushroom' } })
    site.clear(spot, 2)
  }
}

export function buildCountry(site: Site): void {
  for (const build of [farm, orchard, riverside, camp]) build(site)
}
