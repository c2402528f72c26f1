import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake, detailOf, drawsOf, readBaked } from '../../../fixtures/bake.ts'
import { bakeImage, decodeSizes } from '../../../fixtures/baked-images.ts'
import { imageOf, poster } from '../../../fixtures/images.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { seeded } from '../../../scripts/art/nature.ts'
import { coverageOf } from '../../format/mipmaps.ts'
import { decodeKtx2 } from '../read/basis.ts'

async function imageIn(model, settings = {}) {
  const world = await bake({ 'a.glb': model, 'world.json': settings })
  return { world, image: detailOf(await readBaked(world, world.zones[0].closeup)).images[0] }
}

test('a large image has a size for each power of two, and the metres that it covers at each place', async () => {
  const { model, material } = poster(await noisyImage(1024, 1))
  model.add('Stamp', model.mesh(new PlaneGeometry(0.5, 0.5), material), { at: [60, 0, 0] })
  const { world, image } = await imageIn(model)
  const { levels, patches } = image.streamed
  expect(levels.map(({ error }) => 1 / error)).toEqual([128, 256, 512, 1024])
  expect(world.files).toEqual(expect.arrayContaining(levels.map(({ file }) => file)))
  expect(patches.map(({ box, scale }) => [Math.round(box.max[0]), scale]).sort((a, b) => a[0] - b[0])).toEqual([
    [2, 4],
    [60, 0.5],
  ])
})

for (const textures of ['keep', 'ktx2']) {
  test(`with "${textures}", a cut-out keeps its coverage at each smaller size, and its colour where it is clear`, async () => {
    const random = seeded(3)
    const texels = Buffer.from(Array.from({ length: 512 * 512 }, () => [0, 200, 0, random() < 0.25 ? 255 : 0]).flat())
    const { model, material } = poster(
      await sharp(texels, { raw: { width: 512, height: 512, channels: 4 } })
        .png()
        .toBuffer(),
    )
    material.setAlphaMode('MASK')
    const { world, image } = await imageIn(model, { textures })
    expect(image).toMatchObject({ cutoff: 0.5 })
    expect(image.streamed.levels[0].error).toBe(1 / 128)
    const ktx2 = image.streamed.levels.filter(({ file }) => file.endsWith('.ktx2'))
    const sizes = [
      ...(await decodeSizes(world, image)).map(([size]) => size),
      ...(await Promise.all(ktx2.map(({ file }) => decodeKtx2(readFileSync(join(world.store, file)), 512)))),
    ]
    for (const size of sizes) {
      const greens = size.data.filter((_, i) => i % 4 === 1)
      expect(greens.reduce((least, green) => Math.min(least, green))).toBeGreaterThan(170)
      expect(Math.abs(coverageOf(size, 0.5) - 0.25)).toBeLessThan(0.07)
    }
  })
}

const LEAF = [115, 205, 65]

/** Leaves of a few texels. Between them the image is clear, and has the colour `under`. */
const leaves = (side, under) =>
  imageOf(side, (u, v) => (Math.sin(u * 150) * Math.sin(v * 170) > 0.5 ? [...LEAF, 255] : [...under, 0]))

/** How far the mean of all texels is from the leaves' colour. The clear ones count, since a GPU's filter mixes them in. */
function offsetFromLeaf({ data }) {
  const mean = (c) => data.reduce((sum, value, i) => sum + (i % 4 === c ? value : 0), 0) / (data.length / 4)
  return Math.max(...LEAF.map((value, c) => Math.abs(mean(c) - value)))
}

test.each([
  ['MASK', [0, 0, 0]],
  ['BLEND', [255, 255, 255]],
])('%s leaves keep their colour in every size and mipmap, and in the blockout', async (alphaMode, under) => {
  const { world, image } = await bakeImage(await leaves(512, under), { alphaMode })
  for (const mipmap of (await decodeSizes(world, image)).flat()) expect(offsetFromLeaf(mipmap)).toBeLessThan(3)
  const { values } = (await drawsOf(world, world.zones[0].blockout))[0][0].attributes.COLOR_0
  // The leaves' colour, as light.
  expect([...values.subarray(0, 3)]).toEqual([0.171, 0.61, 0.053].map((value) => expect.closeTo(value, 1.5)))
})

test('leaves keep their colour in every mipmap of a KTX2 file, also one that was resized to whole blocks', async () => {
  const { full } = await bakeImage(await leaves(258, [0, 0, 0]), { alphaMode: 'MASK', settings: { textures: 'ktx2' } })
  for (let side = 256; side >= 1; side /= 2) expect(offsetFromLeaf(await decodeKtx2(full, side))).toBeLessThan(8)
})

test('an image that is both cut out and opaque keeps its clear texels for the opaque material', async () => {
  const { model, material, geometry } = poster(await leaves(64, [0, 0, 0]))
  model.add('Bush', model.mesh(geometry, material.clone().setName('Bush').setAlphaMode('MASK')), { at: [9, 0, 0] })
  const world = await bake({ 'a.glb': model })
  const firstTexels = {}
  for (const each of (await readBaked(world, world.zones[0].closeup)).getRoot().listMaterials()) {
    const bytes = readFileSync(join(world.store, each.getBaseColorTexture().getURI()))
    const texels = await sharp(bytes).raw().toBuffer()
    const clear = texels.findIndex((value, i) => i % 4 === 3 && value === 0)
    firstTexels[each.getName()] = [...texels.subarray(clear - 3, clear)]
  }
  expect(firstTexels).toEqual({ Poster: [0, 0, 0], Bush: LEAF })
})

test('a small image is not streamed', async () => {
  const { world, image } = await imageIn(poster(await noisyImage(128, 1)).model)
  expect(image.streamed).toBeUndefined()
  expect(world.zones[0].closeup.shared).toHaveProperty([image.file])
})
