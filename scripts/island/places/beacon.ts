// The beacon, which stands behind the summit once every shell is found. Its file is a layer of its own.
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { groundAt } from '../land.ts'
import { PEAK } from '../plan.ts'
import { beam, box, COLOURS, loft, move, polar, pole, type Shapes, spike, TAU, times } from '../shapes.ts'
import { offset, type Site, towards } from '../site.ts'
import { finish } from '../surfaces/finish.ts'

const { marble, sandstone, iron, gold, white, beam: timber } = COLOURS
const SHELL_PINK = '#f2708f'
/** Clear of the trail, and of the balloon on its pad. */
const SPOT = offset(PEAK, [-3, 0, -13])
const TERRACE_RADIUS = 7.5
const HEIGHT = 22
const BOWL = 3
/** It must read from the harbour, 400 m away. */
const FIRE_SCALE: Vec3 = [1.45, 1.9, 1.45]

/** It hangs from an arm that points along +Z, and ends in two tails. */
function banner(colour: string): Shapes {
  const row = (y: number, notch: number): Vec3[] =>
    times(3, (i): Vec3 => [0.25 * Math.sin(y * 0.7 + i), y + (i === 1 ? notch : 0), 3.4 + 1.5 * i])
  const top = HEIGHT - 2
  return [
    beam([0, top, 2], [0, top, 6.7], 0.2, timber),
    loft([row(top - 11, 1.6), row(top - 7, 0), row(top - 3.5, 0), row(top, 0)], colour, true),
  ]
}

const flames = (count: number, radius: number, height: number): Shapes =>
  times(count, (i) =>
    spike(1.7, height * (0.7 + 0.5 * hash(i, count)), 5, '#fff', polar((i * TAU) / count, radius), [
      0.1,
      (i * TAU) / count,
      0,
    ]),
  )

export function buildBeacon(site: Site): void {
  const y = groundAt(...PEAK) + 0.15
  const siting = { zone: 'beacon', y }
  const tower = [
    finish('Masonry', pole([TERRACE_RADIUS + 1.5, TERRACE_RADIUS, 16], 12, sandstone, [0, -16, 0])),
    finish('Limestone', pole([3.8, 3.5, 1.6], 8, marble), pole([3.1, 2.3, HEIGHT], 8, marble)),
    [7, 14].map((height) => pole([3.1 - height * 0.03, 3.1 - height * 0.03, 0.6], 8, gold, [0, height, 0])),
    pole([2.3, 6.8, BOWL], 8, iron, [0, HEIGHT, 0]),
    times(8, (i) => box([0.5, 1.5, 0.3], gold, polar((i * TAU) / 8, 6.5, HEIGHT + BOWL), [0.3, (i * TAU) / 8, 0])),
  ]
  site.build('Beacon', tower, SPOT, siting)
  const banners = times(6, (i) => move(banner(i % 2 ? white : SHELL_PINK), [0, 0, 0], (i * TAU) / 6 + 0.4))
  site.build('Banners-nocol', banners, SPOT, siting)

  const studio = site.zone('beacon')
  const at: Vec3 = [SPOT[0], y + HEIGHT + BOWL, SPOT[1]]
  studio.glow('Fire', [spike(3.6, 19, 7, '#fff'), flames(7, 2.6, 11)], '#ff7a1a', { at, scale: FIRE_SCALE })
  const tongues = studio.glow('Tongues', flames(9, 4.6, 11), '#ffc94a', { at })
  studio.animate('Blaze', 4, 41, [
    [tongues, 'rotation', (t) => [0, Math.sin(t * Math.PI), 0, Math.cos(t * Math.PI)]],
    [tongues, 'scale', (t) => [1, 1 + 0.18 * Math.sin(5 * t * TAU) + 0.1 * Math.sin(8 * t * TAU), 1]],
  ])
  // The zone's light is measured here, so it is as far from the tower as the terrace allows.
  const [x, z] = offset(SPOT, polar(towards(SPOT, PEAK), TERRACE_RADIUS - 1))
  studio.add('Beacon-spawn', null, { at: [x, y, z], turn: towards(SPOT, PEAK) })
}
