// The wreck and the cove.
import type { Vec3 } from '../../../src/format/space.ts'
import { hull } from '../buildings.ts'
import { type Spot, spots } from '../plan.ts'
import { plantTree } from '../scatter.ts'
import { beam, box, COLOURS, loft, lump, move, pole, times } from '../shapes.ts'
import { onGround, type Site } from '../site.ts'

const { wood, beam: timber, iron } = COLOURS
const WRECK: Spot = [-292, 222]

function beach(site: Site): void {
  const rags = times(5, (i) =>
    loft(
      [2.2 + ((i * 7) % 4) * 0.8, 0].map((drop) =>
        [0, 1].map((k): Vec3 => [(i + k) * 1.3 - 3.2, 11 - drop, 4.3 + drop * 0.2]),
      ),
      '#eadfc4',
      true,
    ),
  )
  const ship = [
    hull(24, 7.5, 4.6, [timber, '#8a603c', '#7a5236', '#3f6f86'], true),
    times(6, (i) => box([5.4, 0.14, 0.8], wood, [0, 3.9, -10 + i * 0.86])),
    beam([0, 0.3, 4], [0, 13.5, 4], 0.42, timber, 6),
    beam([-3.6, 11, 4.2], [3.6, 11, 4.2], 0.22, timber, 6),
    pole([0.6, 0.8, 0.7], 7, wood, [0, 12, 4]),
    beam([0, 0.3, -4], [0.3, 6.5, -4], 0.42, timber, 6),
    beam([0, 5.2, 11], [0, 7.4, 16], 0.26, timber, 6),
    beam([0, 13, 4], [0, 7.2, 15.5], 0.04, iron, 3),
    rags,
  ]
  site.build('Wreck', move(ship, [0, -0.9, 0], [-0.07, 2.1, 0.3]), WRECK, { clear: 12 })
  for (const spot of spots('-280,216 -303,210'))
    site.place('cargo', spot, { turn: spot[1], y: onGround(spot)[1] - 0.1 })
  for (const spot of spots('-270,206 -256,196 -282,192 -310,198')) plantTree(site, 'palm', spot, 1.1)
  site.place('crab', [-290, 208], { extras: { enemy: 12 } })
  site.clear([-290, 208], 13)
  site.place('fisher', [-266, 193], {
    extras: {
      villager: 'Beachcomber',
      says: 'There is a shell by the wreck.\nThere is also a crab. I have chosen to admire both from here.',
    },
  })
}

function cove(site: Site): void {
  const arch = times(11, (i) => {
    const [angle, girth] = [(i / 10) * Math.PI, 2.6 + 0.5 * Math.abs(i - 5)]
    return lump(
      [girth, girth * 1.05, girth * 0.95],
      i % 2 ? '#b9a58c' : '#a8977f',
      [13 * Math.cos(angle), 17 * Math.sin(angle) - 1, 0],
      1,
      0.3,
    )
  })
  const turf = times(3, (i) => lump([2.8, 0.8, 2.4], COLOURS.moss, [i * 3.4 - 3.4, 18.5 - Math.abs(i - 1) * 0.6, 0]))
  site.build('Sea arch-nocol', [arch, turf], [292, 222], { y: 0, turn: 0.5 })
  site.place('croft', [272, 164], { turn: -0.3, clear: 7 })
  site.place('nets', [273, 178], { turn: 3.9, clear: 2.5 })
  site.place('cargo', [278, 172], { turn: 1, clear: 2.5 })
  site.place('rowboat', [270, 187], { turn: 0.5, clear: 3 })
  site.place('sailboat', [276, 206], { y: -0.35, turn: 2 })
  for (const spot of spots('256,182 282,176 250,196 300,174')) plantTree(site, 'palm', spot, 1.05)
}

export function buildCoast(site: Site): void {
  for (const build of [beach, cove]) build(site)
  for (const spot of spots('-95,243 -297,213 264,184 -318,-180 -388,0 0,40 103,-162'))
    site.place('shell', spot, {
      y: spot[1] === 243 ? 1.8 : spot[1] === 40 ? 3.4 : undefined,
      extras: { pickup: 'shell' },
    })
}
