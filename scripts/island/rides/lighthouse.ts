import { door } from '../buildings.ts'
import { SITES } from '../plan.ts'
import { beam, box, COLOURS, move, polar, pole, type Shapes, TAU, times } from '../shapes.ts'
import { offset, onGround, type Site } from '../site.ts'

const { stone, iron, red, white } = COLOURS

export function buildLighthouse(site: Site): void {
  const radius = (band: number): number => 4 - 0.3 * band
  const tower = (sides: number): Shapes => [
    pole([5, 4.6, 2.2], sides, stone, [0, -2, 0]),
    times(5, (i) => pole([radius(i), radius(i + 1), 4.6], sides, i % 2 ? red : white, [0, i * 4.6, 0])),
    pole([2.6, 3.7, 0.8], sides, iron, [0, 22.6, 0]),
    pole([2.7, 0, 2.2], sides, red, [0, 26.4, 0]),
  ]
  const details = [
    move(door('#3f5f7f'), [0, 0.2, 3.95]),
    times(4, (i) => box([0.7, 1.2, 0.5], '#38506b', [0, 6.2 + i * 4.6, radius(i + 1.4) - 0.15])),
    times(12, (i) => [
      box([0.08, 1, 0.08], iron, polar((i * TAU) / 12, 3.5, 23.4)),
      beam(polar((i * TAU) / 12, 3.5, 24.4), polar(((i + 1) * TAU) / 12, 3.5, 24.4), 0.08, iron, 3),
    ]),
    times(6, (i) => box([0.14, 3, 0.14], iron, polar((i * TAU) / 6, 1.95, 23.4))),
  ]
  site.build('Lighthouse-CL', [tower(12), details], SITES.lighthouse, { clear: 8, turn: 0.8 })
  site.build('Lighthouse-BL', tower(8), SITES.lighthouse, { turn: 0.8 })
  site
    .zone('cliffs')
    .glow('Lantern', pole([1.85, 1.85, 3], 6, '#fff'), '#ffd98a', { at: onGround(SITES.lighthouse, 23.4) })
  site.place('cottage', offset(SITES.lighthouse, [-6, 0, 13]), { turn: 1.6, clear: 7 })
  site.place('bench', offset(SITES.lighthouse, [8, 0, -3]), { turn: 0.6 })
  site.place('fisher', offset(SITES.lighthouse, [7, 0, 3]), {
    turn: 0.8,
    extras: {
      villager: 'Keeper',
      says: 'From here you can see the whole island.\nWell, a picture of most of it. Walk there and it turns real.',
    },
  })
}
