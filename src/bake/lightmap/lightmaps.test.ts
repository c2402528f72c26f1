import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, detailOf, drawsOf, edited, readBaked } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { flatImage, imageOf } from '../../../fixtures/images.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { LIGHTMAP } from '../extensions/material-maps.ts'
import { summarise } from '../summary.ts'

function floorOf(side, { hasSecondUvs = true } = {}) {
  const geometry = new PlaneGeometry(side, side, 4, 4).rotateX(-Math.PI / 2)
  return hasSecondUvs ? geometry.setAttribute('uv1', geometry.attributes.uv.clone()) : geometry
}

/** A white floor. Its image is only there to be named by an extension. */
function room(image, geometry = floorOf(20)) {
  const model = createModel()
  model.add('Floor', model.mesh(geometry, model.material('white', image).setName('Floor')))
  return model
}

function withoutBaseTexture(material) {
  delete material.pbrMetallicRoughness.baseColorTexture
  return material
}

async function floorMaterialsOf(world) {
  const page = await openWorld(world)
  await page.settled()
  return page.scene
    .getObjectsByProperty('isMesh', true)
    .flatMap(({ material }) => (material.name === 'Floor' ? material : []))
}

/** The red and the glow of the blockout's vertex that is nearest to an x. */
async function blockoutAt(world, x) {
  const { attributes } = (await drawsOf(world, world.zones[0].blockout))[0][0]
  const offsets = [...attributes.POSITION.values].filter((_, i) => i % 3 === 0).map((each) => Math.abs(each - x))
  const vertex = offsets.indexOf(Math.min(...offsets))
  return [attributes.COLOR_0.values[vertex * 4], attributes._SURFACE.values[vertex * 4 + 2]]
}

const halves = (u) => (u < 0.5 ? [0, 0, 0] : [128, 128, 128])

test('MOZ_lightmap multiplies an unlit material, shades its blockout, and is streamed', async () => {
  const gltf = await edited(room(await imageOf(512, halves)), ({ materials }) => {
    withoutBaseTexture(materials[0]).extensions = {
      KHR_materials_unlit: {},
      MOZ_lightmap: { index: 0, intensity: 1.5 },
    }
  })
  const world = await bake({ 'a.gltf': gltf })
  const [material] = await floorMaterialsOf(world)
  expect([material.type, material.lightMap.channel, material.lightMap.colorSpace]).toEqual([
    'MeshBasicMaterial',
    1,
    'srgb',
  ])
  expect(material.lightMapIntensity).toBeCloseTo(1.5 * Math.PI)
  expect([await blockoutAt(world, -10), await blockoutAt(world, 10)]).toEqual([
    [expect.closeTo(0, 1), 1],
    [expect.closeTo(0.75, 1), 1],
  ])
  const [image] = detailOf(await readBaked(world, world.zones[0].closeup)).images
  expect(image.streamed.patches[0].scale).toBeGreaterThan(19)
})

test.each(['png', 'jpeg'])('a %s MOZ_lightmap is linear, as in Hubs, and still sRGB as a colour', async (format) => {
  const image = await sharp(await flatImage([64, 64, 64]))
    .toFormat(format)
    .toBuffer()
  const gltf = await edited(room(image), ({ materials }) => {
    materials[0].extensions = {
      MOZ_lightmap: { index: 0, extensions: { KHR_texture_transform: { offset: [0.5, 0] } } },
    }
  })
  const world = await bake({ 'a.gltf': gltf })
  const [material] = (await readBaked(world, world.zones[0].closeup)).getRoot().listMaterials()
  const redOf = async (texture) =>
    (
      await sharp(readFileSync(join(world.store, texture.getURI())))
        .raw()
        .toBuffer()
    )[0]
  // A quarter of the light is 137 in sRGB.
  expect([await redOf(LIGHTMAP.get(material).texture), await redOf(material.getBaseColorTexture())]).toEqual([137, 64])
  const [{ lightMap }] = await floorMaterialsOf(world)
  expect([lightMap.colorSpace, lightMap.offset.x]).toEqual(['srgb', 0.5])
})

test('on a lit material it adds light, which a blockout has as glow, in each cell of a split file', async () => {
  const gltf = await edited(room(await flatImage([255, 255, 255])), ({ materials }) => {
    materials[0].pbrMetallicRoughness.baseColorFactor = [0.2, 0.2, 0.2, 1]
    withoutBaseTexture(materials[0]).extensions = { MOZ_lightmap: { index: 0, texCoord: 1, intensity: Math.PI } }
  })
  const world = await bake({ 'a.gltf': gltf, 'world.json': { zones: { a: { split: 10 } } } })
  const materials = await floorMaterialsOf(world)
  expect(materials.map(({ lightMap, lightMapIntensity }) => [lightMap.channel, lightMapIntensity])).toEqual(
    Array(4).fill([1, Math.PI]),
  )
  expect(await blockoutAt(world, 0)).toEqual([expect.closeTo(0.4, 1), expect.closeTo(0.5, 1)])
})

test('MX_lightmap gives each node and each instance its own region of the atlas, and may be brighter than white', async () => {
  const model = room(await flatImage([255, 255, 255, 96]), floorOf(2))
  const [floor] = model.document.getRoot().listNodes()
  model.add('Copies', floor.getMesh())
  const [buffer] = model.document.getRoot().listBuffers()
  const data = {
    TRANSLATION: [10, 0, 0, 20, 0, 0],
    _LIGHTMAP_SCALE: [0.25, 0.25, 0.25, 0.25],
    _LIGHTMAP_OFFSET: [0.5, 0, 0.75, 0],
  }
  for (const [name, values] of Object.entries(data)) {
    model.document
      .createAccessor(name)
      .setBuffer(buffer)
      .setType(`VEC${values.length / 2}`)
      .setArray(Float32Array.from(values))
  }
  const gltf = await edited(model, ({ materials, accessors }, named) => {
    withoutBaseTexture(materials[0])
    const lightMapTexture = { index: 0 }
    const attributes = Object.fromEntries(
      Object.keys(data).map((key) => [key, accessors.findIndex(({ name }) => name === key)]),
    )
    named('Floor').extensions = { MX_lightmap: { lightMapTexture, scale: [0.25, 0.25], offset: [0.25, 0] } }
    named('Copies').extensions = { MX_lightmap: { lightMapTexture }, EXT_mesh_gpu_instancing: { attributes } }
  })
  const world = await bake({ 'a.gltf': gltf })
  const [[{ attributes }], ...others] = await drawsOf(world, world.zones[0].closeup)
  expect(others).toEqual([])
  for (let vertex = 0; vertex < attributes.POSITION.values.length / 3; vertex++) {
    const x = attributes.POSITION.values[vertex * 3]
    const copy = Math.round(x / 10)
    expect(attributes.TEXCOORD_1.values[vertex * 2]).toBeCloseTo(0.25 * (copy + 1 + (x - copy * 10 + 1) / 2), 3)
  }
  const [material] = await floorMaterialsOf(world)
  expect(material.lightMapIntensity).toBeCloseTo(Math.PI * 34.49 * (96 / 255) ** 2.2, 2)
})

test('world.json names a lightmap for a material, also as a Radiance file', async () => {
  // Four texels of 3: 192 / 256 times 2 to the power of 2.
  const hdr = Buffer.concat([
    Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n'),
    Buffer.from(Array(4).fill([192, 192, 192, 130]).flat()),
  ])
  const lightmaps = { floor: { texture: 'Baked Light.HDR', unlit: true, intensity: 2 } }
  const world = await bake({ 'a.glb': room(), 'baked light.hdr': hdr, 'world.json': { zones: { a: { lightmaps } } } })
  const [material] = await floorMaterialsOf(world)
  expect([material.type, material.lightMap.channel]).toEqual(['MeshBasicMaterial', 1])
  expect(material.lightMapIntensity / Math.PI).toBeCloseTo(6, 1)
})

test('a lightmap that has no material, or no second UV map, is a warning', async () => {
  const lightmaps = { Floor: { texture: 'l.png' }, Flor: { texture: 'l.png' } }
  const files = { 'a.glb': room(undefined, floorOf(20, { hasSecondUvs: false })), 'l.png': await flatImage([9, 9, 9]) }
  const summary = summarise(await bake({ ...files, 'world.json': { lightmaps } })).join('\n')
  expect(summary).toMatch(/"Floor" gets no lightmap, since a mesh that uses it has no second UV map/)
  expect(summary).toMatch(/lightmap for the material "Flor" in world.json matches nothing/)
})
