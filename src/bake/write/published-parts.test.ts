import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { edited, ground, project } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { MODEL_EXTENSION } from '../../format/manifest.ts'

/** The distinct matches of `pattern` in all that a bake publishes. */
function published({ files, store, manifest }, pattern) {
  const texts = files.map((file) => {
    const bytes = readFileSync(join(store, file))
    return (file.endsWith(MODEL_EXTENSION) ? inflateSync(bytes) : bytes).toString('latin1')
  })
  return [...new Set([JSON.stringify(manifest), ...texts].join('\n').match(pattern))].sort()
}

/** Gives every object in a glTF file a name and extras, which say where in the file it is, and an unknown extension. */
function labelAll(part, path = []) {
  if (typeof part !== 'object' || ['attributes', 'targets'].includes(path.at(-1))) return
  for (const [key, value] of Object.entries(part)) labelAll(value, Array.isArray(part) ? path : [...path, key])
  if (Array.isArray(part) || path.at(-1) === 'extensions') return
  const label = (key) => `<<${[...path, key].join('.')}>>`
  part.name = label('name') + (part.name?.match(/-\w+$/)?.[0] ?? '')
  part.extras = { note: label('extras') }
  part.extensions = { ...part.extensions, EXT_studio_notes: { note: label('extensions') } }
}

async function modelWithEverything() {
  const model = ground()
  const { document } = model
  const image = async (background) => {
    const png = await sharp({ create: { width: 4, height: 4, channels: 3, background } })
      .png()
      .toBuffer()
    return document.createTexture().setImage(png).setMimeType('image/png')
  }
  const numbers = (type, values) => document.createAccessor().setType(type).setArray(values).setBuffer(buffer)
  const [buffer] = document.getRoot().listBuffers()
  const [joint, figure] = [model.add('Joint', null), model.box('Figure', [1, 1, 1], [0, 1, 0])]
  const [primitive] = figure.getMesh().listPrimitives()
  const count = primitive.getAttribute('POSITION').getCount()
  primitive
    .setAttribute('TEXCOORD_0', numbers('VEC2', new Float32Array(count * 2)))
    .setAttribute('JOINTS_0', numbers('VEC4', new Uint8Array(count * 4)))
    .setAttribute('WEIGHTS_0', numbers('VEC4', new Float32Array(count * 4).fill(0.25)))
    .setMaterial(document.createMaterial('Skin').setBaseColorTexture(await image('red')))
  await image('blue')
  figure.setSkin(document.createSkin().addJoint(joint))
  const sampler = document.createAnimationSampler()
  sampler
    .setInput(numbers('SCALAR', Float32Array.of(0, 1)))
    .setOutput(numbers('VEC3', Float32Array.of(0, 0, 0, 0, 1, 0)))
  const channel = document
    .createAnimationChannel()
    .setSampler(sampler)
    .setTargetNode(joint)
    .setTargetPath('translation')
  document.createAnimation().addSampler(sampler).addChannel(channel)
  model.add('Eye', null).setCamera(document.createCamera())
  model.add('Lamp', null)
  return edited(model, (json, named) => {
    json.asset = { ...json.asset, copyright: '<<copyright>>', generator: '<<generator>>' }
    json.extensions = {
      KHR_lights_punctual: { lights: [{ type: 'spot', spot: {} }] },
      KHR_xmp_json_ld: { packets: [{ '@context': { dc: 'dc' }, 'dc:creator': '<<xmp>>' }] },
      KHR_materials_variants: { variants: [{}] },
    }
    named('Lamp').extensions = { KHR_lights_punctual: { light: 0 }, KHR_xmp_json_ld: { packet: 0 } }
    const material = json.materials.find(({ name }) => name === 'Skin')
    material.pbrMetallicRoughness.baseColorTexture.extensions = { KHR_texture_transform: { scale: [2, 2] } }
    material.extensions = {
      KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatTexture: { index: 0 } },
      KHR_materials_diffuse_transmission: {
        diffuseTransmissionTexture: { index: json.textures.push({ source: 1 }) - 1 },
      },
    }
    labelAll(json)
    json.extensionsUsed = []
  })
}

const READ_BY_APPS = [
  ...['animations', 'cameras', 'extensions.KHR_lights_punctual.lights', 'materials', 'meshes', 'nodes'].flatMap(
    (part) => [`<<${part}.name>>`, `<<${part}.extras>>`],
  ),
  '<<meshes.primitives.extras>>',
]

test.each(['zone', 'prefab'])('of all the text in a %s, just that is published which an app is given', async (kind) => {
  const placing = ground()
  placing.add('all-prefab', null)
  const model = await modelWithEverything()
  const { bake, root } = await project(
    kind === 'zone' ? { 'a.gltf': model } : { 'a.glb': placing, 'prefabs/all.gltf': model },
  )
  const world = await bake()
  const expected = [...READ_BY_APPS, ...(kind === 'zone' ? ['<<scenes.extras>>'] : [])].sort()
  expect(published(world, /<<[\w.]+>>/g)).toEqual(expected)
  expect(published(world, new RegExp(root.split(/[\\/]/).at(-1), 'g'))).toEqual([])
  // The image of an extension that is left out is not published either.
  expect(world.files.filter((file) => /\.(png|webp)$/.test(file))).toHaveLength(1)

  const page = await openWorld(world)
  await page.settled()
  const { object, animations } = page.parts.travel.current.zones.attached.get('a')
  const seen = animations.map(({ name, userData }) => [name, userData])
  object.traverse(({ name, userData, material, geometry }) =>
    seen.push([name, userData, material?.name, material?.userData, geometry?.userData]),
  )
  // three gives an object its node's name and properties, over those of its mesh, camera or light.
  const overruled = /meshes\.(name|extras)|cameras|lights/
  expect([...new Set(JSON.stringify(seen).match(/<<[\w.]+>>/g))]).toEqual(
    expect.arrayContaining(expected.filter((label) => !overruled.test(label))),
  )
})

const REPORT = join(process.env.SEAMWALK_CORPUS ?? '', 'reports/private-extras')

test.skipIf(!existsSync(REPORT))("an add-on's notes stay only where they are custom properties", async () => {
  const files = ['site.gltf', 'site.bin', 'baseColor.png'].map((name) => [name, readFileSync(join(REPORT, name))])
  const world = await (await project(Object.fromEntries(files))).bake()
  expect(published(world, /(?<=private0-)\w+|baseColor\.png/g)).toEqual(['material', 'mesh', 'node', 'scene'])
})
