import { join } from 'node:path'
import sharp from 'sharp'
import { BoxGeometry, Color, CylinderGeometry, MathUtils, PlaneGeometry, SphereGeometry } from 'three'
import { globSync } from 'tinyglobby'
import { createModel } from '../../scripts/art/model.ts'
import { noise, oak, pine, seeded, terrain } from '../../scripts/art/nature.ts'
import { io } from '../../src/bake/read/io.ts'

export const idOf = (index) => `z${String(index).padStart(2, '0')}`

/** A JPEG of fine noise around a colour. */
export function noisyImage(size, seed, colour = [120, 150, 90]) {
  const random = seeded(seed)
  const pixels = Buffer.alloc(size * size * 3).map((_, i) => colour[i % 3] + (random() - 0.5) * 60)
  return sharp(pixels, { raw: { width: size, height: size, channels: 3 } })
    .jpeg()
    .toBuffer()
}

/** Flat ground whose top is at y = 0. */
export function slab(x = 0, z = 0, size = 80, colour = '#7a9a5a') {
  const model = createModel()
  model.box('Ground', [size, 1, size], [x, -0.5, z], colour)
  return model
}

/** Zones of 80 m along +X, each with a texture, a program and a light that the others lack, and a clear lane at z = 0. */
export async function row(count = 5) {
  const files = {}
  for (let i = 0; i < count; i++) {
    const [model, x] = [createModel(), i * 80]
    const ground = new PlaneGeometry(80, 80, 16, 16).rotateX(-Math.PI / 2).translate(x, 0, 0)
    model.add('Ground', model.mesh(ground, model.material('#fff', await noisyImage(1024, i))))
    const material = model.material(new Color().setHSL(i / count, 0.6, 0.5), await noisyImage(64, 100 + i))
    if (i % 2) material.setAlphaMode('MASK').setDoubleSided(true)
    if (i % 3 === 2) material.setEmissiveTexture(material.getBaseColorTexture()).setEmissiveFactor([0.2, 0.2, 0.2])
    const ball = model.mesh(new SphereGeometry(1.5, 20 + i, 16), material)
    for (let k = 0; k < 8; k++) model.add(`Ball.00${k}`, ball, { at: [x - 35 + k * 10, 1.5, k % 2 ? 8 : -8] })
    model.spin(model.box('Vane', [3, 0.3, 0.3], [x, 6, -6], '#c33'), 4)
    model.light('Lamp', [x - 30, 3, 3], '#fc8', 40)
    model.add('Start-spawn', null, { at: [x, 0, 0], turn: -Math.PI / 2 })
    files[`${idOf(i)}.glb`] = model
  }
  return files
}

/** 1.6 km of rolling ground along +X, with towers and trees that are seen from far off. */
export function longRow() {
  const land = {
    height: (x, z) => 2 * noise(x / 25, z / 25),
    colour: (x, _, z) => new Color('#6a9a48').lerp(new Color('#a8b860'), noise(x / 20, z / 20)),
  }
  const files = {}
  for (let i = 0; i < 20; i++) {
    const [model, random, x] = [createModel(), seeded(i), i * 80]
    const paint = model.material('#fff')
    model.add('Ground', model.mesh(terrain(land, x, 0, 80, 80), paint))
    const aside = () => [x + (random() - 0.5) * 70, 0, (8 + random() * 27) * (random() < 0.5 ? -1 : 1)]
    for (let k = 0; k < 6; k++) {
      const height = 20 + random() * 50
      const shape = k % 2 ? new CylinderGeometry(2, 3, height, 24, 12) : new BoxGeometry(5, height, 5, 6, 12, 6)
      model.add(
        `Tower.00${k}`,
        model.mesh(shape.translate(0, height / 2, 0), model.material(new Color().setHSL(random(), 0.5, 0.4))),
        { at: aside() },
      )
    }
    const tree = model.mesh(i % 2 ? oak() : pine(), paint)
    for (let k = 0; k < 8; k++) model.add(`Tree.00${k}`, tree, { at: aside(), turn: random() * 6, scale: 1.5 })
    files[`${idOf(i)}.glb`] = model
  }
  return files
}

/** One export, 1.3 km square: a plain in a ring of mountains. */
export function landscape() {
  const land = {
    height: (x, z) =>
      3 * noise(x / 40, z / 40) +
      MathUtils.smoothstep(Math.hypot(x, z), 200, 620) *
        (260 * noise(x / 190 + 7, z / 190) ** 2 + 25 * noise(x / 45, z / 45)),
    colour: (_, y) =>
      new Color('#6a9a48')
        .lerp(new Color('#7b746c'), MathUtils.smoothstep(y, 15, 60))
        .lerp(new Color('#fff'), MathUtils.smoothstep(y, 120, 150)),
  }
  const model = createModel()
  model.add('Land', model.mesh(terrain(land, 0, 0, 1280, 400), model.material('#fff')))
  return { 'land.glb': model }
}

/** A level of the corpus as one .glb with no animation, so that two pictures of it can be compared. */
export async function stillLevel(name) {
  const [path] = globSync('*.{glb,gltf}', { cwd: join(process.env.SEAMWALK_CORPUS, 'levels', name), absolute: true })
  const document = await io.read(path)
  const root = document.getRoot()
  const draco = root.listExtensionsUsed().filter(({ extensionName }) => extensionName.includes('draco'))
  for (const each of [...root.listAnimations(), ...draco]) each.dispose()
  return io.writeBinary(document)
}
