// People and animals, with their clips. They face +Z.
import type { Node } from '@gltf-transform/core'
import { BufferAttribute, Euler, Quaternion } from 'three'
import type { Vec3 } from '../../src/format/space.ts'
import type { Track } from '../art/model.ts'
import {
  beam,
  bothSides,
  box,
  COLOURS,
  join,
  lump,
  pole,
  type Shape,
  type Shapes,
  spike,
  TAU,
  times,
} from './shapes.ts'
import { createStudio, type Studio } from './studio.ts'

export interface Outfit {
  coat: string
  skin: string
  hair: string
  hat?: string
  pack?: boolean
}

export const turned = (...angles: Vec3): number[] =>
  new Quaternion().setFromEuler(new Euler(...angles, 'YXZ')).toArray()

/** Parent, and place in the figure. */
const JOINTS = {
  Hips: [null, [0, 0.82, 0]],
  Chest: ['Hips', [0, 0.88, 0]],
  Head: ['Chest', [0, 1.36, 0]],
  ArmL: ['Chest', [0.27, 1.28, 0]],
  ArmR: ['Chest', [-0.27, 1.28, 0]],
  LegL: ['Hips', [0.11, 0.8, 0]],
  LegR: ['Hips', [-0.11, 0.8, 0]],
  ShinL: ['LegL', [0.11, 0.42, 0]],
  ShinR: ['LegR', [-0.11, 0.42, 0]],
} as const
type Joint = keyof typeof JOINTS
const NAMES = Object.keys(JOINTS) as Joint[]

function bound(joint: Joint, ...shapes: Shapes[]): Shape {
  const shape = join(shapes)
  const first = (value: number): Uint8Array =>
    Uint8Array.from({ length: shape.attributes.position.count * 4 }, (_, i) => (i % 4 ? 0 : value))
  shape.setAttribute('skinIndex', new BufferAttribute(first(NAMES.indexOf(joint)), 4))
  return shape.setAttribute('skinWeight', new BufferAttribute(first(255), 4, true))
}

function body({ skin, hair, hat, pack }: Outfit): Shapes {
  return [
    bound(
      'Head',
      lump([0.21, 0.22, 0.2], skin, [0, 1.55, 0], 1, 0),
      lump([0.225, 0.2, 0.21], hair, [0, 1.61, -0.045], 1, 0.1),
      spike(0.035, 0.07, 4, skin, [0, 1.52, 0.18], [TAU / 4, 0, 0]),
      bothSides((side) => box([0.04, 0.06, 0.03], '#2a2430', [side * 0.08, 1.53, 0.178])),
      hat ? [pole([0.36, 0.3, 0.04], 9, hat, [0, 1.7, 0]), pole([0.21, 0.16, 0.16], 9, hat, [0, 1.73, 0])] : [],
    ),
    bound(
      'Chest',
      pole([0.235, 0.225, 0.07], 8, COLOURS.beam, [0, 0.9, 0]),
      pole([0.19, 0.13, 0.1], 8, COLOURS.plaster, [0, 1.3, 0]),
      pack
        ? [
            box([0.34, 0.38, 0.2], '#8c6238', [0, 0.92, -0.27]),
            beam([-0.22, 1.35, -0.28], [0.22, 1.35, -0.28], 0.12, '#6f9a6a', 6),
          ]
        : [],
    ),
    bothSides((side) => [
      bound(side > 0 ? 'ArmL' : 'ArmR', lump([0.07, 0.08, 0.07], skin, [side * 0.33, 0.8, 0])),
      bound(side > 0 ? 'LegL' : 'LegR', pole([0.08, 0.1, 0.44], 6, '#45506b', [side * 0.11, 0.38, 0])),
      bound(
        side > 0 ? 'ShinL' : 'ShinR',
        pole([0.075, 0.09, 0.38], 6, COLOURS.beam, [side * 0.11, 0.04, 0]),
        box([0.15, 0.1, 0.27], COLOURS.beam, [side * 0.11, 0, 0.04]),
      ),
    ]),
  ]
}

const coat = (colour: string): Shapes => [
  bound('Chest', pole([0.21, 0.24, 0.44], 8, colour, [0, 0.88, 0])),
  bound('Hips', pole([0.28, 0.21, 0.26], 8, colour, [0, 0.66, 0])),
  bothSides((side) =>
    bound(side > 0 ? 'ArmL' : 'ArmR', beam([side * 0.26, 1.31, 0], [side * 0.33, 0.85, 0], 0.11, colour, 6)),
  ),
]

/** Each clip's length, and for a phase from 0 to 2 pi, how far the hips are lifted and each joint is turned. */
const CLIPS: Record<
  string,
  [seconds: number, pose: (phase: number) => Partial<Record<Joint, Vec3>> & { lift: number }]
> = {
  Idle: [
    4,
    (p) => ({
      lift: 0.008 * Math.sin(2 * p),
      Head: [0, 0.3 * Math.sin(p), 0],
      ArmL: [0.06 * Math.sin(2 * p), 0, 0],
      ArmR: [-0.06 * Math.sin(2 * p), 0, 0],
    }),
  ],
  Stroll: [0.9, (p) => stride(p, 0.45)],
  Walk: [0.7, (p) => stride(p, 0.65)],
  Run: [0.52, (p) => stride(p, 1.05)],
  Jump: [
    1,
    () => ({
      lift: 0,
      ArmL: [-0.4, 0, 1],
      ArmR: [0.4, 0, -1],
      LegL: [-0.9, 0, 0],
      ShinL: [1.1, 0, 0],
      LegR: [0.3, 0, 0],
      ShinR: [0.7, 0, 0],
    }),
  ],
}

function stride(phase: number, swing: number): ReturnType<(typeof CLIPS)[string][1]> {
  const [sin, cos] = [Math.sin(phase) * swing, Math.cos(phase) * swing]
  return {
    lift: 0.05 * swing * (Math.cos(2 * phase) - 0.6),
    Chest: [0.2 * swing * swing, -0.15 * sin, 0],
    ArmL: [-sin, 0, 0.1],
    ArmR: [sin, 0, -0.1],
    LegL: [sin - 0.1, 0, 0],
    LegR: [-sin - 0.1, 0, 0],
    ShinL: [Math.max(0, -cos) * 1.4, 0, 0],
    ShinR: [Math.max(0, cos) * 1.4, 0, 0],
  }
}

/** Adds the joints of one figure. `prefix` sets their names apart from those of the file's other figures. */
function addJoints(studio: Studio, root?: Node, prefix = ''): Map<Joint, Node> {
  const joints = new Map<Joint, Node>()
  for (const name of NAMES) {
    const [parent, place] = JOINTS[name]
    const at = place.map((value, i) => value - (parent ? JOINTS[parent][1][i] : 0)) as Vec3
    joints.set(name, studio.add(prefix + name, null, { at, parent: parent ? joints.get(parent) : root }))
  }
  return joints
}

function addClips(studio: Studio, joints: Map<Joint, Node>, clips: string[], prefix = ''): void {
  for (const name of clips) {
    const [seconds, pose] = CLIPS[name]
    studio.animate(prefix + name, seconds, 13, [
      [joints.get('Hips') as Node, 'translation', (share) => [0, JOINTS.Hips[1][1] + pose(share * TAU).lift, 0]],
      ...[...joints].map(
        ([joint, node]): Track => [node, 'rotation', (share) => turned(...(pose(share * TAU)[joint] ?? [0, 0, 0]))],
      ),
    ])
  }
}

/** The coat has a material of its own, so that an app can dye it. */
export function hero(outfit: Outfit): Studio {
  const studio = createStudio()
  const joints = addJoints(studio)
  const dyed = studio.add('Coat', studio.mesh(join(coat('#fff')), studio.material(outfit.coat).setName('Coat')))
  for (const node of [studio.put('Body', body(outfit)), dyed]) studio.skin(node, [...joints.values()])
  addClips(studio, joints, ['Idle', 'Walk', 'Run', 'Jump'])
  return studio
}

/** One who stands about, in one draw. */
export function villager(outfit: Outfit): Studio {
  const studio = createStudio()
  const joints = addJoints(studio)
  studio.skin(studio.put('Body', [body(outfit), coat(outfit.coat)]), [...joints.values()])
  addClips(studio, joints, ['Idle'])
  return studio
}

/** Several figures in one mesh, so that all take one draw. Each has its own joints, under `Walker0` and so on. */
export function walkers(outfits: Outfit[]): Studio {
  const studio = createStudio()
  const root = studio.add('Figures', null)
  const allJoints: Node[] = []
  const shapes = outfits.map((outfit, i) => {
    const name = `Walker${i}`
    const shape = join(body(outfit), coat(outfit.coat))
    const { skinIndex } = shape.attributes
    for (let v = 0; v < skinIndex.count; v++) skinIndex.setX(v, skinIndex.getX(v) + allJoints.length)
    const joints = addJoints(studio, studio.add(name, null, { parent: root }), name)
    addClips(studio, joints, ['Idle', 'Stroll'], `${name} `)
    allJoints.push(...joints.values())
    return shape
  })
  studio.skin(studio.put('Walkers', shapes), allJoints)
  return studio
}

export function crab(studio: Studio): void {
  const shell = '#e2553a'
  const root = studio.put('Shell', [
    lump([0.62, 0.28, 0.46], shell, [0, 0.42, 0], 1, 0.08),
    bothSides((side) => [
      beam([side * 0.16, 0.55, 0.3], [side * 0.2, 0.85, 0.36], 0.05, shell),
      lump([0.09, 0.09, 0.09], '#fff', [side * 0.2, 0.88, 0.36]),
      lump([0.045, 0.05, 0.04], '#222', [side * 0.2, 0.89, 0.44]),
    ]),
  ])
  const tracks = bothSides((side): Track[] => {
    const knee = (i: number): Vec3 => [side * 0.85, 0.2, 0.3 - 0.35 * i]
    const legs = times(3, (i) => [
      beam([side * 0.4, 0, 0.1 - 0.15 * i], knee(i), 0.08, '#f08a54'),
      beam(knee(i), [side * 1.1, -0.4, 0.35 - 0.42 * i], 0.06, '#f08a54'),
    ])
    const pincer = [
      beam([0, 0, 0], [side * 0.25, 0.1, 0.35], 0.1, '#f08a54'),
      lump([0.2, 0.17, 0.26], shell, [side * 0.25, 0.15, 0.5]),
      bothSides((jaw) => spike(0.09, 0.32, 4, '#fbd9b0', [side * 0.25 + jaw * 0.09, 0.15, 0.66], [TAU / 4, 0, 0])),
    ]
    return [
      [
        studio.put(`Legs${side}`, legs, { at: [0, 0.38, 0], parent: root }),
        'rotation',
        (t) => turned(0, side * 0.2 * Math.sin(2 * t * TAU), 0.08 * Math.cos(2 * t * TAU)),
      ],
      [
        studio.put(`Claw${side}`, pincer, { at: [side * 0.4, 0.42, 0.25], parent: root }),
        'rotation',
        (t) => turned(-0.3 - 0.3 * Math.sin(t * TAU + side), 0, 0),
      ],
    ]
  })
  studio.animate('Scuttle', 0.9, 13, [
    [root, 'translation', (t) => [0, 0.02 * Math.sin(2 * t * TAU), 0]],
    ...tracks.flat(),
  ])
}

export function sheep(studio: Studio): void {
  const dark = '#4a4140'
  studio.put('Fleece', [
    lump([0.44, 0.42, 0.64], COLOURS.white, [0, 0.72, 0], 1, 0.2),
    bothSides((side) => bothSides((end) => pole([0.05, 0.07, 0.6], 4, dark, [side * 0.2, -0.1, end * 0.34]))),
  ])
  const face = [
    lump([0.16, 0.17, 0.25], dark, [0, 0.05, 0.3]),
    lump([0.16, 0.11, 0.14], COLOURS.white, [0, 0.2, 0.2]),
    box([0.52, 0.05, 0.09], dark, [0, 0.1, 0.2]),
  ]
  const head = studio.put('Head', face, { at: [0, 0.8, 0.45] })
  studio.animate('Graze', 7, 9, [
    [head, 'rotation', (t) => turned(0.55 + 0.6 * Math.sin(t * TAU), 0.2 * Math.sin(2 * t * TAU), 0)],
  ])
}
