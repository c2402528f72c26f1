// Half-timbered houses. Their fronts face +Z, and their footings reach under the ground.
import { door, type Prop } from './buildings.ts'
import { ivy } from './plants.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  gable,
  lump,
  move,
  panel,
  type Shapes,
  spike,
  TAU,
  times,
  tube,
} from './shapes.ts'
import { finish } from './surfaces/finish.ts'

const { wood, beam: timber, sandstone, white } = COLOURS
const STOREY = 2.8

export interface HouseStyle {
  width: number
  depth: number
  storeys: number
  wall: string
  roof: string
  trim: string
  isThatched?: boolean
}

const casement = (shutter: string): Shapes => [
  panel(0.9, 1.1, '#4a7296', [0, 0, 0.04]),
  panel(0.06, 1.1, white, [0, 0, 0.06]),
  [0.36, 0.72].map((y) => panel(0.9, 0.05, white, [0, y, 0.055])),
  finish('Timber', box([1.2, 0.14, 0.24], timber, [0, 1.1, 0]), box([1.1, 0.2, 0.44], wood, [0, -0.2, 0.05])),
  finish(
    'Planks',
    bothSides((side) => box([0.4, 1.08, 0.16], shutter, [side * 0.65, 0.01, 0])),
  ),
  lump([0.55, 0.16, 0.16], '#5f9f42', [0, 0.02, 0.17]),
  times(4, (i) => spike(0.09, 0.08, 4, i % 2 ? '#f0657a' : '#ffd35c', [0.24 * i - 0.36, 0.11, 0.23], [0.7, 0, i])),
]

/** The windows and the frame of one wall, which faces +Z. `windows` are places along it. */
function facade(length: number, windows: number[], { storeys, trim }: HouseStyle): Shapes {
  return times(storeys, (floor) => {
    const y = floor * STOREY
    const braces = bothSides((side) =>
      beam([(side * length) / 2, y + 2.2, -0.02], [side * (length / 2 - 0.8), y + 3.05, -0.02], 0.15, timber),
    )
    const studs = floor > 0 ? bothSides((side) => box([0.16, STOREY, 0.1], timber, [side * 1.1, y + 0.3, 0])) : []
    return [windows.map((x) => move(casement(trim), [x, y + 1.35, 0])), finish('Timber', braces, studs)]
  })
}

/** The timbers and the loft window of a gable that faces +Z. */
function gableEnd(width: number, rise: number): Shapes {
  const timbers = [
    box([width * 0.5, 0.16, 0.12], timber, [0, rise * 0.48, 0]),
    box([0.16, rise * 0.5, 0.1], timber, [0, rise * 0.5, 0]),
    bothSides((side) => [
      beam([side * width * 0.3, 0, -0.03], [side * width * 0.12, rise * 0.5, -0.03], 0.15, timber),
      beam([side * (width / 2 + 0.55), -0.48, 0.58], [0, rise + 0.04, 0.58 + side * 0.005], 0.22, timber),
    ]),
    box([0.72, 0.72, 0.1], timber, [0, rise * 0.12, 0]),
  ]
  return [finish('Timber', timbers), panel(0.5, 0.5, '#4a7296', [0, rise * 0.12 + 0.11, 0.06])]
}

export function house(style: HouseStyle): Prop {
  const { width, depth, storeys, wall, roof, trim, isThatched } = style
  const eaves = 0.4 + STOREY * storeys
  const rise = width * 0.46
  const run = Math.hypot(rise, width / 2) + 0.7
  const slope = box([run, isThatched ? 0.42 : 0.16, depth + 1.1], roof, [run / 2, 0.03, 0])
  const slopes = bothSides((side) =>
    move(slope, [0, eaves + rise, 0], [0, side > 0 ? 0 : Math.PI, -Math.atan2(rise, width / 2)]),
  )
  const ridge = beam([0, 0, -depth / 2 - 0.6], [0, 0, depth / 2 + 0.6], isThatched ? 0.6 : 0.3, roof, 6)
  const walls = [box([width, eaves, depth], wall), gable([width, rise, depth], wall, [0, eaves, 0])]
  const footing = box([width + 0.24, 3, depth + 0.24], sandstone, [0, -2, 0])
  const step = box([2, 0.72, 1], sandstone, [0, -0.6, depth / 2 + 0.5])
  const chimney = [
    finish('Masonry', box([0.8, rise + 0.6, 0.8], sandstone), box([1, 0.2, 1], sandstone, [0, rise + 0.6, 0])),
    tube([0.22, 0.16, 0.45], 6, '#c8684a', [0, rise + 0.8, 0]),
  ]
  const frame = [
    times(storeys, (floor) => box([width + 0.16, 0.2, depth + 0.16], timber, [0, 3 + floor * STOREY, 0])),
    bothSides((side) => [
      bothSides((end) => box([0.26, eaves, 0.26], timber, [(side * width) / 2, 0, (end * depth) / 2])),
      beam([side * 0.9, 2, depth / 2], [side * 0.9, 2.52, depth / 2 + 0.75], 0.09, timber),
    ]),
  ]
  const end = [facade(width, [-width * 0.31, width * 0.31], style), move(gableEnd(width, rise), [0, eaves, 0])]
  const flank = [facade(depth, [0], style), move(ivy(1.5, eaves - 0.6, 34), [depth * 0.31, 0.4, 0.1])]
  const porch = box([2.1, 0.1, 1], roof, [0, 2.62, depth / 2 + 0.45], [0.3, 0, 0])
  return {
    solid: [box([width + 0.24, eaves + 2, depth + 0.24], wall, [0, -2, 0]), slopes, walls[1], step],
    seen: [
      finish('Masonry', footing, step),
      finish('Plaster', walls),
      finish('Timber', frame),
      finish(isThatched ? 'Thatch' : 'Tiles', slopes, porch, move(ridge, [0, eaves + rise + 0.14, 0])),
      bothSides((side) => [
        move(end, [0, 0, (side * depth) / 2], side > 0 ? 0 : Math.PI),
        move(flank, [(side * width) / 2, 0, 0], (side * TAU) / 4),
      ]),
      move(chimney, [width * 0.24, eaves + 0.4, -depth * 0.2]),
      move(door(trim), [0, 0.12, depth / 2 + 0.1]),
    ],
  }
}
