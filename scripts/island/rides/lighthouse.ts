// The lighthouse: a tower with a room behind a hinged door, and a gallery round the lantern.
import type { Vec3 } from '../../../src/format/space.ts'
import { barrel, bench, crate } from '../buildings.ts'
import { SITES } from '../plan.ts'
import { beam, bothSides, box, COLOURS, loft, lump, move, polar, pole, type Shapes, TAU, times } from '../shapes.ts'
import { offset, onGround, type Site } from '../site.ts'
import { railing } from './parts.ts'

const { stone, iron, red, white, wood, beam: timber, gold, plaster } = COLOURS

const SIDES = 12
/** The angle between two faces. The door is in the one that faces +Z. */
const FACE = TAU / SIDES
const TURN = 0.8
const STOREY = 4.6
const DOOR = { width: 1.5, height: 2.5 }
/** Heights above the ground. */
export const PLINTH = 0.2
export const GALLERY = 23.4
const GALLERY_RADIUS = 4.7
/** From the tower's axis to the middle of a side of the gallery. */
export const GALLERY_EDGE = GALLERY_RADIUS * Math.cos(FACE / 2)
/** The face where the railing is open for the lift, and the direction in which it looks. */
const LIFT_FACE = -2
export const LIFT_TURN = TURN + LIFT_FACE * FACE

export const radiusAt = (height: number): number => 4 - (0.3 * height) / STOREY
const drum = (size: Vec3, colour: string, y: number): Shapes => pole(size, SIDES, colour, [0, y, 0], [0, FACE / 2, 0])
/** The corners of the tower, from the door's right round to its left. */
const corners = (radius: number, y: number): Vec3[] => times(SIDES, (i) => polar((i + 0.5) * FACE, radius, y))

const upperTower = (): Shapes => [
  times(4, (i) => {
    const foot = (i + 1) * STOREY
    return drum([radiusAt(foot), radiusAt(foot + STOREY), STOREY], i % 2 ? white : red, foot)
  }),
  drum([2.6, GALLERY_RADIUS - 0.3, 1.2], white, GALLERY - 1.45),
  drum([GALLERY_RADIUS, GALLERY_RADIUS, 0.25], COLOURS.slate, GALLERY - 0.25),
  drum([2.5, 0, 2.2], red, GALLERY + 3.4),
]

function groundFloor(): Shapes {
  const front = radiusAt(0) * Math.cos(FACE / 2) - 0.25
  const lintel = PLINTH + DOOR.height
  return [
    drum([5, 4.6, 2 + PLINTH], stone, -2),
    loft([corners(radiusAt(0), 0), corners(radiusAt(STOREY), STOREY)], white),
    loft([corners(3.5, STOREY), corners(3.5, 0)], plaster),
    bothSides((side) => box([0.4, lintel, 0.9], stone, [side * (DOOR.width / 2 + 0.2), 0, front])),
    box([DOOR.width + 0.9, 0.35, 1], stone, [0, lintel, front]),
    box([2.1, STOREY - lintel, 0.5], white, [0, lintel, front - 0.1]),
  ]
}

const room = (): Shapes => [
  drum([3.5, 3.5, 0.02], wood, PLINTH),
  drum([1.5, 1.5, 0.04], '#a63d38', PLINTH),
  [-1.6, 0, 1.6].map((z) => box([6, 0.25, 0.25], timber, [0, STOREY - 0.25, z])),
  box([1.8, 0.08, 0.9], wood, [0, 1, -2.6]),
  bothSides((side) => box([0.1, 0.8, 0.7], timber, [side * 0.75, PLINTH, -2.6])),
  box([0.6, 0.07, 0.42], white, [-0.3, 1.08, -2.5], [0, 0.2, 0]),
  pole([0.13, 0.07, 0.2], 6, gold, [0.55, 1.08, -2.7]),
  box([1.3, 0.9, 0.05], '#7fc4cc', [0, 1.7, -3.34]),
  lump([0.48, 0.28, 0.04], COLOURS.moss, [0, 2.15, -3.3], 1),
  move(bench, polar(3 * FACE, 2.9, PLINTH), 3 * FACE),
  [-2.9, -3.7].map((face) => move(barrel, polar(face * FACE, 2.85, PLINTH))),
  move(crate, polar(-4.6 * FACE, 2.7, PLINTH), 0.7),
]

function gallery(): Shapes {
  const rim = times(SIDES, (i) => polar((LIFT_FACE + i + 0.5) * FACE, GALLERY_RADIUS - 0.1, GALLERY))
  const telescope = [pole([0.14, 0.05, 1.3], 6, iron), beam([0, 1.3, -0.35], [0, 1.45, 0.5], 0.13, gold, 6)]
  return [
    railing(rim, iron),
    drum([1.9, 1.9, 1], white, GALLERY),
    times(6, (i) => box([0.14, 2.4, 0.14], iron, polar((i * TAU) / 6, 1.75, GALLERY + 1))),
    move(telescope, polar(FACE, 4.1, GALLERY), FACE),
  ]
}

/** Its origin is at the hinge. */
const leaf = (): Shapes => [
  times(5, (i) => box([0.29, DOOR.height - 0.06, 0.1], '#3f5f7f', [0.3 * i + 0.15, 0.04, 0])),
  [0.45, 1.95].map((y) => box([1.2, 0.12, 0.14], iron, [0.6, y, 0])),
  bothSides((side) => lump([0.06, 0.06, 0.06], gold, [1.3, 1.15, side * 0.1])),
]

export function buildLighthouse(site: Site): void {
  const spot = SITES.lighthouse
  const cliffs = site.zone('cliffs')
  const windows = times(4, (i) => {
    const y = 6.2 + i * STOREY - (i === 3 ? 0.4 : 0)
    return box([0.7, 1.2, 0.5], '#38506b', [0, y, radiusAt(y) - 0.3])
  })
  const closeUp = [groundFloor(), room(), upperTower(), windows, gallery()]
  site.build('Lighthouse-CL', closeUp, spot, { clear: 10, turn: TURN })
  site.build('Lighthouse-BL', [drum([4, radiusAt(STOREY), STOREY], white, 0), upperTower()], spot, { turn: TURN })
  const frame = cliffs.add('Lighthouse fittings', null, { at: onGround(spot), turn: TURN })
  cliffs.glow('Lantern', pole([1.65, 1.65, 2.4], 6, '#fff', [0, GALLERY + 1, 0]), '#ffd98a', { parent: frame })
  cliffs.put('Lantern glass-colonly', pole([1.65, 1.65, 2.4], 6, '#fff', [0, GALLERY + 1, 0]), { parent: frame })
  cliffs.glow('Desk lamp', lump([0.13, 0.17, 0.13], '#fff', [0.55, 1.42, -2.7], 0, 0), '#ffd98a', { parent: frame })
  cliffs.put('Door-keep', leaf(), { at: [-DOOR.width / 2, PLINTH, 3.75], parent: frame, extras: { door: DOOR.width } })
  site.place('cottage', offset(spot, [-12, 0, 7]), { turn: 1.6, clear: 7 })
  site.place('bench', offset(spot, [8, 0, -3]), { turn: 0.6 })
  site.place('fisher', offset(spot, [7, 0, 3]), {
    turn: 0.8,
    extras: {
      villager: 'Keeper',
      says: 'Take the lift to the gallery, and you can see the whole island.\nWell, a picture of most of it. Walk there and it turns real.',
    },
  })
}
