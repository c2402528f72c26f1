// A ferry with a bow at each end, which plies between the harbour's pier and a jetty on Wreck Beach.
import type { RideWaypoint } from '../../../src/apps/demo/rides/properties.ts'
import type { Vec3 } from '../../../src/format/space.ts'
import { hash } from '../../art/nature.ts'
import { bench } from '../buildings.ts'
import { JETTY, PIER, type Spot, SQUARE, spots } from '../plan.ts'
import { beam, bothSides, box, COLOURS, gable, loft, move, pole, type Shapes, TAU, times } from '../shapes.ts'
import type { Site } from '../site.ts'
import { addGate, addSign, addVehicle, railing } from './parts.ts'

const { wood, beam: timber, iron, red, white, gold } = COLOURS
const NAVY = '#2f5d7a'
const LEVEL = SQUARE.level
const HALF_LENGTH = 6.4
const HALF_BREADTH = 2.3
const GATE_WIDTH = 1.8

/** The deck's edge, from the gate round by the west, the south and the east. The ferry lies along X. */
const OUTLINE = spots(
  '-0.9,-2.3 -2.8,-2.3 -4.4,-1.8 -5.6,-1 -6.4,0 -5.6,1 -4.4,1.8 -2.8,2.3 -0.9,2.3 ' +
    '0.9,2.3 2.8,2.3 4.4,1.8 5.6,1 6.4,0 5.6,-1 4.4,-1.8 2.8,-2.3 0.9,-2.3',
)

const ring = (y: number, scale: number): Vec3[] => [...OUTLINE, OUTLINE[0]].map(([x, z]) => [x * scale, y, z * scale])

/** It keeps outside the wall at wading depth, which would sweep its passengers off. */
function route(): RideWaypoint[] {
  const berth = ({ x, to }: typeof PIER): Spot => [x, to + HALF_BREADTH + 0.1]
  const way = [berth(PIER), ...spots('-107,250 -122,259 -139,273 -160,279 -188,274 -208,265 -219,260.5'), berth(JETTY)]
  return way.map(([x, z], i) => {
    const [before, after] = [way[i - 1], way[i + 1]]
    return [x, LEVEL, z, before && after ? Math.atan2(after[1] - before[1], before[0] - after[0]) : 0]
  })
}

function hull(): Shapes {
  const strakes: [y: number, scale: number, colour: string][] = [
    [-LEVEL - 0.5, 0.72, red],
    [-LEVEL + 0.35, 0.86, white],
    [-LEVEL + 0.5, 0.88, NAVY],
    [-0.75, 0.96, white],
    [-0.2, 1, timber],
    [0, 1, timber],
  ]
  const edge = OUTLINE.filter(([, z]) => z >= 0)
  return [
    strakes.slice(1).map(([y, scale], i) => loft([ring(strakes[i][0], strakes[i][1]), ring(y, scale)], strakes[i][2])),
    times(8, (plank) =>
      loft(
        [plank + 1, plank].map((k) => edge.map(([x, z]): Vec3 => [x, 0, z * (k / 4 - 1)])),
        plank % 2 ? wood : '#b98b58',
      ),
    ),
    bothSides((side) =>
      [-2, 0, 2].map((x) => pole([0.15, 0.15, 0.1], 8, iron, [x, -0.48, side * 2.2], [(side * TAU) / 4, 0, 0])),
    ),
  ]
}

const lifebuoy: Shapes = times(8, (i) => {
  const at = (k: number): Vec3 => [0.28 * Math.sin((k * TAU) / 8), 0.28 * Math.cos((k * TAU) / 8), 0]
  return beam(at(i - 0.1), at(i + 1.1), 0.11, i % 2 ? red : white, 5)
})

const fittings = (): Shapes => [
  railing(
    OUTLINE.map(([x, z]) => [x * 0.99, 0, z * 0.97]),
    white,
    wood,
  ),
  box([1.7, 1.1, 1.7], white, [4.1, 0, 0]),
  box([1.56, 0.8, 1.56], '#38506b', [4.1, 1.1, 0]),
  bothSides((side) => bothSides((end) => box([0.14, 0.8, 0.14], white, [4.1 + side * 0.78, 1.1, end * 0.78]))),
  gable([2.2, 0.55, 2.1], red, [4.1, 1.9, 0]),
  pole([0.62, 0.55, 0.35], 10, iron, [-4.2, 0, 0]),
  pole([0.42, 0.4, 2.1], 10, gold, [-4.2, 0.35, 0]),
  pole([0.42, 0.46, 0.45], 10, iron, [-4.2, 2.45, 0]),
  bothSides((side) => move(bench, [side * 1.3, 0, 1.8])),
]

/** What the camera may pass through. */
function rigging(): Shapes {
  const line = (t: number, drop = 0): Vec3 => [8.3 * t - 4.2, 2.9 + 2.3 * t - 2 * t * (1 - t) - drop, 0]
  return [
    pole([0.07, 0.04, 3], 5, timber, [4.1, 2.3, 0]),
    times(12, (i) => [
      beam(line(i / 12), line((i + 1) / 12), 0.025, timber, 3),
      loft(
        [times(2, () => line((i + 0.5) / 12, 0.45)), [line((i + 0.15) / 12), line((i + 0.85) / 12)]],
        [red, gold, '#3f9fbc', white][i % 4],
        true,
      ),
    ]),
    bothSides((side) => bothSides((end) => move(lifebuoy, [end * 2.3, 0.62, side * 2.33]))),
    loft([ring(0.06 - LEVEL, 0.93), ring(0.06 - LEVEL, 0.78)], white),
  ]
}

function jetty(site: Site): void {
  const length = JETTY.to - JETTY.from
  const deck = [
    times(length * 2, (i) =>
      box([3.6 + 0.2 * hash(i, 1), 0.12, 0.5], i % 3 ? '#b59a76' : '#a58a68', [0, -0.1, i / 2 + 0.25]),
    ),
    bothSides((side) => [
      times(8, (i) => pole([0.17, 0.15, 6], 6, timber, [side * 1.75, -5, length - i * 3.5])),
      beam([side * 1.75, 0.85, length - 24.5], [side * 1.75, 0.85, length], 0.06, '#dcc596'),
      beam([side * 1.5, -0.25, 0], [side * 1.5, -0.25, length], 0.24, timber),
    ]),
  ]
  site.build('Jetty', deck, [JETTY.x, JETTY.from], { y: LEVEL })
  for (let z = JETTY.from - 4; z < JETTY.to; z += 4) site.clear([JETTY.x, z], 5)
  site.place('lamp', [JETTY.x + 2.8, JETTY.from])
}

/** The head of a pier: a gate under an arch, which is seen from the shore. */
function landing(site: Site, { x, to }: typeof PIER, zone: string, stop: number): void {
  const at: Vec3 = [x, LEVEL, to - 0.15]
  const studio = site.zone(zone)
  const fence = bothSides((side) =>
    railing(
      [GATE_WIDTH / 2, 1.75].map((out) => [side * out, 0, 0]),
      white,
    ),
  )
  const arch = [
    bothSides((side) => box([0.16, 3.6, 0.16], white, [side * 1.75, 0, -0.2])),
    box([4, 0.22, 0.24], NAVY, [0, 3.6, -0.2]),
    move(lifebuoy, [0, 3.72, -0.2], 0, 1.7),
  ]
  studio.put('Landing', fence, { at })
  studio.put('Landing arch-nocol', arch, { at })
  addGate(studio, { gate: 'Ferry', stops: [stop], width: GATE_WIDTH, colour: red }, { at: [x, LEVEL, to - 0.27] })
}

const picture: Shapes = [
  box([1.1, 0.07, 0.03], '#7fd6d2', [0, 0.06, 0]),
  box([0.75, 0.12, 0.03], white, [0, 0.15, 0]),
  box([0.98, 0.12, 0.03], white, [0, 0.27, 0]),
  box([0.3, 0.24, 0.03], red, [0.18, 0.41, 0]),
  box([0.13, 0.42, 0.03], gold, [-0.2, 0.41, 0]),
]

export function buildFerry(site: Site): void {
  const harbour = site.zone('harbour')
  const ferry = addVehicle(harbour, [hull(), fittings()], {
    ride: 'Ferry',
    route: route(),
    seconds: 26,
    floor: [HALF_LENGTH, HALF_BREADTH],
    departures: ['All aboard for Wreck Beach!', 'All aboard for the harbour!'],
    arrivals: ['The harbour. Step ashore.', 'Wreck Beach. Step ashore, and board again to sail back.'],
  })
  harbour.put('Rigging-nocol', rigging(), { parent: ferry })
  addGate(
    harbour,
    { gate: 'Ferry', stops: [0, 1], width: GATE_WIDTH, colour: red },
    { at: [0, 0, -2.1], parent: ferry },
  )
  jetty(site)
  landing(site, PIER, 'harbour', 0)
  landing(site, JETTY, 'beach', 1)
  addSign(
    site,
    [PIER.x + 2.9, PIER.from + 2.6],
    0,
    picture,
    'Ferry to Wreck Beach: walk aboard at the end of the pier.',
  )
  addSign(site, [JETTY.x - 2.9, JETTY.from], 0, picture, 'Ferry to the harbour: walk aboard at the end of the jetty.')
}
