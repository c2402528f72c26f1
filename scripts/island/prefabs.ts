// The files of zones/prefabs, by name.
import { BufferAttribute } from 'three'
import { barrel, bench, boat, crate, type Prop, stall } from './buildings.ts'
import { crab, type Outfit, sheep, villager } from './figures.ts'
import { house } from './houses.ts'
import { TREES, UNDERGROWTH } from './plants.ts'
import { brokenWall, cart, column, fallenDrum, nets, planter, urn, wall, washing } from './props.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  join,
  loft,
  lump,
  polar,
  pole,
  type Shapes,
  spike,
  TAU,
  times,
} from './shapes.ts'
import { createStudio, type Studio } from './studio.ts'
import { finish } from './surfaces/finish.ts'

const { wood, beam: timber, stone, iron, plaster, red } = COLOURS

const PROPS: Record<string, Prop> = {
  barrel: { seen: barrel, solid: pole([0.43, 0.43, 1], 6, wood) },
  crate: { seen: crate, solid: box([0.92, 0.9, 0.92], wood) },
  cottage: house({ width: 6.4, depth: 7, storeys: 1, wall: plaster, roof: '#e2644a', trim: '#4a92b0' }),
  townhouse: house({ width: 6.6, depth: 6.6, storeys: 2, wall: '#f8dfa8', roof: '#5f88b0', trim: '#c85a42' }),
  croft: house({ width: 7, depth: 8, storeys: 1, wall: '#f6d4c0', roof: '#e8bc62', trim: '#58996a', isThatched: true }),
  'fruit-stall': stall(red, ['#e2432f', '#f2b53c', '#8cc258']),
  'fish-stall': stall('#3f7f9c', ['#a9c4d2', '#f08a54', '#7f9fb5']),
  cart,
  planter,
  nets: nets(),
  washing,
  wall,
  column: column(6),
  'broken-column': column(3.5),
  'column-stump': column(1.4),
  'fallen-drum': fallenDrum,
  'broken-wall': brokenWall(),
  urn,
}

/** Light enough to be their own colliders. */
const SOLID: Record<string, Shapes> = {
  bench,
  stump: [pole([0.55, 0.4, 0.8], 6, COLOURS.bark, [0, -0.3, 0]), spike(0.34, 0.03, 6, '#e0bc84', [0, 0.5, 0])],
  driftwood: [
    beam([-1.2, 0.05, 0], [1.2, 0.12, 0], 0.2, '#cdbba0', 5),
    beam([0.1, 0.1, 0], [0.9, 0.4, 0.6], 0.1, '#cdbba0', 3),
  ],
  'fallen-tree': [
    beam([-2.6, 0.2, 0], [2.6, 0.25, 0], 0.55, COLOURS.bark, 6),
    lump([1.1, 0.2, 0.36], COLOURS.moss, [0.6, 0.52, 0]),
  ],
  sailboat: boat('#3f7f9c', true),
  rowboat: boat(red, false),
  rock: [lump([1.2, 0.85, 1], stone, [0, 0.25, 0], 0, 0.45), lump([0.55, 0.4, 0.5], COLOURS.slate, [1.1, 0.05, 0.5])],
  crag: [lump([1, 1.35, 1], '#9b958e', [0, 0.35, 0], 1, 0.4), lump([0.7, 0.8, 0.7], '#8a8787', [0.8, 0, 0.3], 0, 0.4)],
  haystack: [
    finish(
      'Thatch',
      pole([1.25, 1.35, 1.5], 8, COLOURS.straw, [0, -0.4, 0]),
      pole([1.5, 0.15, 1.4], 8, '#f5d378', [0, 1.1, 0]),
    ),
    pole([0.05, 0.05, 3], 4, timber),
  ],
  logs: times(6, (i) => {
    const [x, y] = i < 3 ? [i - 1, 0] : i < 5 ? [i - 3.5, 1] : [0, 2]
    return [
      beam([x * 0.6, 0.25 + y * 0.5, -1.6], [x * 0.6, 0.25 + y * 0.5, 1.6], 0.44, COLOURS.bark, 7),
      beam([x * 0.6, 0.25 + y * 0.5, -1.62], [x * 0.6, 0.25 + y * 0.5, 1.62], 0.34, '#e0bc84', 7),
    ]
  }),
}

export const VILLAGERS: Record<string, Outfit> = {
  fisher: { coat: '#e8b53c', skin: '#c98f66', hair: '#dcdcdc', hat: '#3f5f7f' },
  farmer: { coat: '#5f9558', skin: '#f0c29c', hair: '#a6552c', hat: COLOURS.straw },
  cook: { coat: '#a9568f', skin: '#8f5f40', hair: '#2b2226' },
}

/** In the order of the demo's cast. */
export const WALKERS: Outfit[] = [
  { coat: '#3f7f9c', skin: '#d9a273', hair: '#3a2a22', hat: COLOURS.beam, pack: true },
  { coat: '#b8683a', skin: '#f0c29c', hair: '#e0b860', hat: COLOURS.straw },
  { coat: '#f1e6d0', skin: '#a8734c', hair: '#2b2226', pack: true },
  { coat: '#2f4468', skin: '#e6b08a', hair: '#e8e8e8', hat: COLOURS.white },
]

function flame(studio: Studio, size: number, y: number): void {
  const tongues = times(3, (i) =>
    spike(0.4 * size, size * (1 + 0.3 * i), 4, '#fff', polar(i * 2.1, 0.16 * size), [0, i, 0]),
  )
  const fire = studio.glow('Flame', tongues, '#ff9426', { at: [0, y, 0] })
  studio.animate('Flicker', 0.9, 10, [
    [fire, 'scale', (t) => [1, 1 + 0.2 * Math.sin(2 * t * TAU) + 0.1 * Math.sin(3 * t * TAU), 1]],
  ])
}

const MADE: Record<string, (studio: Studio) => void> = {
  crab,
  sheep,
  cargo(studio) {
    studio.add('crate-prefab', null)
    studio.add('crate-prefab.001', null, { at: [1, 0, 0.15], turn: 0.2 })
    studio.add('crate-prefab.002', null, { at: [0.45, 0.9, 0.05], turn: 0.6, scale: 0.85 })
    studio.add('barrel-prefab', null, { at: [-0.3, 0, 1.05] })
  },
  lamp(studio) {
    studio.put('Post', [
      pole([0.2, 0.1, 0.9], 6, iron, [0, -0.3, 0]),
      pole([0.07, 0.05, 2.9], 6, iron),
      pole([0.34, 0, 0.28], 4, iron, [0, 3.3, 0]),
    ])
    studio.glow('Glass', pole([0.15, 0.24, 0.42], 4, '#fff', [0, 2.88, 0]), '#ffd98a')
  },
  torch(studio) {
    studio.put('Stake', [
      pole([0.06, 0.05, 1.9], 5, timber, [0, -0.3, 0]),
      pole([0.06, 0.17, 0.22], 6, iron, [0, 1.55, 0]),
    ])
    flame(studio, 0.28, 1.75)
    studio.light('Light', [0, 2.2, 0], '#ffa653', 26)
  },
  pot(studio) {
    studio.put('Hearth', [
      times(9, (i) => lump([0.24, 0.18, 0.24], COLOURS.slate, polar((i * TAU) / 9, 0.72, 0.06))),
      times(3, (i) => beam(polar((i * TAU) / 3, 1.05, -0.1), polar((i * TAU) / 3, -0.1, 2.1), 0.07, timber)),
      pole([0.26, 0.48, 0.22], 9, iron, [0, 0.5, 0]),
      pole([0.48, 0.42, 0.3], 9, iron, [0, 0.72, 0]),
      pole([0.37, 0.37, 0.02], 9, '#dba148', [0, 1.01, 0]),
      beam([0, 1, 0], [0, 1.9, 0], 0.02, iron),
    ])
    flame(studio, 0.42, 0.02)
    const puffs = times(4, (i) =>
      lump([0.12 + 0.05 * i, 0.1 + 0.04 * i, 0.12 + 0.05 * i], '#fff', polar(i * 2, 0.16, 0.25 + i * 0.42)),
    )
    studio.spin(studio.put('Steam-nocol', puffs, { at: [0, 1, 0] }), 3, [0, 1, 0])
  },
  shell(studio) {
    const fan = [0.02, 0.2, 0.36].map((out, row) =>
      times(9, (i): [number, number, number] => [
        Math.sin((i - 4) * 0.3) * out,
        Math.cos((i - 4) * 0.3) * out,
        (row === 1 ? 0.07 : 0) + (i % 2) * 0.03,
      ]),
    )
    studio.spin(
      studio.glow('Shell', loft(fan, '#fff', true), '#ff8fa8', { at: [0, 0.55, 0], scale: 1.3 }),
      3,
      [0, 1, 0],
    )
  },
  mushroom(studio) {
    const spots = times(5, (i) => lump([0.05, 0.03, 0.05], '#fff', polar(i * 1.3, 0.2, 0.48)))
    studio.put('Mushroom-nocol', [
      pole([0.11, 0.07, 0.45], 6, plaster, [0, -0.08, 0]),
      pole([0.36, 0.1, 0.2], 8, '#e2432f', [0, 0.35, 0]),
      spots,
    ])
  },
  signpost(studio) {
    studio.put('Sign', [
      box([0.14, 2.6, 0.14], timber, [0, -0.3, 0]),
      bothSides((side) =>
        box([1, 0.24, 0.06], wood, [side * 0.3, 1.72 + side * 0.17, 0.08], [0, side * 0.4, side * 0.05]),
      ),
    ])
  },
}

/** Gives each vertex its height above the roots as its V, which it keeps when the bake merges the plant. */
function withHeights(shapes: Shapes): Shapes {
  const plant = join(shapes)
  const { position } = plant.attributes
  const uvs = Float32Array.from({ length: position.count * 2 }, (_, i) => (i % 2 ? position.getY(i >> 1) : 0))
  return plant.setAttribute('uv', new BufferAttribute(uvs, 2))
}

export function makePrefabs(): Map<string, Studio> {
  const prefabs = new Map<string, Studio>()
  const studioFor = (name: string): Studio => prefabs.set(name, createStudio()).get(name) as Studio
  for (const [name, shapes] of Object.entries(SOLID)) studioFor(name).put(name, shapes)
  for (const [name, { seen, solid }] of Object.entries(PROPS)) {
    const studio = studioFor(name)
    studio.put(`${name}-nocol`, seen)
    studio.put(`${name}-colonly`, solid)
  }
  // The demo's wind finds plants by these materials' names, and bends them by their UVs.
  for (const [name, shapes] of Object.entries(UNDERGROWTH))
    studioFor(name).put(`${name}-nocol`, withHeights(shapes), { paint: 'Foliage' })
  for (const [name, make] of Object.entries(MADE)) make(studioFor(name))
  for (const [name, outfit] of Object.entries(VILLAGERS)) prefabs.set(name, villager(outfit))
  for (const [name, { trunk, crown, far }] of Object.entries(TREES)) {
    const near = studioFor(name)
    near.put('Trunk', trunk)
    near.put('Crown-nocol', withHeights(crown), { paint: 'Leaves' })
    studioFor(`far/${name}`).put(name, far)
  }
  return prefabs
}
