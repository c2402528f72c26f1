// The inn's room, which lies far under the harbour, and its lightmap.
import type { Vec3 } from '../../../src/format/space.ts'
import { type Lamp, traceLightmap } from '../../art/lightmap.ts'
import { hash } from '../../art/nature.ts'
import { barrel, bench, crate, door, type Prop } from '../buildings.ts'
import { beam, bothSides, box, COLOURS, join, move, panel, pole, type Shapes, spike, TAU, times } from '../shapes.ts'
import type { Site } from '../site.ts'
import { finish } from '../surfaces/finish.ts'
import { counter, hearth, helm, lantern, painting, rug, shelves, table } from './inn-furniture.ts'

const { wood, beam: timber, plaster } = COLOURS
const ROOM: Vec3 = [-95, -140, 150]
const [WIDTH, DEPTH, HEIGHT] = [12.7, 10.7, 4.4]
const WINDOW = { width: 1.5, sill: 1.3, height: 1.6, places: [-2.6, 2.6] }
const LANTERNS: Vec3[] = [
  [3.2, 3.3, -2],
  [-3.2, 3.3, 1.6],
  [3.2, 3.3, 2.6],
]
const FIRE: Vec3 = [-3.2, 0.6, -4.6]

const LAMPS: Lamp[] = [
  ...LANTERNS.map((at) => ({ at, colour: '#ffe2b8', candela: 13, radius: 0.18 })),
  { at: FIRE, colour: '#ff9a4a', candela: 16, radius: 0.25 },
  // The sun, and the sky in each of the windows that it shines through.
  { at: [-60, 36, 14], colour: '#fff0d0', candela: 26_000, radius: 0.6 },
  ...WINDOW.places.map((z): Lamp => ({ at: [-WIDTH / 2 + 0.7, 2.1, z], colour: '#cfe4ff', candela: 4, radius: 0.45 })),
]

const casement: Shapes = [
  bothSides((side) => box([0.12, WINDOW.height, 0.2], timber, [(side * WINDOW.width) / 2, 0, 0])),
  [-0.1, WINDOW.height].map((y) => box([WINDOW.width + 0.3, 0.1, 0.3], timber, [0, y, 0])),
  box([0.09, WINDOW.height, 0.06], timber),
  box([WINDOW.width, 0.09, 0.05], timber, [0, WINDOW.height * 0.55, 0]),
]

/** The inside of a wall that faces +Z, with holes for windows at some places along it. */
function wall(length: number, windows: number[], posts: number[]): Shapes {
  const edges = [-length / 2, ...windows.flatMap((x) => [x - WINDOW.width / 2, x + WINDOW.width / 2]), length / 2]
  const lintel = WINDOW.sill + WINDOW.height
  const bays = edges.slice(1).map((right, i) => {
    const [width, x] = [right - edges[i], (right + edges[i]) / 2]
    if (i % 2 === 0) return panel(width, HEIGHT - 1, plaster, [x, 1, 0])
    return [panel(width, WINDOW.sill - 1, plaster, [x, 1, 0]), panel(width, HEIGHT - lintel, plaster, [x, lintel, 0])]
  })
  const frame = [
    box([length, 0.1, 0.14], timber, [0, 0.98, 0]),
    posts.map((x) => box([0.3, HEIGHT, 0.24], timber, [x, 0, 0])),
    windows.map((x) => move(casement, [x, WINDOW.sill, 0])),
  ]
  return [finish('Plaster', bays), finish('Planks', panel(length, 1, wood)), finish('Timber', frame)]
}

function shell(): Prop {
  const joists = [-4.8, -1.6, 1.6, 4.8]
  const roof = joists.map((x) => [
    box([0.3, 0.32, DEPTH], timber, [x, HEIGHT - 0.32, 0]),
    bothSides((side) => beam([x, 3.2, (side * DEPTH) / 2], [x, 4.2, side * (DEPTH / 2 - 1)], 0.18, timber)),
  ])
  const boards = [
    panel(WIDTH, DEPTH, '#c2905c', [0, 0, DEPTH / 2], [-TAU / 4, 0, 0]),
    panel(WIDTH, DEPTH, '#b8875a', [0, HEIGHT, -DEPTH / 2], [TAU / 4, 0, 0]),
  ]
  return {
    solid: bothSides((side) => [
      box([WIDTH + 0.6, 0.3, DEPTH + 0.6], wood, [0, side < 0 ? -0.3 : HEIGHT, 0]),
      box([0.4, HEIGHT, DEPTH], wood, [side * (WIDTH / 2 + 0.1), 0, 0]),
      box([WIDTH, HEIGHT, 0.4], wood, [0, 0, side * (DEPTH / 2 + 0.1)]),
    ]),
    seen: [
      finish('Planks', boards),
      finish('Timber', roof),
      bothSides((side) => [
        move(wall(WIDTH, [], joists), [0, 0, (side * DEPTH) / 2], side > 0 ? Math.PI : 0),
        move(wall(DEPTH, side < 0 ? WINDOW.places : [], [0]), [(side * WIDTH) / 2, 0, 0], (-side * TAU) / 4),
      ]),
      move(door('#35916c'), [0, 0, DEPTH / 2 - 0.05], Math.PI),
      move(shelves, [3.2, 0, -DEPTH / 2]),
      move(helm, [-3.2, 2.9, 0.8 - DEPTH / 2]),
      move(painting, [0, 1.9, -DEPTH / 2]),
      move(painting, [WIDTH / 2, 1.9, 2.4], -TAU / 4),
      move(rug, [-1.2, 0, -1.6]),
      LANTERNS.map((at) => move(lantern, at)),
    ],
  }
}

function furniture(): Prop[] {
  const cask = { seen: barrel, solid: pole([0.43, 0.43, 1], 6, wood) }
  const seat = { seen: bench, solid: box([2, 0.52, 0.45], wood) }
  const pieces: [prop: Prop, x: number, z: number, turn: number][] = [
    [counter, 3.8, -2.8, 0],
    [hearth, -3.2, -DEPTH / 2, 0],
    [table, -4.2, 2.6, 1],
    [table, 4, 2.4, 4],
    [table, -4.6, -1, 2],
    [cask, 5.7, -4.7, 0],
    [cask, 4.8, -4.75, 1],
    [cask, -5.7, 4.7, 2],
    [{ seen: crate, solid: box([0.92, 0.9, 0.92], wood) }, 5.7, 4.6, 0.2],
    [seat, 0, -4.9, 0],
    [seat, 3.2, 4.95, 0],
  ]
  return pieces.map(([{ seen, solid }, x, z, turn]) => ({
    seen: move(seen, [x, 0, z], turn),
    solid: move(solid, [x, 0, z], turn),
  }))
}

const inWorld = ([x, y, z]: Vec3): Vec3 => [ROOM[0] + x, ROOM[1] + y, ROOM[2] + z]

/** What shines is left out of the tracing, since the lamps are inside or behind it. */
function glows(site: Site): void {
  const inn = site.zone('inn')
  const flames = times(4, (i) => spike(0.2, 0.5 + 0.4 * hash(i, 1), 4, '#fff', [FIRE[0] - 0.36 + 0.24 * i, 0.2, -4.8]))
  const panes = WINDOW.places.map((z) =>
    panel(WINDOW.width, WINDOW.height, '#fff', [-WIDTH / 2 - 0.05, WINDOW.sill, z], [0, TAU / 4, 0]),
  )
  inn.glow('Fire', flames, '#ff9426', { at: ROOM })
  inn.glow(
    'Lamps',
    LANTERNS.map((at) => move(pole([0.1, 0.16, 0.4], 6, '#fff', [0, -0.1, 0]), at)),
    '#ffd98a',
    { at: ROOM },
  )
  inn.glow('Panes', panes, '#d8ecff', { at: ROOM })
  // Weak copies of the lamps light whoever walks about, and bring out the normal maps.
  inn.light('Hearth', inWorld([FIRE[0], 0.9, -3.7]), '#ff9a4a', 3)
  for (const [i, [x, , z]] of LANTERNS.entries()) inn.light(`Lamp${i}`, inWorld([x * 0.7, 2.7, z]), '#ffe2b8', 7)
}

export async function buildInn(site: Site, lightmapPath: string): Promise<void> {
  const inn = site.zone('inn')
  const props = [shell(), ...furniture()]
  const room = join(props.map(({ seen }) => seen))
  const lightmap = traceLightmap(room, LAMPS, { texelsPerMetre: 14, width: 1024, white: 2 })
  await lightmap.jpeg({ quality: 92, chromaSubsampling: '4:4:4' }).toFile(lightmapPath)
  // world.json gives the lightmap to materials by name, and `Paint` is also the innkeeper's.
  inn.put('Room-nocol', room, { at: ROOM, paint: 'Furnishings' })
  inn.put(
    'Room-colonly',
    props.map(({ solid }) => solid),
    { at: ROOM },
  )
  glows(site)
  const says =
    'Come in, come in. It is bigger inside, everyone says so.\nThis room is really far under the harbour. The door does the rest.'
  site.place('cook', [ROOM[0] + 3.2, ROOM[2] - 3.9], {
    zone: 'inn',
    y: ROOM[1],
    extras: { villager: 'Innkeeper', says },
  })
  inn.add('inn-exit', null, { at: inWorld([0, 1.2, 4.9]), scale: [0.8, 1.2, 0.5] })
  inn.add('inn-entrance', null, { at: inWorld([0, 0, 1.4]) })
  inn.add('Room-trigger', null, { at: inWorld([0, HEIGHT / 2, 0]), scale: [13, HEIGHT, 11] })
}
