// Writes the demo's zones: a valley of eight, a track through it, and a mountain beyond the horizon.
import { BoxGeometry, Color, ConeGeometry, CylinderGeometry, MathUtils } from 'three'
import type { Vec3 } from '../src/core/space.ts'
import { createModel, type ModelBuilder } from './art/model.ts'
import { faceted, type Land, noise, oak, pine, rock, seeded, terrain } from './art/nature.ts'

const SIZE = 80
const NAMES = ['meadow', 'farm', 'grove', 'stones', 'heath', 'pines', 'tower', 'foothills']
const MOUNTAIN = { z: -(NAMES.length - 0.5) * SIZE - 120, size: 240 }

const trackAt = (z: number): number => 9 * Math.sin(z / 38)
const mix = (from: string, to: string, share: number): Color =>
  new Color(from).lerp(new Color(to), MathUtils.clamp(share, 0, 1))

const land: Land = {
  height(x, z) {
    const peak = Math.max(0, 1 - Math.hypot(x, z - MOUNTAIN.z) / 120) ** 1.3 * (120 + 60 * noise(x / 22, z / 22))
    const banks =
      MathUtils.smoothstep(Math.abs(x), 16, 40) *
      (z > MOUNTAIN.z + 120 ? 1 : MathUtils.smoothstep(z, MOUNTAIN.z + 60, MOUNTAIN.z + 120))
    return 2.5 * noise(x / 30, z / 30) + banks * (4 + 5 * noise(x / 14, z / 18)) + peak
  },
  colour(x, y, z) {
    const grass = mix('#6fa24a', '#a5bd5a', noise(x / 9, z / 9))
    const track = z > MOUNTAIN.z + 110 ? 1 - MathUtils.smoothstep(Math.abs(x - trackAt(z)), 1, 2.6) : 0
    const high = mix('#7d7f86', '#f4f7fa', (y - 80) / 15)
    return grass.lerp(new Color('#c7a877'), track).lerp(high, MathUtils.smoothstep(y, 14, 34))
  },
}

const onGround = (x: number, z: number): Vec3 => [x, land.height(x, z), z]

/** What each zone has besides ground and trees. `z` is its centre. */
const LANDMARKS: Record<string, (model: ModelBuilder, z: number) => void> = {
  meadow: (model, z) => void model.add('Start-spawn', null, { at: onGround(trackAt(z + 12), z + 12) }),
  farm(model, z) {
    const paint = model.material('#fff')
    const tower = faceted(
      [new CylinderGeometry(2, 3.2, 11, 8).translate(0, 4.5, 0), '#efe3cc'],
      [new ConeGeometry(2.7, 3, 8).translate(0, 11.5, 0), '#b4533a'],
    )
    const mill = model.add('Mill', model.mesh(tower, paint), { at: onGround(6, z) })
    const sails = [0, 1, 2, 3].map((i): Parameters<typeof faceted>[0] => [
      new BoxGeometry(1.3, 5.5, 0.12).translate(0.4, 3.2, 0).rotateZ((i * Math.PI) / 2),
      '#f8f4ea',
    ])
    model.spin(model.add('Sails', model.mesh(faceted(...sails), paint), { at: [0, 9, 2.8], parent: mill }), 9)
  },
  stones(model, z) {
    const stone = model.mesh(
      faceted([new CylinderGeometry(0.6, 0.9, 5, 5).translate(0, 2, 0), '#9a9ca3']),
      model.material('#fff'),
    )
    for (let i = 0; i < 7; i++)
      model.add(`Stone.00${i}`, stone, { at: onGround(7 + 6 * Math.sin(i * 0.9), z + 6 * Math.cos(i * 0.9)), turn: i })
    const [x, y] = onGround(7, z)
    model.light('Embers', [x, y + 1, z], '#ff8a3c', 60)
  },
  tower(model, z) {
    const paint = model.material('#fff')
    const shape = (sides: number): Parameters<typeof faceted> => [
      [new CylinderGeometry(3, 3.8, 24, sides).translate(0, 11, 0), '#b9b2a4'],
      [new ConeGeometry(4.2, 6, sides).translate(0, 26, 0), '#44607f'],
    ]
    const windows = [8, 14, 20].map((y): Parameters<typeof faceted>[0] => [
      new BoxGeometry(0.8, 1.5, 7.6 - y / 16).translate(0, y, 0),
      '#2b2f38',
    ])
    model.add('Tower-CL', model.mesh(faceted(...shape(20), ...windows), paint), { at: onGround(11, z) })
    model.add('Tower-BL', model.mesh(faceted(...shape(8)), paint), { at: onGround(11, z) })
  },
}

for (const [index, name] of NAMES.entries()) {
  const [model, random, z] = [createModel(), seeded(index), -index * SIZE]
  const paint = model.material('#fff')
  model.add('Ground', model.mesh(terrain(land, 0, z, SIZE, 64), paint))
  const [tree, stone] = [model.mesh(index < 4 ? oak() : pine(), paint), model.mesh(rock(), paint)]
  for (let i = 0; i < (name === 'grove' || name === 'pines' ? 110 : 45); i++) {
    const [x, along] = [(random() - 0.5) * 72, z + (random() - 0.5) * 72]
    if (Math.abs(x - trackAt(along)) < 4 || (LANDMARKS[name] && Math.hypot(x - 8, along - z) < 11)) continue
    const suffix = String(i).padStart(3, '0')
    model.add(`${i % 4 ? 'Tree' : 'Rock'}.${suffix}`, i % 4 ? tree : stone, {
      at: onGround(x, along),
      turn: random() * 6,
      scale: 0.7 + random() * 0.6,
    })
  }
  LANDMARKS[name]?.(model, z)
  await model.save(`zones/${name}.glb`)
}

const mountain = createModel()
mountain.add('Mountain', mountain.mesh(terrain(land, 0, MOUNTAIN.z, MOUNTAIN.size, 96), mountain.material('#fff')))
await mountain.save('zones/mountain.glb')
