// A balloon that flies a round from a platform on the summit.
import type { RideWaypoint } from '../../../src/apps/demo/rides/properties.ts'
import type { Vec3 } from '../../../src/format/space.ts'
import { groundAt } from '../land.ts'
import { PEAK } from '../plan.ts'
import { beam, bothSides, box, COLOURS, loft, lump, polar, pole, type Shapes, spike, TAU, times } from '../shapes.ts'
import { offset, type Site } from '../site.ts'
import { addGate, addSign, addVehicle, RAIL_HEIGHT } from './parts.ts'

const { wood, beam: timber, iron, red, gold, white, straw } = COLOURS
const PAD = offset(PEAK, [8.5, 0, -4.5])
const PAD_LEVEL = groundAt(...PEAK) + 0.3
/** Half the side of the basket. Its gate is in +Z. */
const HALF = 1.35
const GATE_WIDTH = 1.4
const MOUTH = 5.2
const GORES = 16
/** The envelope's radius, and its height above the mouth. */
const PROFILE = [
  [1.1, 0],
  [2.1, 1.5],
  [4.3, 4.2],
  [5.7, 6.6],
  [6.1, 8.2],
  [5.8, 10.2],
  [4.6, 12.2],
  [2.6, 13.6],
  [0, 14.1],
]

/**
 * It turns once as it goes, and a passenger's view with it: from the east, by the south, to the whole length of the
 * island, and to the mountain again. It stays far inland, so that a jump ends on dry ground.
 */
function route(): RideWaypoint[] {
  const [x, z] = PAD
  const floor = PAD_LEVEL + 0.14
  const way: RideWaypoint[] = [
    [x, floor, z, 0],
    [x + 0.5, floor + 9, z, 0.01],
    [135, 165, -172, 0.12],
    [200, 197, -170, 0.3],
    [262, 220, -125, 0.42],
    [268, 226, -55, 0.48],
    [205, 213, -30, 0.53],
    [140, 186, -85, 0.68],
    [113, 158, -148, 0.9],
    [x + 0.5, floor + 9, z + 0.5, 0.99],
    [x, floor, z, 1],
  ]
  return way.map(([east, up, south, turns]) => [east, up, south, -TAU / 4 - TAU * turns])
}

function basket(): Shapes {
  const weave = (width: number, depth: number, x: number, z: number): Shapes => [
    times(5, (row) => box([width, 0.19, depth], row % 2 ? straw : '#c79a4e', [x, row * 0.19, z])),
    box([width + 0.08, RAIL_HEIGHT - 0.93, depth + 0.08], timber, [x, 0.95, z]),
  ]
  const jamb = HALF - GATE_WIDTH / 2
  return [
    box([2 * HALF, 0.13, 2 * HALF], wood, [0, -0.13, 0]),
    weave(2 * HALF, 0.12, 0, -HALF),
    bothSides((side) => [weave(0.12, 2 * HALF, side * HALF, 0), weave(jamb, 0.12, side * (HALF - jamb / 2), HALF)]),
  ]
}

const rigging = (): Shapes => [
  bothSides((side) =>
    bothSides((end) => [
      beam([side * HALF, 1, end * HALF], [side * 0.78, MOUTH, end * 0.78], 0.04, '#dcc596'),
      beam([side * 1.02, 3.4, end * 1.02], [0, 3.7, 0], 0.04, iron),
      lump([0.17, 0.25, 0.2], '#d9c9a0', [side * (HALF + 0.22), 0.5, end * 0.7], 1, 0.15),
    ]),
  ),
  pole([0.2, 0.3, 0.4], 8, iron, [0, 3.6, 0]),
]

function envelope(): Shapes {
  const panel = (gore: number, row: number): Vec3[][] =>
    [PROFILE[row], PROFILE[row + 1]].map(([radius, height]) =>
      [gore, gore + 1].map((k) => polar((k * TAU) / GORES, radius, MOUTH + height)),
    )
  const colourOf = (gore: number, row: number): string => {
    if (row === 0) return '#2f5d7a'
    if (row === 3) return gore % 2 ? gold : '#3f9fbc'
    return gore % 2 ? red : white
  }
  return [
    times(GORES, (gore) => times(PROFILE.length - 1, (row) => loft(panel(gore, row), colourOf(gore, row)))),
    pole([1.1, 1.1, 0.05], GORES, '#5a2a22', [0, MOUTH, 0]),
  ]
}

const platform = (): Shapes => [
  pole([3.1, 3.1, 0.25], 12, '#b98a58', [0, -0.25, 0]),
  pole([2.4, 2.4, 0.01], 12, white),
  pole([2.15, 2.15, 0.02], 12, wood),
  times(6, (i) => [
    pole([0.16, 0.16, 7], 6, timber, polar((i * TAU) / 6, 2.7, -7.2)),
    beam(polar((i * TAU) / 6, 2.7, -0.4), polar(((i + 1) * TAU) / 6, 2.7, -2.8), 0.12, timber),
  ]),
  box([3, 0.7, 2.2], wood, [-3.9, -0.8, 0]),
]

const picture: Shapes = [
  lump([0.3, 0.32, 0.03], red, [0, 0.64, 0], 1, 0),
  lump([0.11, 0.32, 0.045], white, [0, 0.64, 0], 1, 0),
  bothSides((side) => beam([side * 0.07, 0.18, 0], [side * 0.17, 0.42, 0], 0.02, white)),
  box([0.2, 0.15, 0.04], straw, [0, 0.04, 0]),
]

export function buildBalloon(site: Site): void {
  const mountain = site.zone('mountain')
  site.build('Balloon platform', platform(), PAD, { y: PAD_LEVEL, clear: 5 })
  const balloon = addVehicle(mountain, basket(), {
    ride: 'Balloon',
    route: route(),
    seconds: 60,
    floor: [HALF, HALF],
    departures: ['Up and away! Look around: it lands here again in a minute.'],
    arrivals: ['Back on the summit. Step out, and in again for another round.'],
  })
  // Solid, so that the camera stays out of it.
  mountain.put('Envelope', envelope(), { parent: balloon })
  mountain.put('Ropes-nocol', rigging(), { parent: balloon })
  mountain.glow('Burner', spike(0.22, 1, 5, '#fff', [0, 4, 0]), '#ff9426', { parent: balloon })
  const gate = { gate: 'Balloon', stops: [0], width: GATE_WIDTH, colour: red }
  addGate(mountain, gate, { at: [0, 0, HALF - 0.12], parent: balloon })
  addSign(site, offset(PEAK, [2.6, 0, 1.4]), -0.9, picture, 'Balloon over the island: step into the basket.')
}
