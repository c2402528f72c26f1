// The temple, the way that leads to it, and the crystal that wakes there.
import { Matrix4, Quaternion, Vector3 } from 'three'
import { hash } from '../../art/nature.ts'
import { groundAt } from '../land.ts'
import { SITES, type Spot, spots } from '../plan.ts'
import { ivy } from '../plants.ts'
import { bothSides, box, COLOURS, loft, lump, move, polar, pole, type Shapes, TAU, times, tube } from '../shapes.ts'
import { offset, onGround, type Site } from '../site.ts'
import { finish } from '../surfaces/finish.ts'

const { marble, moss, sandstone } = COLOURS
const COLUMNS = [
  'column',
  'column',
  'column',
  'broken-column',
  'column',
  'column',
  'column-stump',
  'broken-column',
  'column',
  'column',
  'broken-column',
  'column',
]

/** An architrave and its cornice, along X. */
const entablature = (length: number): Shapes => [
  finish(
    'Limestone',
    box([length, 0.9, 1.2], marble),
    box([length + 0.2, 0.25, 1.7], marble, [0, 1.1, 0]),
    times(9, (i) => box([0.35, 0.2, 1.45], marble, [(length * (i - 4)) / 9, 0.9, 0])),
  ),
  lump([1.5, 0.35, 0.9], moss, [-length * 0.3, 1.4, 0]),
  bothSides((side) => move(ivy(2, 2.2, 36), [-length * 0.3, 1.3, side * 0.86], [0, side > 0 ? 0 : Math.PI, Math.PI])),
]

function temple(site: Site): void {
  const angleOf = (i: number): number => ((i + 0.5) * TAU) / 12
  const y = groundAt(...SITES.temple) + 0.2
  const floor = [
    finish('Paving', pole([16.5, 16.2, 1.2], 24, sandstone, [0, -1, 0])),
    finish(
      'Limestone',
      tube([10.5, 10.3, 0.4], 24, marble),
      pole([4, 3.8, 0.6], 12, marble),
      pole([1.3, 1, 1.5], 6, marble),
    ),
    finish(
      'Mosaic',
      loft(
        [10.3, 3.7].map((radius) => times(25, (i) => polar((i * TAU) / 24, radius, 0.4))),
        '#fff',
      ),
    ),
  ]
  site.build('Temple', floor, SITES.temple)
  const spans = COLUMNS.map((prefab, i) =>
    prefab === 'column' && COLUMNS[(i + 1) % 12] === 'column'
      ? move(entablature(7), polar(angleOf(i + 0.5), 12.56, 7.15 + 0.01 * (i % 2)), angleOf(i + 0.5))
      : [],
  )
  site.build('Entablature-nocol', spans, SITES.temple)
  for (const [i, prefab] of COLUMNS.entries())
    site.place(prefab, offset(SITES.temple, polar(angleOf(i), 13)), { y, turn: angleOf(i) + (i * TAU) / 4 })
  for (const i of [0, 2, 5, 8, 9])
    site.place('urn', offset(SITES.temple, polar(angleOf(i + 0.2), 14.6)), { y, scale: 1 + 0.3 * hash(i, 1) })
}

/** The walls that stood around the temple, and what has grown and fallen there since. */
function precinct(site: Site): void {
  const at = (angle: number, radius: number): Spot => offset(SITES.temple, polar(angle, radius))
  for (const [i, angle] of [-2.15, -2.75, 2.7, 2.05, 1.55, 0.9, 0.1, -0.95].entries())
    site.place('broken-wall', at(angle, 23), { turn: angle + Math.PI * (i % 2) })
  for (let i = 0; i < 7; i++) site.place('fallen-drum', at(i * 0.75 + 5.4, 18 + 2 * hash(i, 2)), { turn: i * 2 })
  for (let i = 0; i < 90; i++) {
    const plant = ['fern', 'poppies', 'grass', 'daisies', 'grass'][i % 5]
    site.place(plant, at(-1.3 + (i / 90) * (TAU - 0.55), 17 + 8 * hash(i, 3)), { turn: i, scale: 1.2 })
  }
  site.clear(SITES.temple, 27)
}

function gateway(site: Site): void {
  const piers = bothSides((side) => box([1.5, 6, 1.5], marble, [0, -1.2, side * 3.6]))
  const stones = times(11, (i) => {
    const angle = ((i - 5) * Math.PI) / 11
    return box(
      [1.3 + 0.08 * (i % 2), i === 5 ? 1.4 : 1, 1.06],
      marble,
      [0, 4.9 + 3.05 * Math.cos(angle), 3.05 * Math.sin(angle)],
      [angle, 0, 0],
    )
  })
  const imposts = bothSides((side) => box([1.8, 0.3, 1.8], marble, [0, 4.7, side * 3.6]))
  const creepers = move(ivy(1.3, 4.6, 70), [-0.76, 0, -3.6], -TAU / 4)
  site.buildProp('Gateway', { solid: piers, seen: [finish('Limestone', piers, imposts, stones), creepers] }, [364, 0], {
    clear: 2,
  })
  for (const spot of spots('356,-4.5 356,4.5 369,-4.5 369,4.5'))
    site.place(spot[1] * (spot[0] - 360) > 0 ? 'broken-column' : 'column-stump', spot, { clear: 2 })
  const slabs = times(18 * 3, (i) => {
    const [along, across] = [Math.floor(i / 3), (i % 3) - 1]
    const [x, y, z] = onGround([353 + 1.08 * along, 1.1 * across])
    const isLost = hash(i, 6) > 0.35 + along / 16
    return isLost ? [] : box([0.98, 0.3, 1], marble, [x - 364, y - 0.24, z], [0, 0.14 * (hash(i, 7) - 0.5), 0])
  })
  site.build('Way-nocol', finish('Limestone', slabs), [364, 0], { y: 0 })
}

function awakening(site: Site): void {
  const studio = site.zone('ruins')
  const [x, y, z] = onGround(SITES.temple)
  const crystal = studio.glow(
    'Crystal',
    [pole([0.6, 0, 1.3], 5, '#fff'), pole([0.6, 0, 0.9], 5, '#bbb', [0, 0, 0], [Math.PI, 0, 0])],
    '#35d6e0',
    { at: [x, y + 1.4, z], scale: 0.5 },
  )
  const camera = studio
    .add('Awakening', null)
    .setCamera(studio.document.createCamera().setYFov(0.9).setZNear(0.3).setZFar(9000))
  const ease = (t: number): number => t * t * (3 - 2 * t)
  const risen = (t: number): Vector3 => new Vector3(x, y + 1.4 + 5 * ease(t), z)
  const eye = (t: number): Vector3 =>
    new Vector3(...polar(-1.9 + 3.6 * ease(t), 6 + 17 * t ** 3, 2.2 + 11 * t * t)).add({ x, y, z })
  studio.animate('Awakening', 7, 43, [
    [camera, 'translation', (t) => eye(t).toArray()],
    [
      camera,
      'rotation',
      (t) =>
        new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(eye(t), risen(t), new Vector3(0, 1, 0))).toArray(),
    ],
    [crystal, 'translation', (t) => risen(t).toArray()],
    [crystal, 'scale', (t) => times(3, () => 0.5 + 1.3 * ease(t))],
  ])
  studio.add('Awakening-cutscene', null, { at: [x, groundAt(x, z) + 2, z], scale: [7, 3, 7] })
}

export function buildRuins(site: Site): void {
  for (const build of [temple, precinct, gateway, awakening]) build(site)
}
