// An open lift on the outside of the lighthouse. It is entered from the meadow, and left towards the tower.
import type { Vec3 } from '../../../src/format/space.ts'
import { SITES } from '../plan.ts'
import { beam, bothSides, box, COLOURS, polar, pole, type Shapes, TAU, times } from '../shapes.ts'
import { offset, onGround, type Site } from '../site.ts'
import { GALLERY, GALLERY_EDGE, LIFT_TURN, PLINTH, radiusAt } from './lighthouse.ts'
import { addGate, addSign, addVehicle, railing } from './parts.ts'

const { wood, iron, red, gold, white, stone } = COLOURS
/** Half the side of the car. Its +Z faces away from the tower. */
const HALF = 1.3
const GATE_WIDTH = 1.5
const FROM_AXIS = GALLERY_EDGE + HALF + 0.05
const MAST = HALF + 0.22
const TOP = GALLERY + 4.2

/** From a gate post round the side of the car to the other gate's. */
const sideOfCar = (side: number): Vec3[] => [
  [(side * GATE_WIDTH) / 2, 0, HALF - 0.05],
  [side * (HALF - 0.05), 0, HALF - 0.05],
  [side * (HALF - 0.05), 0, 0.05 - HALF],
  [(side * GATE_WIDTH) / 2, 0, 0.05 - HALF],
]

const car = (): Shapes => [
  times(6, (i) => box([HALF / 3, 0.1, 2 * HALF], i % 2 ? wood : '#b98b58', [((i - 2.5) * HALF) / 3, -0.1, 0])),
  box([2 * HALF, 0.12, 2 * HALF], iron, [0, -0.22, 0]),
  bothSides((side) => [
    railing(sideOfCar(side), iron, gold),
    box([0.05, 0.55, 2 * HALF - 0.2], red, [side * (HALF - 0.05), 0, 0]),
  ]),
]

const canopy = (): Shapes => [
  bothSides((side) => box([0.12, 3.3, 0.2], iron, [side * (HALF + 0.04), -0.2, 0])),
  box([2 * HALF + 0.2, 0.14, 0.2], iron, [0, 3, 0]),
  pole([1.8, 0.1, 0.7], 4, red, [0, 3.1, 0], [0, TAU / 8, 0]),
]

/** Two masts, which are tied to the tower, and the wheel between their heads. */
const masts = (): Shapes => [
  box([2 * HALF + 1, 1, 2 * HALF + 0.6], stone, [0, -0.96, 0]),
  bothSides((side) => [
    box([0.2, TOP, 0.3], iron, [side * MAST, 0, 0]),
    times(4, (i) => {
      const y = 5 + i * 4.6
      const wall = radiusAt(y) - FROM_AXIS - 0.5
      const elbow: Vec3 = [side * MAST, y, -HALF - 0.2]
      const ends: Vec3[] = [
        [side * MAST, y, 0],
        [side * MAST, y + 2.2, 0],
        [side * 0.9, y, wall],
      ]
      return ends.map((end) => beam(elbow, end, 0.1, iron))
    }),
  ]),
  box([2 * MAST + 0.5, 0.25, 0.4], iron, [0, TOP, 0]),
  pole([0.6, 0.6, 0.5], 10, gold, [0, TOP + 0.55, -0.25], [TAU / 4, 0, 0]),
]

const picture: Shapes = [
  box([0.5, 0.3, 0.03], red, [0, 0.05, 0]),
  box([0.1, 0.45, 0.03], white, [0, 0.42, 0]),
  bothSides((side) => box([0.1, 0.36, 0.03], white, [side * 0.24, 0.68, 0], [0, 0, (side * TAU) / 8])),
]

export function buildLift(site: Site): void {
  const cliffs = site.zone('cliffs')
  const spot = offset(SITES.lighthouse, polar(LIFT_TURN, FROM_AXIS))
  const [x, z] = spot
  const [, ground] = onGround(SITES.lighthouse)
  const lift = addVehicle(cliffs, car(), {
    ride: 'Lift',
    route: [PLINTH + 0.06, GALLERY].map((height) => [x, ground + height, z, LIFT_TURN]),
    seconds: 9,
    floor: [HALF, HALF],
    departures: ['Going up.', 'Going down.'],
    arrivals: ['The foot of the lighthouse.', 'The gallery. Step out, and in again to go down.'],
  })
  cliffs.put('Canopy-nocol', canopy(), { parent: lift })
  const gate = { gate: 'Lift', width: GATE_WIDTH, colour: gold }
  addGate(cliffs, { ...gate, stops: [0] }, { at: [0, 0, HALF - 0.15], parent: lift })
  addGate(cliffs, { ...gate, stops: [1] }, { at: [0, 0, 0.15 - HALF], parent: lift })

  const shaft = cliffs.put('Lift masts', masts(), { at: [x, ground, z], turn: LIFT_TURN })
  const edge = -HALF - 0.15
  const fence = bothSides((side) =>
    railing(
      [GATE_WIDTH / 2, 1.19].map((out) => [side * out, GALLERY, edge]),
      iron,
    ),
  )
  cliffs.put('Gallery fence', fence, { parent: shaft })
  addGate(cliffs, { ...gate, stops: [1] }, { at: [0, GALLERY, edge - 0.1], parent: shaft })
  const sign = offset(SITES.lighthouse, polar(LIFT_TURN - 0.32, FROM_AXIS + 2.4))
  addSign(site, sign, LIFT_TURN + 0.7, picture, 'Lift to the gallery: step in, and it goes up.')
}
